"""Compacted kernels give the right bits on a driver."""
import math
import random
import re
import struct
import unittest

import kernels
from testbed import DRIVER, Device, compile_glsl, rewrite

SPECIALS = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan, -math.nan, 5e-324, 1e308, 0.1]
MIXED = """
    x = x * 2 + b * b - (c + c) * 0.25; x = -x * -1 / 8 + d * 0 - abs(x) * 0.3;
    x = (x < b ? x : c * 1) * fma(x, 3, 0.1) + sqrt(abs(d)) / (b - max(x, 0.5));
    x = x * floor(c * 7.5) + double(float(x * d)) - mod(b, 0.3);"""
INTEGERS = """
    uint64_t n = doubleBitsToUint64(a), m = doubleBitsToUint64(b) | 1;
    n = (n * m + 7) / (m >> 9 | 1) * n % m; n = (n << 3 ^ n * n) / 1000003 + n % (m >> 40 | 1);
    x = uint64BitsToDouble(n);"""
# A precision, and code before, within and after a stretch that is repeated with a new # each time.
STRETCHES = [
    ("exact", "dvec2 v = given.xy;", "v = dmat2(a, -0.#lf, c, d) * v;", "x = v.x - v.y;"),
    ("fast", "precise double y = b;", "y = y * c + 0.#lf * d;", "x = y;"),
    ("exact", "uint64_t n = doubleBitsToUint64(a), m = doubleBitsToUint64(b);",
     "n = n * m; n = n * n / (m + #); m = m * n;", "x = uint64BitsToDouble(n ^ m);"),
]


def run(device, kernel, data):
    glsl = kernel.glsl.replace("\n", "\n#extension GL_ARB_gpu_shader_int64 : enable\n", 1)
    return device.run(compile_glsl(glsl), [data])[0]


def most_copies(disassembly):
    """Of any routine with two operands."""
    callees = re.findall(r"OpFunctionCall %\w+ (%\w+) %\w+ %\w+$", disassembly, re.MULTILINE)
    return max(map(callees.count, callees))


