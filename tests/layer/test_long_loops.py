"""Emulation spends none of the 65,535 loop rounds that old lavapipe allows an invocation."""
import struct
import unittest

from testbed import Device, compile_glsl

SHADER = """#version 450
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer Data { double x[2]; uint rounds; };
    double next(double v) { return v + 1; }
    void main()
    {
        double v = x[gl_LocalInvocationIndex];
        for (uint i = 0; i < rounds; i++) {
            v = next(next(next(next(v))));
            barrier();
        }
        x[gl_LocalInvocationIndex] = v;
    }"""


class LongLoops(unittest.TestCase):
    def test_a_loop_with_a_barrier_runs_to_its_end(self):
        with Device() as device:
            [data] = device.run(compile_glsl(SHADER), [struct.pack("2dI", 0, 0.5, 60000)])
            self.assertNotIn("OpTypeFloat 64", device.check_dumps())
        self.assertEqual(struct.unpack("2dI", data), (240000, 240000.5, 60000))


if __name__ == "__main__":
    unittest.main()
