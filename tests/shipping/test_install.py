"""This build, installed and then moved: the tool, the layer, pkg-config, CMake and bundling."""
import os
import shutil
import unittest

from shipping_case import ROOT, VERSION, ShippingCase, build_project, install_and_move, scratch
from testbed import BUILD_DIR, call

LOADERS = [(), (BUILD_DIR / "tests/with-driver", "swiftshader-system",
                "env", "XDG_DATA_DIRS=/nonexistent")]
PROGRAM = """#include <stdio.h>
#include <vkrefit.h>
int main(void)
{
    vkrefit_output *output;
    return fputs(vkrefit_version(), stdout) < 0 || !vkrefit_module_rewrite(0, 0, &output, 0);
}
"""
PROJECT = """cmake_minimum_required(VERSION 3.22)
project(consumer C)
find_package(vkrefit 1.0 QUIET)
if(vkrefit_FOUND)
    message(FATAL_ERROR "Another major version was accepted")
endif()
find_package(vkrefit 0.1 REQUIRED)
find_package(vkrefit REQUIRED)
foreach(kind static shared vkrefit)
    add_executable(with_${kind} main.c)
    target_link_libraries(with_${kind} vkrefit::${kind})
endforeach()
"""


class Install(ShippingCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = install_and_move(BUILD_DIR)
        cls.consumer = scratch()
        (cls.consumer / "main.c").write_text(PROGRAM)
        (cls.consumer / "CMakeLists.txt").write_text(PROJECT)

    def test_files_name_no_folder_of_this_machine(self):
        self.check_files(self.prefix)
        for path in self.prefix.rglob("*"):
            if path.suffix in (".cmake", ".pc", ".json"):
                for folder in ROOT, BUILD_DIR, self.prefix.parent, "/usr/local":
                    self.assertNotIn(str(folder), path.read_text(), path)
        self.assertNotRegex(call("readelf", "-d", self.prefix / "bin/vkrefit",
                                 *self.prefix.glob("lib*/*.so")), "RPATH|RUNPATH")

    def test_tool_and_layer_on_both_loaders(self):
        for launcher in LOADERS:
            self.check_mandelbrot(self.prefix, "mandelbrot", *launcher)

    def test_pkg_config(self):
        (folder,) = self.prefix.glob("lib*/pkgconfig")
        env = {"PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
        self.assertEqual(call("pkg-config", "--modversion", "vkrefit", env=env).strip(), VERSION)
        flags = call("pkg-config", "--cflags", "--libs", "vkrefit", env=env).split()
        for linking in "-Wl,-Bdynamic", "-Wl,-Bstatic":
            program = scratch() / "program"
            call(os.environ["CC"], *os.environ.get("CFLAGS", "").split(), self.consumer / "main.c",
                 linking, *flags, "-Wl,-Bdynamic", "-o", program)
            self.assertEqual(call(program, env=env), VERSION)

    def test_cmake_package(self):
        build = build_project(self.consumer, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for kind in "static", "shared", "vkrefit":
            self.assertEqual(call(build / f"with_{kind}"), VERSION)
            self.assertEqual("libvkrefit.so.0" in call("readelf", "-d", build / f"with_{kind}"),
                             kind == "shared")

    def test_a_subproject_installs_nothing_of_its_own(self):
        build = scratch()
        call("cmake", "-S", ROOT / "examples/bundling", "-B", build, "-DVKREFIT_URL=unused",
             f"-DFETCHCONTENT_SOURCE_DIR_VKREFIT={ROOT}")
        self.assertEqual([script for script in build.rglob("cmake_install.cmake")
                          if "file(INSTALL" in script.read_text()], [build / "cmake_install.cmake"])

    def test_bundling_by_find_package(self):
        program = self.bundle(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for launcher in LOADERS:
            self.check_bundled(program, *launcher)
            self.check_bundled(program, *launcher, "env", "VK_LAYER_PATH=/nonexistent")
            self.check_bundled(program, *launcher, "env", f"XDG_DATA_DIRS={self.prefix}/share")
        shutil.rmtree(program.parent / "vkrefit")
        self.assertRegex(call(program, status=1), "layer is missing(?s:.*)vkCreateDevice")


if __name__ == "__main__":
    unittest.main()
