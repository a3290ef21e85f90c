"""What the tests of installed and packaged copies share."""
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from testbed import call

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.search(r"vkrefit VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
INSTALLED_FILES = [
    "bin/vkrefit", "include/vkrefit.h", "lib*/libVkLayer_vkrefit.so", "lib*/libvkrefit.a",
    "lib*/libvkrefit.so", "lib*/libvkrefit.so.0", "lib*/pkgconfig/vkrefit.pc",
    "lib*/cmake/vkrefit/vkrefit-config.cmake", "share/man/man1/vkrefit.1*",
    "share/vkrefit/glsl/vkrefit_math.glsl",
    "share/doc/vkrefit/copyright", "share/vulkan/implicit_layer.d/VkLayer_vkrefit.json"]

# The test bed lets the loader find this build's layer. These tests must not.
os.environ["XDG_DATA_DIRS"] = "/nonexistent"


def scratch():
    return Path(tempfile.mkdtemp())


def build_project(source, *options):
    build = scratch()
    call("cmake", "-S", source, "-B", build, *options)
    call("cmake", "--build", build, "--parallel", str(os.cpu_count()), timeout=1800)
    return build


def install_and_move(build):
    folder = scratch()
    call("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


class ShippingCase(unittest.TestCase):
    def check_files(self, prefix):
        for pattern in INSTALLED_FILES:
            self.assertTrue([path for path in prefix.glob(pattern) if path.exists()], pattern)

    def check_mandelbrot(self, prefix, mandelbrot, *launcher):
        """The sample is refused on its own, and runs with the layer under `prefix`."""
        sample = mandelbrot, "--width=16", "--height=16", "-o", scratch() / "picture.png"
        self.assertIn("FEATURE_NOT_PRESENT", call(*launcher, *sample, status=1))
        by_variables = ("env", f"XDG_DATA_DIRS={prefix}/share",
                        "VK_INSTANCE_LAYERS=VK_LAYER_VKREFIT_shader_rewrite")
        logging = "env", "VKREFIT_LOG=info", "VK_LOADER_DEBUG=layer"
        for way in (prefix / "bin/vkrefit", "run", "--"), by_variables:
            text = call(*launcher, *logging, *way, *sample)
            self.assertRegex(text, f"Loading layer library {re.escape(str(prefix))}/")
            self.assertRegex(text, "rewrote .* fp64 exact")
            self.assertIn("Wrote ", text)

    def bundle(self, *options):
        """Builds examples/bundling elsewhere, and returns its program, installed and moved."""
        build = build_project(shutil.copytree(ROOT / "examples/bundling", scratch() / "source"),
                              *options)
        self.check_bundled(build / "bundled")
        prefix = install_and_move(build)
        shutil.rmtree(build)
        self.assertEqual(
            sorted(str(path.relative_to(prefix)) for path in prefix.rglob("*") if path.is_file()),
            ["bin/bundled", "bin/vkrefit/LICENSE.vkrefit", "bin/vkrefit/VkLayer_vkrefit.json",
             "bin/vkrefit/libVkLayer_vkrefit.so"])
        return prefix / "bin/bundled"

    def check_bundled(self, program, *launcher):
        self.assertEqual(call(*launcher, program), f"1 / 3 = {1 / 3:.17g}\n")
