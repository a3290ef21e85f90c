"""`rewrite --double-attribute`. tests/layer/test_float_inputs.c runs its results."""
import re
import unittest

from testbed import compile_glsl, disassemble, rewrite, validate
from tool_case import MATERIAL, ToolCase


def vertex_shader(kind, second="vec3"):
    return compile_glsl(f"""#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(location = 0) in {kind} position;
        layout(location = 2) in {second} normal;
        void main() {{ gl_Position = vec4(vec3(position) + vec3(normal), 1); }}""", "vert")


def inputs_of(code):
    validate(code)
    text = disassemble(code)
    return {int(location): re.search(f"{name} = OpVariable %_ptr_Input_(\\w+)", text)[1]
            for name, location in re.findall(r"OpDecorate (\S+) Location (\d+)", text)}


class Attributes(ToolCase):
    def test_floats_become_words_where_the_options_say(self):
        code = rewrite(vertex_shader("vec3"), "--fp64=exact", "--double-attribute=0:3",
                       "--double-attribute", "2 : 4 : 0xf", "--double-attribute=7:1")
        self.assertEqual(inputs_of(code), {0: "v4uint", 1: "v2uint", 2: "v4uint", 15: "v4uint"})
        self.assertNotIn("Float64", disassemble(code))

    def test_an_input_of_doubles_or_integers_is_left_alone(self):
        code = vertex_shader("dvec3", "ivec3")
        self.assertEqual(inputs_of(rewrite(code, "--fp64=exact", "--double-attribute=0:3",
                                           "--double-attribute=2:3")),
                         inputs_of(rewrite(code, "--fp64=exact")))

    def test_mistakes_are_named(self):
        floats = self.file("floats.spv", vertex_shader("vec3"))
        for source, option, status, words in [
            (floats, "0", 2, "LOCATION:COMPONENTS"), (floats, "0:5", 2, "1 to 4"),
            (floats, "0:3:1:2", 2, "not '0:3:1:2'"), (floats, "0:3:2", 1, "a second location"),
            (self.file("halves.spv", vertex_shader("f16vec3")), "0:3", 1, "32-bit floats"),
            (MATERIAL, "0:3", 1, "one vertex entry point"),
        ]:
            self.assertIn(words, self.refused("--fp64=exact", f"--double-attribute={option}",
                                              source, status=status))
        self.assertIn("fp64", self.refused("--double-attribute=0:3", floats))


if __name__ == "__main__":
    unittest.main()
