"""What users made for release 0.1.1 still works. The files in release-0.1.1 must not follow later
changes of the product."""
import json
import os
import shutil
import struct
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from testbed import BUILD_DIR, Device, call, compile_glsl, disassemble

HERE = Path(__file__).resolve().parent
OLD = HERE / "release-0.1.1"
KERNEL = compile_glsl((OLD / "kernel.comp").read_text())
X, N = 0.1, 1 << 40

# Each writes out.spv, or out/in.spv, which multiplies x by the factor and adds the step to n.
COMMANDS = [
    ("--fp64 exact --int64 exact in.spv -o out.spv", 1, 1),
    ("--fp64=exact --int64=exact --spec FACTOR=2.5 --spec 2=-3 --stats in.spv --output out.spv",
     2.5, -3),
    ("--fp64 exact --int64 exact --spec SQUARE=true --spec STEP=0x10 --keep-specs --strip "
     "--canonicalize --out-dir out in.spv", X, 16),
    ("--fp64 exact --int64 exact --entry main --stage compute --spec 9=1 --ignore-unknown-specs "
     "--no-optimize --no-new-unrolling --khr-addresses --avoid-shifts --wrap-arithmetic "
     "- -o - <in.spv >out.spv", 1, 1),
    ("--fp64 fast --int64 exact --spec 0=bits:0 in.spv -o out.spv", 0, 1),
    ("--fp64 f32 --int64 exact --spec 0=0 in.spv -o out.spv", 0, 1),
    ("--fp64 keep --int64 keep in.spv -o kept.spv && "
     "vkrefit rewrite --fp64 exact --int64 exact kept.spv -o out.spv", 1, 1),
]


class Compatibility(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.device = Device(native=True)
        cls.addClassCleanup(cls.device.close)

    def setUp(self):
        os.chdir(tempfile.mkdtemp())
        Path("in.spv").write_bytes(KERNEL)

    def check_module(self, path, factor, step, **options):
        """Runs it without the layer, on a device that has neither 64-bit type."""
        [data] = self.device.run(Path(path).read_bytes(), [struct.pack("dq", X, N)], **options)
        self.assertEqual(struct.unpack("dq", data), (X * factor, N + step))
        os.remove(path)

    def test_a_program_as_it_was_compiled_and_compiled_anew(self):
        shutil.copy(OLD / "header.txt", "vkrefit.h")
        for headers in ".", HERE.parents[1] / "core/include":
            call(os.environ["CC"], *os.environ.get("CFLAGS", "").split(), "-Wall", "-Werror",
                 f"-I{headers}", OLD / "program.c", BUILD_DIR / "lib/libvkrefit.so.0", "-o", "old")
            self.assertEqual(call("./old", "in.spv", "out.spv",
                                  env={"LD_LIBRARY_PATH": str(BUILD_DIR / "lib")}),
                             "main 1 SQUARE:4 FACTOR:8 STEP:4 n@8\n")
            self.check_module("out.spv", X, 1, spec={1: struct.pack("I", True)})

    def test_rewrite(self):
        for command, factor, step in COMMANDS:
            with self.subTest(command):
                call("sh", "-c", f"vkrefit rewrite {command}")
                self.check_module("out/in.spv" if "--out-dir" in command else "out.spv", factor,
                                  step)

    def test_the_other_commands(self):
        found = json.loads(call("vkrefit", "reflect", "--json", "--spec", "STEP=4", "in.spv"))
        self.assertLessEqual({"spirv_version", "features", "used_features", "entry_points",
                              "descriptor_bindings", "push_constants", "other_variables",
                              "functions", "types"}, found.keys())
        self.assertIn((2, "STEP", "int", 1, 4),
                      [tuple(map(each.get, ("id", "name", "type", "default", "value")))
                       for each in found["specialization_constants"]])
        self.assertRegex(call("vkrefit", "reflect", "in.spv"), r"\ASPIR-V 1.3; declares fp64")
        self.assertRegex(call("vkrefit", "devices"), r"shaderFloat64 +missing +emulated \(exact\)")
        variables = call("vkrefit", "run", *(
            "--fp64 force --precision f32 --int64 off --optimize false --strip true --cache-mb 3 "
            "--log info --log-file /a --dump_dir /b -- env").split()).splitlines()
        self.assertLessEqual({f"VKREFIT_{each}" for each in (
            "ENABLE=1 FP64=force PRECISION=f32 INT64=off OPTIMIZE=false STRIP=true CACHE_MB=3 "
            "LOG=info LOG_FILE=/a DUMP_DIR=/b").split()}, set(variables))

    def test_a_dumped_command_line(self):
        script = shutil.copy(OLD / "dumped-command.txt", "dumped.sh")
        *_, source, _, result = Path(script).read_text().split()
        os.rename("in.spv", source)
        call("sh", script)
        self.check_module(result, -1.5, 7)

    def test_a_settings_file(self):
        with mock.patch.dict(os.environ, HOME=os.getcwd(), VK_LAYER_SETTINGS_PATH=str(OLD)):
            with Device(validation="off") as device:
                for _ in range(2):
                    [data] = device.run(KERNEL, [struct.pack("dq", X, N)], spec={1: b"\1\0\0\0"})
        [single] = struct.unpack("f", struct.pack("f", X))
        self.assertEqual(struct.unpack("dq", data),
                         (*struct.unpack("f", struct.pack("f", single * single)), N + 1))
        log = Path("old.log").read_text()
        self.assertNotIn("warning", log)
        self.assertRegex(log, "precision=f32, optimize=false(?s:.*)2 rewritten .* 0 from the cache")
        [dump] = Path("old dumps").glob("*.out.spv")
        self.assertNotIn("OpName", disassemble(dump.read_bytes()))


if __name__ == "__main__":
    unittest.main()
