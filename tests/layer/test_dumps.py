"""The command in a dump repeats the layer's rewrite byte for byte."""
import struct
import tempfile
import unittest
from pathlib import Path

from testbed import Device, call, compile_glsl

ENTRY = "-it's $(a) `b`"
SOURCE = """#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(constant_id = 0) const double FACTOR = 1;
layout(constant_id = 1) const bool SQUARE = false;
layout(constant_id = 2) const int64_t STEP = 0;
layout(constant_id = 3) const float NOT_GIVEN = 2;
layout(binding = 0) buffer Data { double x; int64_t n; };
void main() { x *= SQUARE ? x : FACTOR * NOT_GIVEN; n += STEP; }
"""
CODE = compile_glsl(SOURCE, flags=["-e", ENTRY, "--source-entrypoint", "main"])
DATA = struct.pack("dq", 2, 1)
CONSTANTS = {0: struct.pack("d", -1.5), 1: bytes(4), 2: struct.pack("q", -1 << 40), 9: bytes(4)}


class Dumps(unittest.TestCase):
    def test_the_command_gives_what_the_driver_got(self):
        for settings in ("", "precision=fast strip=true", "precision=f32 int64=force",
                         "optimize=false", "compact=always", "compact=never", "fp64=auto",
                         "fp64=auto optimize=false"):
            with self.subTest(settings), tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch, "not/made/yet")
                with Device(f"{settings} dump_dir={folder}", validation="off") as device:
                    [data] = device.run(CODE, [DATA], spec=CONSTANTS, entry=ENTRY)
                self.assertEqual(struct.unpack("dq", data), (-6, 1 - (1 << 40)))
                [script] = folder.glob("*.sh")
                call("sh", script)
                files = {path.name.split(".", 1)[1]: path.read_bytes() for path in folder.iterdir()}
                self.assertEqual(files.keys(), {"in.spv", "out.spv", "again.spv", "sh"})
                self.assertEqual(files["in.spv"], CODE)
                self.assertEqual(files["again.spv"], files["out.spv"])

    def test_drivers_that_get_different_code_keep_their_own_files(self):
        with tempfile.TemporaryDirectory() as folder:
            for driver in ("swiftshader", "lavapipe"):
                with Device(f"int64=force dump_dir={folder}", validation="off",
                            driver=driver) as device:
                    device.run(CODE, [DATA], entry=ENTRY)
            self.assertEqual(len(list(Path(folder).glob("*.out.spv"))), 2)

    def test_a_folder_that_cannot_be_made_only_warns(self):
        with Device("dump_dir=/dev/null/dumps", validation="off") as device:
            device.run(CODE, [bytes(16)], entry=ENTRY)
        self.assertIn("warning: cannot write /dev/null/dumps/", device.log())


unittest.main()
