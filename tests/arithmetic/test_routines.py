"""How routines are compiled, chosen and linked. Usage: test_routines.py EMBED.py SPIRV_HEADERS"""
import functools
import platform
import random
import re
import struct
import sys
import tempfile
import unittest
from pathlib import Path

import testbed

EMBED, HEADERS = sys.argv[1:3]
PRECISIONS = ("exact", "fast", "f32")
FLOAT_STEP = r"(%\w+) = Op(?:FAdd|FSub|FMul|FDiv|ExtInst \S+ \S+ Fma)"
EVERY_KIND = "x[0] = sqrt(x[1] + x[2] * x[3]) / (x[4] + x[5] * x[6]) + floor(x[7]);"
FINITE, CONTRACTION, EVERY_LIBERTY = 0x3, 0x10000, 0x7000f
TURN = "dvec2 turn(dvec2 v) { return dvec2(v.y, v.x + v.y); }"


@functools.cache
def shader(body, preamble="", env="vulkan1.1"):
    return testbed.compile_glsl(f"""#version 450
        {preamble}
        layout(binding = 0) buffer Data {{ double x[]; }};
        void main() {{ {body} }}""", env=env)


def lowered(code, precision, *options, env=None):
    output = testbed.rewrite(code, "--fp64", precision, *options)
    testbed.validate(output, env)
    return testbed.disassemble(output)


def with_fast_math(body, defaults):
    """`defaults` has the flags for each type."""
    text = testbed.disassemble(shader(body, env="vulkan1.2"))
    modes = "".join(f"OpExecutionModeId %main FPFastMathDefault {kind} {kind}_flags\n"
                    for kind in defaults)
    constants = "".join(f"{kind}_flags = OpConstant %int {flags}\n"
                        for kind, flags in defaults.items())
    text = text.replace("OpCapability Float64", """OpCapability Float64
        OpCapability FloatControls2
        OpExtension "SPV_KHR_float_controls2" """)
    text = text.replace("OpExecutionMode ", modes + "OpExecutionMode ")
    text = text.replace("%main = ", f"%f32 = OpTypeFloat 32\n{constants}%main = ")
    return testbed.assemble(text, "vulkan1.2")


def without_float_controls(text):
    """For a driver that lacks the extension."""
    text = re.sub(r"FPFastMathMode None", "NoContraction", text)
    return testbed.assemble(re.sub(r".*(FloatControls2|float_controls2|FPFastMath).*", "", text),
                            "vulkan1.2")


def capabilities(text):
    return set(re.findall(r"OpCapability (\w+)", text))


class Compiling(unittest.TestCase):
    def embed(self, body, status):
        code = testbed.compile_glsl(f"#version 450\nuint F64_ADD(uint a, uint b) {{ {body} }}\n"
                                    "void main() {}", env="vulkan1.0", flags=["--keep-uncalled"])
        with tempfile.TemporaryDirectory() as folder:
            library, tables = Path(folder, "exact.spv"), Path(folder, "tables.c")
            library.write_bytes(code)
            message = testbed.call(sys.executable, EMBED, HEADERS, tables, library, status=status)
            return message if status else tables.read_text()

    def test_conditions_become_selects(self):
        tables = self.embed("for (int i = 0; i < 3; i++) if (a < b) a *= b; return a;", 0)
        self.assertEqual(tables.count("SpvOpSelect"), 2 * 3)  # in each variant
        self.assertNotIn("Branch", tables)

    def test_a_branch_fails_the_build(self):
        for body in ("while (a < b) a *= 3; return a;", "if (a < b) return a; return b;",
                     "switch (a) { case 1: b++; } return b;"):
            self.assertRegex(self.embed(body, 1), "F64_ADD: .* takes a branch")

    def test_a_shift_that_may_reach_32_fails_the_build(self):
        self.assertIn("below 32", self.embed("return a << min(b, 32);", 1))


