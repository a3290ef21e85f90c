"""Specializing does not make SwiftShader unroll the loops that it would have left alone."""
import re
import struct
import unittest

from testbed import DRIVER, Device, compile_glsl

SHADER = """#version 460
    #extension GL_EXT_control_flow_attributes : require
    layout(constant_id = 0) const int N = 1;
    layout(binding = 0) buffer Data { int x; };
    void repeat(int count) { [[unroll]] for (int i = 0; i < count; i++) x += 1000; }
    void main()
    {
        int twice = 2 * N;
        [[unroll]] for (int i = 0; i < N; i++) x += 1;
        [[unroll]] for (int i = 0; i < 4; i++) x += 10 * N;
        [[unroll]] for (int i = 0; i < 12; i += twice) x += 100;
        [[dont_unroll]] for (int i = 0; i < N; i++) x += 10000;
        repeat(N);
    }"""


class Unrolling(unittest.TestCase):
    def test_only_swiftshader_loses_hints_and_only_where_a_constant_decides_the_count(self):
        with Device() as device:
            result = device.run(compile_glsl(SHADER), [bytes(4)], spec={0: struct.pack("i", 3)})
            hints = re.findall(r"OpLoopMerge \S+ \S+ (\w+)", device.check_dumps())
        self.assertEqual(result, [struct.pack("i", 33323)])
        bounded = "None" if DRIVER == "swiftshader" else "Unroll"
        self.assertEqual(hints, [bounded, "Unroll", bounded, "DontUnroll", bounded])


if __name__ == "__main__":
    unittest.main()
