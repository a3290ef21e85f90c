"""Shaders that use extensions which no driver here has. They can only be lowered and validated."""
import unittest
from pathlib import Path

import testbed


def compiled(path):
    if path.suffix == ".spvasm":
        return testbed.assemble(path.read_text(), "vulkan1.2")
    return testbed.compile_glsl(path.read_text(), path.suffix[1:], "vulkan1.2")


class Driverless(unittest.TestCase):
    def test_each_comes_out_valid_and_without_64_bit_types(self):
        paths = sorted(Path(__file__).with_name("driverless").iterdir())
        self.assertTrue(paths)
        for path in paths:
            code = compiled(path)
            testbed.validate(code)
            self.assertRegex(testbed.disassemble(code), "OpCapability (Float|Int)64")
            for precision in ("exact", "fast", "f32"):
                with self.subTest(path.name, precision=precision):
                    lowered = testbed.rewrite(code, "--fp64", precision, "--int64", "exact")
                    testbed.validate(lowered)
                    self.assertNotRegex(testbed.disassemble(lowered), "OpCapability (Float|Int)64")


if __name__ == "__main__":
    unittest.main()
