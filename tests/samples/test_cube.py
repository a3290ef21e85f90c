"""The cube sample against lavapipe's native doubles, and windows under Xvfb."""
import subprocess
import unittest

from sample_case import SampleCase
from testbed import BUILD_DIR, call

# Rasterizers differ in subpixel precision, which shows on the edges of triangles.
CHANNEL_TOLERANCE = 8
PIXEL_TOLERANCE = 0.01


class Picture(SampleCase):
    def share_unlike_native(self, *options):
        ours, native = self.folder / "ours.png", self.folder / "native.png"
        self.through_layer("cube", "-o", ours, *options, stages=2)
        self.assertIn("llvmpipe",
                      call(BUILD_DIR / "tests/with-driver", "lavapipe", "cube", "-o", native))
        share = float(call("compare-pictures", ours, native, str(CHANNEL_TOLERANCE)))
        print(f"cube {' '.join(options)}: {share:.2%} of the pixels differ")
        return share

    def test_emulated_doubles_match(self):
        self.assertLess(self.share_unlike_native(), PIXEL_TOLERANCE)

    def test_floats_do_not(self):
        self.assertGreater(self.share_unlike_native("--floats"), 0.2)


class Window(SampleCase):
    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-extension",
                                   "GLX", "-screen", "0", "640x640x24"], stdout=subprocess.PIPE)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.display = {"DISPLAY": f":{int(server.stdout.readline())}", "WAYLAND_DISPLAY": ""}

    def test_cube(self):
        self.through_layer("cube", "--window", "--frames=5", "--size=128", stages=2,
                           env=self.display)

    def test_vkcube(self):
        self.through_layer("vkcube", "--c", "20", stages=2, foreign=True, env=self.display)


if __name__ == "__main__":
    unittest.main()
