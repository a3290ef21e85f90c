"""Holds the exported symbols and vkrefit.h to abi.txt: the declarations that programs rely on.

--update rewrites abi.txt, if the header has only grown compatibly.
"""
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = (HERE.parents[1] / "core/include/vkrefit.h").read_text()
BASELINE = HERE / "abi.txt"
CC = os.environ.get("CC", "cc")

# Callers allocate these, or arrays of them, and they have no struct_size.
FIXED_SIZE = ("vkrefit_error", "vkrefit_allocator", "vkrefit_spec_entry", "vkrefit_specialization",
              "vkrefit_double_attribute")
LAYER_EXPORTS = {
    "vkNegotiateLoaderLayerInterfaceVersion", "vkGetInstanceProcAddr", "vkGetDeviceProcAddr",
    "vkEnumerateInstanceLayerProperties", "vkEnumerateInstanceExtensionProperties",
    "vkEnumerateDeviceLayerProperties", "vkEnumerateDeviceExtensionProperties",
    "vkEnumeratePreInstanceExtensionProperties"}


def declarations(header):
    """One to a line, without comments."""
    text = re.sub(r'/\*.*?\*/|^#[^\n]*|^extern "C" \{|^\}$|VKREFIT_API', "", header,
                  flags=re.DOTALL | re.MULTILINE)
    found = re.findall(r"[^;{]+(?:\{[^}]*\}[^;]*)?;", text)
    return "".join(" ".join(each.split()) + "\n" for each in found)


def functions(text):
    return dict(re.findall(r"^(?!typedef).*\b(vkrefit_\w+)(\(.*\));", text, re.MULTILINE))


def checks_of(baseline):
    """Conditions in C that compare each name with its twin that starts with old_."""
    for name, body in re.findall(r"struct (\w+) \{(.*)\}", baseline):
        if name in FIXED_SIZE:
            yield f"sizeof({name}) == sizeof(old_{name})"
        without_parameters = re.sub(r"\)\([^)]*\)|\[\d+\]", "", body)
        for field in re.findall(r"(\w+)[,;]", without_parameters):
            yield f"offsetof({name}, {field}) == offsetof(old_{name}, {field})"
            yield f"sizeof((({name} *)0)->{field}) == sizeof(((old_{name} *)0)->{field})"
    for name in re.findall(r"(VKREFIT_\w+) =", baseline):
        yield f"(int){name} == (int)old_{name}"


def incompatibilities(header):
    baseline = BASELINE.read_text()
    types = re.compile(r"^(?:typedef|struct) .*\n", re.MULTILINE)
    program = [header, re.sub(r"\b(?=vkrefit_|VKREFIT_)", "old_", "".join(types.findall(baseline))),
               types.sub("", baseline),  # a prototype that differs does not compile
               *(f'_Static_assert({check}, "{check}");' for check in checks_of(baseline))]
    compiled = subprocess.run([CC, "-std=c11", "-fsyntax-only", "-xc", "-"], text=True,
                              input="\n".join(program), capture_output=True)
    lost = functions(baseline).keys() - functions(declarations(header)).keys()
    return (compiled.stderr if compiled.returncode else "") + " ".join(sorted(lost))


def inspect(tool, option, library):
    path = Path(os.environ["TEST_BUILD_DIR"], "lib", library)
    return subprocess.check_output([tool, *option.split(), path], text=True)


def exports(library):
    names = {line.split()[-1] for line in inspect("nm", "-D --defined-only", library).splitlines()}
    return {name for name in names if not name.startswith(("__odr_asan", "__start_", "__stop_"))}


class Abi(unittest.TestCase):
    def test_the_header_is_compatible(self):
        self.assertEqual(incompatibilities(HEADER), "")

    def test_breaking_changes_are_noticed(self):
        for old, new, culprit in [
            ("    uint32_t emulated;", "    uint32_t extra, emulated;", "emulated"),
            ("uint32_t spirv_version;", "uint16_t spirv_version;", "spirv_version"),
            ("} vkrefit_spec_entry;", "int extra; } vkrefit_spec_entry;", "vkrefit_spec_entry"),
            ("VKREFIT_FP64_F32 = 3", "VKREFIT_FP64_F32 = 4", "VKREFIT_FP64_F32"),
            ("size_t vkrefit_module_footprint", "int vkrefit_module_footprint", "footprint"),
            ("*vkrefit_version(", "*vkrefit_release(", "vkrefit_version"),
        ]:
            self.assertIn(culprit, incompatibilities(HEADER.replace(old, new)))
        grown = HEADER.replace("} vkrefit_output;", "int extra; } vkrefit_output;")
        self.assertNotEqual(grown, HEADER)
        self.assertEqual(incompatibilities(grown), "")

    def test_the_header_stands_alone_in_c_and_cpp(self):
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(HEADER)
            file.flush()
            for language in ["-xc", "-std=c99"], ["-xc++", "-std=c++11"]:
                subprocess.run([CC, *language, "-fsyntax-only", "-Wall", "-Wextra", "-pedantic",
                                "-Werror", file.name], check=True)

    def test_exports(self):
        self.assertEqual(exports("libvkrefit.so"), set(functions(declarations(HEADER))))
        self.assertEqual(exports("libVkLayer_vkrefit.so"), LAYER_EXPORTS)

    def test_the_static_library_keeps_to_its_prefix(self):
        names = re.findall(r" [A-Z] ([a-zA-Z]\w*)", inspect("nm", "--defined-only", "libvkrefit.a"))
        self.assertIn("vkrefit_version", names)
        self.assertEqual([name for name in names if not name.startswith("vkr")], [])

    def test_soname_and_dependencies(self):
        self.assertIn("soname: [libvkrefit.so.0]", inspect("readelf", "-d", "libvkrefit.so"))
        runtime = r"(libc|libm|libpthread|ld-linux.*)\.so"
        if "-fsanitize" in os.environ.get("CFLAGS", ""):
            runtime += r"|lib\w+san\.so"
        for library in "libvkrefit.so", "libVkLayer_vkrefit.so":
            needed = re.findall(r"NEEDED.*\[(.*)\]", inspect("readelf", "-d", library))
            self.assertTrue(needed)
            self.assertEqual([name for name in needed if not re.match(runtime, name)], [])


if __name__ == "__main__":
    if sys.argv[1:] != ["--update"]:
        unittest.main()
    elif BASELINE.exists() and incompatibilities(HEADER):
        sys.exit(incompatibilities(HEADER) + "\nThat needs a new soname; then delete abi.txt.")
    else:
        BASELINE.write_text(declarations(HEADER))
