"""The setting `audit`, as a user meets it."""
import re
import struct
import tempfile
import unittest
from pathlib import Path

from testbed import Device, call, compile_glsl, layer_env

SOURCE = """#version 450
layout(local_size_x = 3) in;
layout(binding = 0) buffer Data { double x[]; };
void main() { x[gl_LocalInvocationIndex] %s= x[gl_LocalInvocationIndex]; }
"""
SQUARE, DOUBLE = compile_glsl(SOURCE % "*"), compile_glsl(SOURCE % "+")
PLANCK = 1.05e-34


def run(device, code, *values):
    return struct.unpack("3d", *device.run(code, [struct.pack("3d", *values)]))


def warnings_of(text):
    return re.findall("vkrefit: warning: (.*)", text)


class Audit(unittest.TestCase):
    def test_the_printed_line_gives_the_right_result(self):
        for precision in "fast", "f32":
            settings = f"precision={precision} audit=true"
            with Device(f"{settings} shader_precision=00000000000000ab=f32") as device:
                self.assertEqual(run(device, SQUARE, PLANCK, 1.5, 2), (0, 2.25, 4))
                self.assertEqual(run(device, DOUBLE, 0.5, 1.5, 2), (1, 3, 4))
                run(device, SQUARE, PLANCK, 1e30, 2)
            named, fix = warnings_of(device.log())
            shader = re.fullmatch(rf"audit: shader (\w+) left the range of precision {precision}: "
                                  r"[1-9]\d* uses of a value that is too small, "
                                  "1 of one too large", named)[1]
            line = fix.split("VKREFIT_SHADER_PRECISION=")[1]
            self.assertEqual(line, f"00000000000000ab=f32,{shader}=exact")

            with Device(f"{settings} shader_precision={line}") as device:
                self.assertEqual(run(device, SQUARE, PLANCK, 1.5, 2), (PLANCK * PLANCK, 2.25, 4))
            self.assertEqual(warnings_of(device.log()), [])

    def test_off_it_adds_nothing_and_its_dumps_repeat(self):
        for audit in False, True:
            dumps = Path(tempfile.mkdtemp())
            with Device(f"precision=fast audit={audit} dump_dir={dumps}",
                        validation="off") as device:
                run(device, SQUARE, PLANCK, 1, 1)
            [script] = dumps.glob("*.sh")
            self.assertEqual("--audit-address" in script.read_text(), audit)
            self.assertEqual(bool(warnings_of(device.log())), audit)
            call("sh", script)
            self.assertEqual(*(script.with_suffix(f".{kind}.spv").read_bytes()
                               for kind in ("out", "again")))

    def test_it_says_when_it_checks_nothing(self):
        with Device("audit=true", validation="off") as device:
            run(device, SQUARE, 1, 1, 1)
        self.assertIn("audit has nothing to check", device.log())

    def test_the_samples_stay_in_range(self):
        """They are programs of Vulkan 1.0 that enable no feature but doubles."""
        for command in "mandelbrot --width=32 --height=32", "cube --size=32":
            text = call(*command.split(), "-o", Path(tempfile.mkdtemp(), "out.png"), env=layer_env(
                validate=True, fp64="force", precision="fast", audit="true", log="info"))
            self.assertNotRegex(text, "warning|VUID")
            self.assertIn("audit: no value left the range in ", text)

    def test_a_program_that_leaves_its_device_open_gets_the_report(self):
        path = Path(tempfile.mkdtemp(), "square.spv")
        path.write_bytes(SQUARE)
        for last_step in [], ["instance"]:
            text = call("leaves-device-open", path, *last_step,
                        env={"LSAN_OPTIONS": "detect_leaks=0"})
            self.assertEqual(text.count("left the range"), 1)
            self.assertEqual(text.count("set VKREFIT_SHADER_PRECISION="), 1)


if __name__ == "__main__":
    unittest.main()
