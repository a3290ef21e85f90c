"""What the tool says of constants outside a precision's range, and of where a refusal is."""
import re
import tempfile
import unittest
from pathlib import Path

from testbed import CURRENT_TOOLCHAIN, call, compile_glsl


def said(text, *options, flags=(), status=0):
    code = compile_glsl("#version 450\n" + text, flags=flags)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.spv").write_bytes(code)
        return call("vkrefit", "rewrite", *options, Path(folder, "in.spv"), "-o",
                    Path(folder, "out.spv"), status=status)


def warnings(body, precision, declarations=""):
    text = said(f"""layout(binding = 0) buffer Data {{ double x; dvec2 v; }};
        {declarations}
        void main() {{ {body} }}""", "--fp64", precision)
    return re.findall(r"warning: the constant (.*) is outside .* \(in function (\w+)\)", text)


class Constants(unittest.TestCase):
    def test_each_precision_has_its_range(self):
        energy = "double energy(double w) { return w * 1.05e-34lf + 1e-50lf / w - 1e300lf; }"
        named = {precision: warnings("x = energy(x);", precision, energy)
                 for precision in ("exact", "fast", "f32")}
        self.assertEqual(named["exact"], [])
        self.assertEqual(named["fast"],
                         [(each, "energy") for each in ("1.05e-34", "1e-50", "1e+300")])
        self.assertEqual(named["f32"], named["fast"][1:])

    def test_the_ends_of_the_range(self):
        for value, outside in [(2.0 ** -74, False), (0.99 * 2.0 ** -74, True), (2.0 ** 125, True),
                               (-0.99 * 2.0 ** 125, False), (0.0, False)]:
            self.assertEqual(len(warnings(f"x += {value!r}lf;", "fast")), outside, value)

    def test_a_square_that_lowering_folds(self):
        self.assertEqual(warnings("double h = 1.05e-34lf; x *= h * h;", "f32"),
                         [("1.05e-34 * 1.05e-34", "main")])

    def test_a_part_of_a_vector_is_named_once(self):
        self.assertEqual(warnings("v = v * dvec2(1, 1e-60lf) + dvec2(1e-60lf, 2);", "fast"),
                         [("1e-60", "main")])

    def test_a_constant_that_is_only_stored_or_never_used_is_fine(self):
        self.assertEqual(warnings("x = 1e-60lf; v += 1; if (NEVER) v *= 1e-70lf;", "fast",
                                  "layout(constant_id = 0) const bool NEVER = false;"), [])


class Refusals(unittest.TestCase):
    SHADER = """#extension GL_EXT_shader_image_int64 : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        layout(binding = 0, r64ui) uniform u64image2D counts;
        void count(int at) {
            imageStore(counts, ivec2(at), u64vec4(1));
        }
        void main() { count(int(gl_GlobalInvocationID.x)); }"""

    def refusal(self, *options, flags=()):
        return said(self.SHADER, "--int64", "exact", *options, flags=flags, status=1)

    def test_names_the_instruction_and_its_function(self):
        self.assertRegex(self.refusal(), r"OpLoad: .*\(in function count\)$")

    def test_names_the_line_even_when_stripping(self):
        for flag in ["-g", "-gV"] if CURRENT_TOOLCHAIN else ["-g"]:
            for options in [], ["--strip"]:
                self.assertRegex(self.refusal(*options, flags=[flag]),
                                 r"OpLoad: .*\(in function count, at \S+/in:6\)$")


if __name__ == "__main__":
    unittest.main()
