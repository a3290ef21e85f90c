"""The functions on vectors, among other code, and with each setting that changes their path."""
import struct
import unittest

import testbed
from shaders import FUNCTIONS, compile_math, doubles, on_host, values_of
from testbed import Device

HAS_DOUBLES = testbed.DRIVER == "lavapipe"
X, Y = (0.25, 0.5, 0.625, 0.875), (3.5, -1.25, 0.75, 2.0)
BITS = {"exact": 51, "fast": 40, "f32": 10}

# Lanes leave the loop at different times, and only some take the branch.
PROGRAM = """
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { double v[]; };
double decay(double x) { precise double y = exp(-x); return y; }
void main() {
    uint i = gl_GlobalInvocationID.x;
    double x = v[i];
    for (uint k = 0; k < i; k++)
        x = decay(x);
    if (i % 2 == 1)
        x += pow(dvec2(x, 2), dvec2(3, x)).y;
    v[i] = x + log(2.0lf);
}"""


def program_on_host(i, x):
    for _ in range(i):
        x = on_host("exp", -x, 0)
    return x + (2 ** x if i % 2 else 0) + on_host("log", 2, 0)


def on_vectors(names, vector):
    """Row i of `results` is function i of x and y. Only acosh needs them from 1 on."""
    parts = "xyzw"[:int(vector[-1])]
    lines = "".join(f"x = {vector}(xs.{parts} + {int(name == 'acosh')});"
                    f"results[{i}].{parts} = {FUNCTIONS[name][1]};" for i, name in enumerate(names))
    return compile_math(f"""
        layout(binding = 0) buffer In {{ dvec4 xs, ys; }};
        layout(binding = 1) buffer Out {{ dvec4 results[]; }};
        void main() {{ {vector} x, y = {vector}(ys.{parts}); {lines} }}""")


class Forms(unittest.TestCase):
    def assert_near(self, got, wanted, bits, what):
        self.assertLessEqual(abs(got - wanted), abs(wanted) * 2.0 ** -bits, what)

    def check_vectors(self, settings, names, size, bits):
        with Device(settings) as device:
            data = device.run(on_vectors(names, f"dvec{size}"),
                              [doubles(X + Y), bytes(32 * len(names))])[1]
        for i, name in enumerate(names):
            for x, y, got in zip(X[:size], Y, values_of(data)[4 * i:]):
                self.assert_near(got, on_host(name, x + (name == "acosh"), y), bits, (name, x, y))

    def test_vectors(self):
        self.check_vectors("fp64=auto", ["atan2", "radians"], 3, BITS["exact"])
        self.check_vectors("precision=fast", ["degrees", "exp2"], 4, BITS["fast"])

    def test_f32_is_the_float_function(self):
        with Device("precision=f32") as device:
            buffers = [doubles(X + Y), bytes(32 * len(FUNCTIONS))]
            emulated, twin = (device.run(on_vectors(FUNCTIONS, vector), buffers)[1]
                              for vector in ("dvec4", "vec4"))
        self.assertEqual(values_of(emulated), values_of(twin))
        self.assert_near(values_of(emulated)[0], on_host("sin", X[0], 0), BITS["f32"], "sin")

    def test_among_other_code(self):
        code, start = compile_math(PROGRAM), [0.5 + i / 8 for i in range(8)]
        runs = ["compact=never", "compact=always", "optimize=false"]
        if HAS_DOUBLES:
            runs = ["fp64=auto optimize=false", "fp64=auto int64=force", "fp64=off"]
        results = set()
        for settings in runs:
            with self.subTest(settings), Device(settings) as device:
                data = device.run(code, [doubles(start)])[0]
                for i, got in enumerate(values_of(data)):
                    self.assert_near(got, program_on_host(i, start[i]), BITS["exact"] - 1, i)
                results.add(data)
        self.assertEqual(len(results), 1)


class Tool(unittest.TestCase):
    def test_output_is_valid_with_any_options(self):
        code = on_vectors(FUNCTIONS, "dvec2")
        self.assertRaises(AssertionError, testbed.validate, code)
        for options in ("", "--no-optimize", "--keep-specs --strip --target swiftshader",
                        "--fp64 exact --no-optimize", "--fp64 fast", "--fp64 f32 --no-optimize"):
            with self.subTest(options):
                testbed.validate(testbed.rewrite(code, *options.split()))

    def test_kept_doubles_compute_natively(self):
        text = testbed.disassemble(testbed.rewrite(on_vectors(["exp"], "dvec2")))
        self.assertIn("OpFMul %double", text)
        self.assertNotIn("OpUMulExtended", text)

    def test_floats_stay_floats(self):
        code = compile_math("""
            layout(binding = 0) buffer B { float f; int i; uint u; vec2 v; };
            const float K = sin(1.0);
            void main() { v = tan(v) + K + exp(f) + log(i) + cos(u) + pow(f, 2) + pow(2u, f); }""")
        self.assertNotIn("Float64", testbed.disassemble(code))
        testbed.validate(code)

    def test_a_malformed_call_is_refused(self):
        text = testbed.disassemble(compile_math("""
            layout(binding = 0) buffer B { double d; };
            void main() { d = exp(d); }"""))
        code = testbed.assemble(text)
        exp, power = (struct.pack("I", FUNCTIONS[name][0]) for name in ("exp", "pow"))
        at = code.index(struct.pack("HH", 12, 6)) + 16
        self.assertEqual(code[at:at + 4], exp)
        for fp64 in ("keep", "exact", "f32"):
            with self.assertRaisesRegex(AssertionError, "status 1:\n.*operand", msg=fp64):
                testbed.rewrite(code[:at] + power + code[at + 4:], "--fp64", fp64)


if __name__ == "__main__":
    unittest.main()