class Kernels(unittest.TestCase):
    def check(self, device, kernel, is_compacted=True):
        data = kernels.inputs(1)
        self.assertEqual(run(device, kernel, data), kernel.expected(data))
        self.assertEqual("compacted from" in device.log().rpartition("rewrote")[2], is_compacted)
        return device.check_dumps()

    def test_large_kernels_are_compacted_unasked(self):
        with Device("log=info") as device:
            for kernel in (kernels.chain(1500), kernels.fma_chain(300), kernels.calls(48)):
                self.assertIn("PhysicalStorageBuffer64", self.check(device, kernel))
            self.check(device, kernels.chain(8), is_compacted=False)

    def test_more_values_than_registers(self):
        rng = random.Random(1)
        lines = [f"v{i} = {kernels.operand(rng)} * a - {i}.0lf" for i in range(150)]
        lines += [f"x = x * b + v{i} * v{rng.randrange(150)}" for i in range(150)]
        kernel = kernels.from_statements(lines)
        kernel.body = f"double {', '.join(f'v{i}' for i in range(150))};" + kernel.body
        with Device("log=info") as device:
            self.check(device, kernel)

    def test_a_repeated_stretch_becomes_one_kind(self):
        with Device("log=info compact=always") as device:
            self.assertEqual(most_copies(self.check(device, kernels.chain(100))), 1)
            for seed in range(10):
                with self.subTest(seed=seed):
                    dump = self.check(device, kernels.repeats(seed, 24))
                    self.assertGreater(most_copies(dump), 1)

    def test_phrases_give_the_bits_of_inlined_code(self):
        data = kernels.inputs(1)
        for precision, before, stretch, after in STRETCHES:
            body = "".join(stretch.replace("#", str(i)) for i in range(2, 12))
            kernel = kernels.Kernel(f"{before} for (uint i = gl_LocalInvocationID.x % 3; i-- > 0;)"
                                    f"{{ {body} }} {after}", None)
            settings = f"precision={precision} int64=force compact="
            with self.subTest(stretch), Device(settings + "always") as device, \
                    Device(settings + "never") as inlining:
                self.assertEqual(run(device, kernel, data), run(inlining, kernel, data))
                self.assertGreater(most_copies(device.check_dumps()), 1)

    def test_memory_is_used_in_order(self):
        kernel = kernels.Kernel(
            "uint i = gl_GlobalInvocationID.x; seen = b;" +
            "x = x * seen + c; data[i].x = x * b; x = scaled(x) + data[i].x; seen = x - d;" * 3 +
            "x = scaled(scaled(scaled(x) * seen) * seen);",
            self.in_order, "double seen; double scaled(double t) { return seen = seen * t + t; }")
        with Device("log=info compact=always") as device:
            self.check(device, kernel)

    @staticmethod
    def in_order(x, b, c, d):
        seen = b
        for _ in range(3):
            x = x * seen + c
            x = (seen * x + x) + x * b
            seen = x - d
        for _ in range(2):
            seen = seen * x + x
            x = seen * seen
        return seen * x + x

    def test_a_lock_is_released_while_others_spin(self):
        code = compile_glsl("""#version 450
            layout(local_size_x = 8) in;
            layout(binding = 0) coherent buffer Data { double sum, one; uint lock, count; };
            double g(double x, double y) { return x < y ? x * y + y : (x + y) / y; }
            void main()
            {
                if (gl_LocalInvocationIndex % 2 == 0) {
                    for (bool done = false; !done;)
                        if (done = atomicCompSwap(lock, 0, 1) == 0) {
                            double x = sum, y = one;
                            for (int i = 0; i < 2; i++) {
                                if (x >= 0) x = g(x, y);
                                if (x >= 1) x = g(x, y);
                                if (x >= 2) x = g(x, y);
                            }
                            sum = x;
                            memoryBarrierBuffer();
                            atomicExchange(lock, 0);
                        }
                } else {
                    for (bool done = false; !done;)
                        if (done = atomicCompSwap(lock, 0, 1) == 0) {
                            count++;
                            memoryBarrierBuffer();
                            atomicExchange(lock, 0);
                        }
                }
            }""")
        with Device("log=info compact=always", timeout=60) as device:
            [data] = device.run(code, [struct.pack("2d2I", 0, 1, 0, 0)])
            self.assertIn("compacted from", device.log())
        self.assertEqual(struct.unpack("2d2I", data), (24, 1, 0, 4))

    def test_a_baked_module_holds_its_table(self):
        kernel, data = kernels.chain(200), kernels.inputs(1)
        code = rewrite(compile_glsl(kernel.glsl), "--fp64", "exact", "--compact", "always")
        self.assertLess(len(code), 32000)
        with Device(native=True) as device:
            self.assertEqual(device.run(code, [data])[0], kernel.expected(data))

    def test_the_bits_are_those_of_inlined_code(self):
        rng = random.Random(2)
        values = [rng.choice(SPECIALS) if i < 64 else rng.uniform(-9, 9) for i in range(128)]
        data = struct.pack("128d", *values)
        for precision, body in [("exact", MIXED), ("fast", MIXED), ("f32", INTEGERS + MIXED),
                                ("exact", INTEGERS)]:
            kernel = kernels.Kernel("x = step(x, b, c, d); x = step(x, d, b, c);", None,
                                    "double step(double a, double b, double c, double d)"
                                    f"{{ precise double x = a; {body} return x; }}")
            results = []
            for mode in ("always", "never"):
                with Device(f"precision={precision} int64=force compact={mode} log=info") as device:
                    results.append(run(device, kernel, data))
                    self.assertEqual("compacted from" in device.log(), mode == "always")
            if precision != "exact":  # the driver's float arithmetic chooses a NaN's sign
                results = [list(map(repr, struct.unpack("128d", each))) for each in results]
            self.assertEqual(*results, precision)


class LimitedLoops(unittest.TestCase):
    """Old lavapipe ends an invocation after 65,535 loop rounds."""

    def test_straight_code_is_compacted(self):
        kernel, data = kernels.chain(1500), kernels.inputs(1)
        with Device("log=info") as device:
            self.assertEqual(run(device, kernel, data), kernel.expected(data))
            self.assertIn("compacted from", device.log())

    def test_a_long_loop_runs_to_its_end(self):
        kernel = kernels.Kernel("for (uint i = 0; i < 60000 * gl_NumWorkGroups.x; i++)"
                                "    x = x + b - b + b;", None)
        with Device("compact=always") as device:
            data = run(device, kernel, struct.pack("4d", 0, 1, 0, 0) * kernels.GROUP)
            self.assertEqual(data, struct.pack("4d", 60000, 1, 0, 0) * kernels.GROUP)
            self.assertIn("65,535 loop rounds", device.log())


if __name__ == "__main__":
    unittest.main(defaultTest="LimitedLoops" if DRIVER == "lavapipe-system" else "Kernels")