class Linking(unittest.TestCase):
    def test_output_is_valid_and_straight_and_asks_for_nothing(self):
        vulkan_model = ("#extension GL_KHR_memory_scope_semantics : require\n"
                        "#pragma use_vulkan_memory_model")
        for env, preamble in (("vulkan1.0", ""), ("vulkan1.3", vulkan_model)):
            code = shader(EVERY_KIND, preamble, env)
            allowed = capabilities(testbed.disassemble(code)) - {"Float64"}
            for precision in PRECISIONS:
                text = lowered(code, precision, env=env)
                self.assertEqual(capabilities(text), allowed)
                self.assertEqual(text.count("OpLabel"), text.count("OpFunctionEnd"))

    def test_only_used_routines_are_linked_and_once_each(self):
        text = lowered(shader("x[0] = x[1] * x[2] + x[3] * x[4] - x[5];"), "exact")
        self.assertEqual((text.count("OpFunctionCall"), text.count("OpFunctionEnd")), (4, 3))

    def test_constant_operands_and_squares_get_shorter_code(self):
        forms = ("y * 3.0", "y * 2.0", "y / 8.0", "y * y", "y * 0.3", "y * 0.0")
        code = shader("double y = x[1];" + "".join(f"if (FORM == {i}) x[0] = {form};"
                                                   for i, form in enumerate(forms)),
                      "layout(constant_id = 0) const int FORM = 0;")
        for precision, count in (("exact", 6), ("fast", 4)):
            texts = (lowered(code, precision, "--spec", f"0={i}") for i in range(count))
            general, *special = (len(re.findall("= Op(?!Constant)", text)) for text in texts)
            self.assertLess(max(special), general)

    def test_only_pairs_have_steps_that_may_not_be_contracted(self):
        """test_liberties contracts all the others."""
        for target in ("portable", "swiftshader"):
            text = lowered(shader(EVERY_KIND), "exact", "--target", target)
            self.assertNotIn("NoContraction", text)
        text = lowered(shader(EVERY_KIND), "fast")
        sums = set(re.findall(r"(%\w+) = OpF(?:Add|Sub)", text))
        self.assertGreater(len(sums), 20)
        self.assertLessEqual(sums, set(re.findall(r"(%\w+) NoContraction", text)))

    def test_metal_gets_one_slow_operation_in_a_routine_at_most(self):
        text = lowered(shader(EVERY_KIND), "fast", "--target", "moltenvk")
        slow = [sum(f"{name} NoContraction" in text
                    for name in re.findall(r"(%\w+) = OpF(?:Add|Sub|Mul)", function))
                for function in text.split("OpFunctionEnd")[1:]]
        self.assertEqual(max(slow), 1)
        self.assertEqual(len(re.findall("OpF(?:Add|Sub)", text)), text.count("OpFAdd"))

    @unittest.skipUnless(testbed.CURRENT_TOOLCHAIN, "the tools lack SPV_KHR_float_controls2")
    def test_pairs_opt_out_of_a_default_fast_math_mode(self):
        code = with_fast_math("x[0] = x[1] * x[2] + x[3];", {"%f32": EVERY_LIBERTY})
        for precision, least in (("fast", 20), ("f32", 2)):
            text = lowered(code, precision)
            self.assertIn("FPFastMathDefault", text)
            steps = set(re.findall(FLOAT_STEP, text))
            self.assertGreaterEqual(len(steps), least)
            self.assertLessEqual(steps, set(re.findall(r"(%\w+) FPFastMathMode None", text)))

    @unittest.skipUnless(testbed.CURRENT_TOOLCHAIN, "the tools lack SPV_KHR_float_controls2")
    def test_a_promise_of_finite_values_shortens_the_code_and_changes_no_result(self):
        body = ("uint i = 4 * gl_GlobalInvocationID.x; double a = x[i], b = x[i + 1];"
                "x[i] = a + b; x[i + 1] = (a - b) * b; x[i + 2] = sqrt(a * a) / b;"
                "x[i + 3] = fma(a, b, 2.0 * a);")
        generator = random.Random(3)
        count = 1024
        data = b"".join(struct.pack("d", generator.uniform(-1, 1) * 2**generator.randint(-30, 30))
                        for _ in range(4 * count))
        sources = [with_fast_math(body, {"%double": CONTRACTION | flags}) for flags in (0, FINITE)]
        with testbed.Device(native=True) as device:
            for precision in PRECISIONS[:2]:
                wary, trusting = (without_float_controls(lowered(source, precision))
                                  for source in sources)
                self.assertLess(len(trusting), len(wary))
                self.assertEqual(*(device.run(each, [data], groups=[count])
                                   for each in (wary, trusting)))

    @unittest.skipUnless(testbed.CURRENT_TOOLCHAIN, "the tools lack SPV_KHR_float_controls2")
    def test_that_promise_does_not_cover_the_steps_of_a_formula(self):
        source = with_fast_math("x[0] = smoothstep(x[0], x[1], x[2]);", {"%double": FINITE})
        with testbed.Device(native=True) as device:
            (data,) = device.run(without_float_controls(lowered(source, "exact")),
                                 [struct.pack("3d", 0, 1e-10, 1e300)])
        self.assertEqual(struct.unpack_from("d", data), (1,))

    def test_floats_are_contracted_unless_the_shader_forbids_it(self):
        for qualifier, count in (("", 0), ("precise", 2)):
            text = lowered(shader(f"{qualifier} double y = x[1] * x[2] + x[3]; x[0] = y;"), "f32")
            self.assertEqual(text.count("NoContraction"), count)


