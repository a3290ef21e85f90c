"""What a user does with the last commit: clone, build with the distribution's packages, install,
pack, and take it by FetchContent. Installs nothing on this machine."""
import os
import shutil
import unittest

from shipping_case import ROOT, VERSION, ShippingCase, build_project, install_and_move, scratch
from testbed import call

os.environ["PATH"] = os.defpath
os.environ.pop("CMAKE_PREFIX_PATH", None)


class Packages(ShippingCase):
    @classmethod
    def setUpClass(cls):
        source, cls.packages = scratch(), scratch()
        call("git", "clone", "--quiet", ROOT.as_uri(), source)
        build = build_project(source)
        call("cpack", "--config", build / "CPackConfig.cmake", "-B", cls.packages)
        cls.installed = install_and_move(build)
        cls.mandelbrot = shutil.copy(build / "bin/mandelbrot", scratch())
        shutil.rmtree(build)
        shutil.rmtree(source)

    def check_tree(self, prefix):
        self.check_files(prefix)
        self.check_mandelbrot(prefix, self.mandelbrot)
        self.check_bundled(self.bundle(f"-DCMAKE_PREFIX_PATH={prefix}"))

    def test_installed_from_a_git_url(self):
        self.check_tree(self.installed)

    def test_deb(self):
        (package,) = self.packages.glob(f"vkrefit_{VERSION}_*.deb")
        self.assertRegex(call("dpkg-deb", "--field", package, "Depends"),
                         r"\Alibc6 \([^)]*\), libcjson1 \([^)]*\)\n\Z")
        self.assertIn(f"Inst vkrefit ({VERSION}", call("apt-get", "install", "--simulate", package))
        root = scratch()
        call("dpkg-deb", "--extract", package, root)
        self.assertEqual(os.listdir(root), ["usr"])
        self.check_tree(root / "usr")

    def test_tar(self):
        (archive,) = self.packages.glob(f"vkrefit-{VERSION}-*.tar.gz")
        root = scratch()
        call("tar", "-xf", archive, "-C", root)
        (prefix,) = root.iterdir()
        self.check_tree(prefix)

    def test_bundling_by_fetch_content(self):
        commit = call("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.check_bundled(self.bundle(f"-DVKREFIT_URL={ROOT.as_uri()}", f"-DVKREFIT_TAG={commit}"))


if __name__ == "__main__":
    unittest.main(verbosity=2)
