"""This build, installed and then moved: the tool, the layer, pkg-config, CMake and bundling."""
import os
import shutil
import struct
import sys
import unittest

from shipping_case import ROOT, VERSION, ShippingCase, build_project, install_and_move, scratch
from testbed import BUILD_DIR, CURRENT_TOOLCHAIN, Device, call, compile_glsl, rewrite

sys.path.append(str(ROOT / "tests/samples"))
from portability import portability_env  # noqa: E402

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
BAKERY = """cmake_minimum_required(VERSION 3.22)
project(bakery C)
find_package(vkrefit REQUIRED)
add_library(app OBJECT main.c)
vkrefit_bake_shaders(app SHADERS "my shaders/a/x.spv" "my shaders/b/x.spv" BASE_DIR "my shaders"
                     PRECISION fast INT64 exact TARGET moltenvk OPTIONS --strip
                     OUTPUT_VARIABLE made)
list(GET made 1 second)
install(FILES ${second} DESTINATION .)
"""
SHADER = """#version 450
layout(constant_id = 0) const int N = 1;
layout(binding = 0) buffer Data { double x; };
void main() { x = x * N + %d; }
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
        if CURRENT_TOOLCHAIN:
            self.check_bundled(program, "env", *map("=".join, portability_env().items()))
        shutil.rmtree(program.parent / "vkrefit")
        self.assertRegex(call(program, status=1), "layer is missing(?s:.*)vkCreateDevice")

    def test_the_baked_example_runs_without_the_layer(self):
        build = build_project(shutil.copytree(ROOT / "examples", scratch() / "source") / "baking",
                              f"-DCMAKE_PREFIX_PATH={self.prefix}")
        prefix = install_and_move(build)
        self.assertEqual([path.name for path in prefix.rglob("*") if path.is_file()], ["baked"])
        on_lavapipe = (BUILD_DIR / "tests/with-driver", "lavapipe-system",
                       "env", "XDG_DATA_DIRS=/nonexistent")
        for launcher, form in ((), "emulated"), (on_lavapipe, "native"):
            self.assertEqual(call(*launcher, prefix / "bin/baked"),
                             f"Doubles are {form}\n1 / 3 = {1 / 3:.17g}\n")

    def test_baking_follows_its_options_and_its_inputs(self):
        source = scratch()
        (source / "CMakeLists.txt").write_text(BAKERY)
        (source / "main.c").write_text('unsigned code[] = {\n#include "baked/b/x.spv.inc"\n};\n')
        first, second = (source / "my shaders" / folder / "x.spv" for folder in "ab")
        for path in first, second:
            path.parent.mkdir(parents=True)
            path.write_bytes(compile_glsl(SHADER % 1))
        build = build_project(source, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        second.write_bytes(compile_glsl(SHADER % 2))
        self.assertEqual(call("cmake", "--build", build).count("Baking"), 1)

        baked = (install_and_move(build) / "x.spv").read_bytes()
        self.assertEqual(baked, rewrite(second.read_bytes(), "--keep-specs", "--strip",
                                        "--fp64=fast", "--int64=exact", "--target=moltenvk"))
        with Device(native=True, validation="off") as device:
            self.assertEqual(device.run(baked, [struct.pack("d", 1.5)],
                                        spec={0: struct.pack("i", 4)}), [struct.pack("d", 8)])


if __name__ == "__main__":
    unittest.main()