class Variants(unittest.TestCase):
    """test_arithmetic checks each against the host, on the driver that the layer gives it to."""

    def test_avoiding_shifts_changes_no_bit(self):
        generator = random.Random(2)
        count = 4096
        data = b"".join(struct.pack("d", generator.uniform(-1, 1) * 2**generator.randint(-140, 140))
                        if i % 3 else generator.randbytes(8) for i in range(4 * count))
        code = shader("uint i = 4 * gl_GlobalInvocationID.x; double a = x[i], b = x[i + 1];"
                      "x[i] = a + b; x[i + 1] = a * b; x[i + 2] = a / b; x[i + 3] = floor(a);")
        with testbed.Device(native=True) as device:
            for precision in PRECISIONS:
                plain, shiftless = (testbed.rewrite(code, "--fp64", precision, *options)
                                    for options in ((), ("--avoid-shifts",)))
                self.assertIn("OpShift", testbed.disassemble(plain))
                self.assertNotIn("OpShift", testbed.disassemble(shiftless))
                (wanted,), (got,) = (device.run(each, [data], groups=[count])
                                     for each in (plain, shiftless))
                self.assertTrue(got == wanted != data, precision)

    def test_no_choice_of_routines_changes_a_bit_of_a_nan(self):
        forms = ("(a - b) * a", "a * a + b * b", "a * 0.5", "a * -2.0", "a * 0.3 + 1.0", "a * 0.0",
                 "sqrt(a + b) / b", "a - b * a")
        code = shader(f"uint i = {len(forms)} * gl_GlobalInvocationID.x;"
                      "double a = x[i], b = x[i + 1];"
                      + "".join(f"x[i + {i}] = {form};" for i, form in enumerate(forms)))
        sizes = (0, 1, 0x3ff8 << 48, 0x7fe << 52, 0x7ff << 52, 0x7ff << 52 | 5, 0x7ffc << 48)
        values = [size | sign << 63 for size in sizes for sign in (0, 1)]
        data = b"".join(struct.pack("QQ", a, b).ljust(8 * len(forms), b"\0")
                        for a in values for b in values)
        with testbed.Device(native=True) as device:
            wanted, *others = (
                device.run(testbed.rewrite(code, "--fp64", "exact", *options), [data],
                           groups=[len(values) ** 2])
                for options in ((), ("--compact", "always"), ("--target", "adreno")))
        self.assertEqual(others, [wanted] * 2)

    def test_the_layer_avoids_shifts_on_swiftshader_for_x86(self):
        with testbed.Device() as device:
            device.run(shader("x[0] += x[1];"), [bytes(16)])
            self.assertEqual("OpShift" not in device.check_dumps(), platform.machine() == "x86_64")


