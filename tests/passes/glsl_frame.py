"""Lets a test be a few lines of GLSL, whose output must compute what the input does."""
import struct

from frame import PassTest
from testbed import compile_glsl

INPUTS = [0.0, 1.0, 2.5, -3.0, 4.0, 7.0, 0.5, 12.0]


def shader(body, declarations=""):
    """`body` turns the float `x` into the float `y`, and lanes differ in `x`."""
    return compile_glsl(f"""#version 450
        layout(local_size_x = {len(INPUTS)}) in;
        layout(binding = 0) buffer Data {{ float data[]; }};
        layout(constant_id = 0) const bool WIDE = false;
        {declarations}
        void main() {{
            float x = data[gl_LocalInvocationID.x], y = 0;
            {body}
            data[gl_LocalInvocationID.x] = y;
        }}""")


class GlslTest(PassTest):
    def results(self, code):
        (data,) = self.device.run(code, [struct.pack(f"{len(INPUTS)}f", *INPUTS)])
        return struct.unpack(f"{len(INPUTS)}f", data)

    def check_same(self, code, options="", **expectations):
        """As `check`. The unrewritten shader on the driver's own doubles is the oracle."""
        text = self.check(code, options, **expectations)
        self.assertEqual(self.results(self.output), self.results(code), text)
        return text
