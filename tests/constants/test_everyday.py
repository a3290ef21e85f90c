"""Constant doubles as shaders are really written: in locals and in specialization constants."""
import struct
import unittest

from testbed import Device, compile_glsl

SHADER = """#version 450
layout(constant_id = 0) const double A = 5.2lf;
layout(constant_id = 1) const double B = 0.3lf;
layout(binding = 0) buffer Results { double results[]; };
void main() {
    double low = 100.0lf, high = 200.0lf, tenth = 0.1lf, two = 2.0lf, negative = -7.25lf;
    results[0] = mix(low, high, 0.25lf);
    results[1] = A - B;
    results[2] = low - tenth;
    results[3] = smoothstep(1.0lf, 3.0lf, two);
    results[4] = double(int(negative));
}"""
BOUNDS = {"exact": 0, "fast": 2**-44, "f32": 2**-22}


class Everyday(unittest.TestCase):
    def test_in_each_precision(self):
        code = compile_glsl(SHADER)
        for precision, bound in BOUNDS.items():
            for optimize in ("true", "false"):
                with Device(f"precision={precision} optimize={optimize}") as device:
                    for b, spec in ((0.3, {}), (-41.7, {1: struct.pack("d", -41.7)})):
                        data, = device.run(code, [bytes(40)], spec=spec)
                        for got, expected in zip(struct.unpack("5d", data),
                                                 (125, 5.2 - b, 100 - 0.1, 0.5, -7)):
                            self.assertLessEqual(abs(got / expected - 1), bound,
                                                 (precision, optimize, got, expected))


if __name__ == "__main__":
    unittest.main()