class Loops(unittest.TestCase):
    def test_wrapped_arithmetic_gives_the_same_results(self):
        code = shader("""uint i = gl_LocalInvocationIndex;
            dvec2 v = dvec2(x[i], x[i + 1]);
            for (int round = 0; round < 2; round++) {
                v = turn(turn(turn(turn(v)))); s[i] = v.x; barrier();
                v.y += s[i ^ 1]; barrier();
            }
            x[i] = v.x + v.y;""", TURN + "layout(local_size_x = 2) in; shared double s[2];")
        data = struct.pack("3d", 0.1, -0.7, 1.3)
        with testbed.Device(native=True) as device:
            for precision in PRECISIONS:
                plain, wrapped = (testbed.rewrite(code, "--fp64", precision, *options)
                                  for options in ((), ("--wrap-arithmetic",)))
                testbed.validate(wrapped)
                for each, loops in ((plain, 1), (wrapped, 2)):
                    self.assertEqual(testbed.disassemble(each).count("OpLoopMerge"), loops)
                self.assertEqual(device.run(wrapped, [data]), device.run(plain, [data]))

    def test_the_layer_wraps_on_lavapipe_alone(self):
        code = shader("dvec2 v = turn(turn(turn(turn(dvec2(x[0], x[1]))))); barrier(); x[0] = v.y;",
                      TURN)
        for driver in ("lavapipe", "swiftshader"):
            with testbed.Device(driver=driver) as device:
                (data,) = device.run(code, [struct.pack("2d", 3, 5)])
                self.assertEqual(struct.unpack("2d", data), (34, 5))
                self.assertEqual("OpLoopMerge" in device.check_dumps(),
                                 driver == "lavapipe" and testbed.CURRENT_TOOLCHAIN)

    def test_a_sampled_image_follows_its_user_past_a_loop(self):
        text = testbed.disassemble(shader(
            "dmat4 m = dmat4(x[0]) + x[1];"
            "x[0] = textureLod(sampler2D(t, s), vec2((m * m)[1]), 0).x;",
            "layout(binding = 1) uniform texture2D t; layout(binding = 2) uniform sampler s;",
            "vulkan1.2"))
        image = re.search(r"(%\w+) = OpSampledImage", text)[1]
        text = text.replace("OpDecorate", f"OpDecorate {image} NonUniform\nOpDecorate", 1)
        code = testbed.assemble("OpCapability ShaderNonUniform\n" + text, "vulkan1.2")
        text = lowered(code, "exact")
        self.assertLess(text.index("OpLoopMerge"), text.index("OpSampledImage"))
        self.assertIn(re.search(r"(%\w+) = OpSampledImage", text)[1] + " NonUniform", text)


class Constants(unittest.TestCase):
    def test_a_constant_equals_the_same_double_from_memory(self):
        generator = random.Random(1)
        values = [0.1, -1 / 3, 1 - 2**-53, 1 + 2**-24, 1 + 3 * 2**-24, 1 + 2**-52, 1e39, 1e-39,
                  1 + 3 * 2**-24 - 2**-52, (2 - 2**-30) * 2**127]
        values += [generator.uniform(-1, 1) * 2**generator.randint(-60, 120) for _ in range(30)]
        code = shader("".join(f"x[{i}] = x[{i}] == {value!r}LF ? 1.0LF : 0.0LF;"
                              for i, value in enumerate(values)))
        layout = f"{len(values)}d"
        for precision in PRECISIONS[1:]:
            with testbed.Device(f"precision={precision}") as device:
                (data,) = device.run(code, [struct.pack(layout, *values)])
            self.assertEqual(struct.unpack(layout, data), (1.0,) * len(values))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
