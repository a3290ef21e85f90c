"""The tool and the samples find and use a driver that is not fully conformant."""
import unittest

from portability import portability_env
from sample_case import SampleCase
from testbed import call


class Portability(SampleCase):
    def test_the_tool(self):
        self.assertRegex(call("vkrefit", "devices", env=portability_env()),
                         r"SwiftShader(?s:.*)shaderFloat64 +missing +emulated")

    def test_the_samples(self):
        for command, stages in ("mandelbrot --width=16 --height=16", 1), ("cube --size=16", 2):
            self.through_layer(*command.split(), "-o", self.folder / "out.png", stages=stages,
                               env=portability_env())


if __name__ == "__main__":
    unittest.main()
