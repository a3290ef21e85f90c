"""What an audited shader counts, in a buffer of the test's own."""
import math
import struct
import unittest

from testbed import Device, compile_glsl, rewrite, validate

PLANCK = 1.05e-34
SMALL, LARGE, NEITHER = (True, False), (False, True), (False, False)

# An expression of the doubles a and b, their values, and what fast and f32 make of them.
CASES = [
    ("a * a", PLANCK, 0, SMALL, SMALL),
    ("a + b", PLANCK, 1, SMALL, NEITHER),
    ("a * b", 1e-20, 1e-10, SMALL, NEITHER),
    ("a * b", 1e-20, 0, NEITHER, NEITHER),
    ("a * b", 1e20, -1e20, LARGE, LARGE),
    ("a * b", math.inf, math.nan, NEITHER, NEITHER),
    ("a / b", 1e20, 1e-20, LARGE, LARGE),
    ("a / b", 1, 0, NEITHER, NEITHER),
    ("a - b", 1e300, 1e300, LARGE, LARGE),
    ("a < b ? 1 : 2", 5e-324, 0, SMALL, SMALL),
    ("a", 1e300, 0, NEITHER, NEITHER),
    ("fma(a, a, b)", 1e-21, 0, SMALL, SMALL),
    ("fma(a, a, b)", 1e-21, 1, NEITHER, NEITHER),
    ("length(dvec2(a, b))", 1e-21, 1e-22, SMALL, SMALL),
    ("length(dvec2(a, b))", 1e-21, 1, NEITHER, NEITHER),
    ("distance(dvec2(a, 1), dvec2(b, 1))", 1e-21, 2e-21, SMALL, SMALL),
    ("dot(dvec2(a, 1), dvec2(b, 1))", 1e20, 1e20, LARGE, LARGE),
    ("determinant(dmat2(a, 0, 0, b))", 1e20, 1e20, LARGE, LARGE),
    ("ldexp(a, int(b))", 1, -200, SMALL, SMALL),
    ("ldexp(a, int(b))", 1, 200, LARGE, LARGE),
    ("(dvec2(1, a) * dvec2(1, b)).y", 1e-21, 1e-21, SMALL, SMALL),
]


def shader(statement, lanes=1):
    return compile_glsl(f"""#version 450
        layout(local_size_x = {lanes}) in;
        layout(binding = 0) buffer Data {{ double a, b, results[]; }};
        void main() {{ uint lane = gl_GlobalInvocationID.x; {statement} }}""", env="vulkan1.2")


class Counts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.device = Device(native=True)
        cls.counts = cls.device.buffer(bytes(16))

    @classmethod
    def tearDownClass(cls):
        cls.device.close()

    def counted(self, code, precision, a, b, lanes=1, start=(0, 0)):
        """Also holds the results to those without the audit."""
        audited = rewrite(code, "--fp64", precision, "--audit-address", hex(self.counts.address))
        validate(audited)
        self.counts.write(struct.pack("QQ", *start))
        data = struct.pack("dd", a, b) + bytes(8 * lanes)
        self.assertEqual(self.device.run(audited, [data]),
                         self.device.run(rewrite(code, "--fp64", precision), [data]))
        return struct.unpack("QQ", self.counts.read())

    def test_each_kind_of_operation(self):
        for expression, a, b, *expected in CASES:
            code = shader(f"results[0] = {expression};")
            for precision, wanted in zip(("fast", "f32"), expected):
                with self.subTest(expression=expression, a=a, b=b, precision=precision):
                    self.assertEqual(tuple(map(bool, self.counted(code, precision, a, b))), wanted)

    def test_every_round_of_every_lane_counts_once(self):
        code = shader("""for (uint i = 0; i < lane; i++) results[lane] = a * (b + i);
            if (lane > 3) return;
            results[lane] = 1;""", lanes=8)
        self.assertEqual(self.counted(code, "f32", 1e-30, 1e-30, 8), (7, 0))
        self.assertEqual(self.counted(code, "f32", 1e30, 1e30, 8, start=(5, 2 ** 32 - 1)),
                         (5, 2 ** 32 + 27))

    def test_exact_has_nothing_to_audit(self):
        code = shader("results[0] = a * b;")
        self.assertEqual(rewrite(code, "--fp64", "exact", "--audit-address", "0x1000"),
                         rewrite(code, "--fp64", "exact"))


if __name__ == "__main__":
    unittest.main()
