"""The test bed runs shaders as asked, and notices what it claims to notice."""
import struct
import unittest

from testbed import Device, Uniform, compile_glsl

SUM = compile_glsl("""#version 450
#extension GL_EXT_buffer_reference : require
layout(constant_id = 3) const uint constant = 0;
layout(buffer_reference) buffer Far { uint value; };
layout(push_constant) uniform Push { Far far; };
layout(binding = 0) buffer Result { uint sums[]; };
layout(binding = 2) uniform Term { uint value; } terms[2];
void main()
{
    sums[gl_WorkGroupID.x] = constant + far.value + terms[0].value + terms[1].value;
}
""")


def word(value):
    return struct.pack("I", value)


class Testbed(unittest.TestCase):
    def test_every_kind_of_input_reaches_the_shader(self):
        with Device(native=True, extensions="all") as device:
            far = device.buffer(word(20))
            sums, _, _ = device.run(SUM, [bytes(8), None, Uniform([word(300), word(4000)])],
                                    groups=[2], push=struct.pack("Q", far.address),
                                    spec={3: word(1)})
            self.assertEqual(sums, word(4321) * 2)

    def test_a_validation_message_fails(self):
        unbound = compile_glsl("""#version 450
            layout(binding = 0) buffer Result { uint value; };
            void main() { value = 1; }""")
        with Device(native=True) as device, self.assertRaisesRegex(AssertionError, "VUID"):
            device.run(unbound, [Uniform(bytes(4))])


if __name__ == "__main__":
    unittest.main()
