"""What lowered inputs and outputs must look like, where running them would not show."""
import re
import unittest

from comparison import PRECISIONS
from lowering import lowered
from testbed import assemble, compile_glsl, disassemble, rewrite, validate


def with_outputs(entry_points, decorations, declarations):
    code = assemble(f"""
        OpCapability Tessellation
        OpCapability Float64
        OpMemoryModel Logical GLSL450
        {entry_points}
        {decorations}
        %void = OpTypeVoid
        %Main = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %double = OpTypeFloat 64
        {declarations}
        %main = OpFunction %void None %Main
        %entry = OpLabel
        OpReturn
        OpFunctionEnd""")
    validate(code)
    return code


def initial_values(text):
    """By location, as nested lists. A null constant is 0."""
    def value(name):
        op, *operands = re.search(rf"{name} = Op(\w+) %\d+(.*)", text).expand(r"\1\2").split()
        if op.endswith("Composite") or op == "Variable":
            return [value(each) for each in operands if each != "Output"]
        return int(operands[0]) if operands else 0

    return {int(location): value(name)[0]
            for name, location in re.findall(r"OpDecorate (%\d+) Location (\d+)", text)}


class Interfaces(unittest.TestCase):
    def test_members_of_an_input_struct_keep_their_decorations(self):
        text = lowered(assemble("""
            OpCapability Shader
            OpCapability Float64
            OpMemoryModel Logical GLSL450
            OpEntryPoint Fragment %main "main" %input
            OpExecutionMode %main OriginUpperLeft
            OpDecorate %input Location 3
            OpMemberDecorate %Pair 0 Flat
            %void = OpTypeVoid
            %Main = OpTypeFunction %void
            %float = OpTypeFloat 32
            %double = OpTypeFloat 64
            %dvec3 = OpTypeVector %double 3
            %Pair = OpTypeStruct %dvec3 %float
            %to_Pair = OpTypePointer Input %Pair
            %input = OpVariable %to_Pair Input
            %main = OpFunction %void None %Main
            %entry = OpLabel
            OpReturn
            OpFunctionEnd"""))
        located = dict(re.findall(r"OpDecorate (%\d+) Location (\d+)", text))
        flat = re.findall(r"OpDecorate (%\d+) Flat", text)
        self.assertEqual(sorted(located.values()), ["3", "4", "5"])
        self.assertEqual(sorted(located[variable] for variable in flat), ["3", "4"])

    def test_an_output_follows_an_array_whose_length_was_left_specializable(self):
        code = compile_glsl("""#version 460
            layout(constant_id = 0) const int N = 2;
            layout(constant_id = 1) const int unrelated = 7;
            layout(location = 1) out Block { float before[N][3]; double d; } block;
            void main() { block.d = gl_VertexIndex + unrelated; }""", "vert")
        for option in ("--keep-specs", "--no-optimize"):
            text = lowered(code, "exact", option)
            self.assertEqual(sorted(re.findall(r"Location (\d+)", text)), ["1", "7"])
            self.assertEqual(re.findall(r"SpecId (\d+)", text), ["1"])

    def test_16_bit_inputs_beside_doubles_need_no_16_bit_arithmetic(self):
        text = lowered(compile_glsl("""#version 460
            #extension GL_EXT_shader_16bit_storage : require
            layout(location = 0) in Block {
                flat double d; f16vec2 h; flat int16_t s; flat uint16_t u;
            } blocks[2];
            layout(location = 8) flat in int i;
            layout(location = 0) out vec4 color;
            void main()
            {
                color = vec4(vec2(blocks[i].h), int(blocks[i].s), uint(blocks[i].u));
            }""", "frag"))
        self.assertNotRegex(text, "OpCapability (Float|Int)16")

    def test_modf_of_a_float_writes_to_each_output_that_its_index_may_choose(self):
        text = lowered(assemble("""
            OpCapability Shader
            OpCapability Float64
            %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %output %vertex
            OpDecorate %output Location 0
            OpDecorate %vertex BuiltIn VertexIndex
            %void = OpTypeVoid
            %Main = OpTypeFunction %void
            %int = OpTypeInt 32 1
            %float = OpTypeFloat 32
            %double = OpTypeFloat 64
            %1 = OpConstant %int 1
            %2 = OpConstant %int 2
            %x = OpConstant %float 2.5
            %Pair = OpTypeStruct %double %float
            %Pairs = OpTypeArray %Pair %2
            %to_Pairs = OpTypePointer Output %Pairs
            %to_float = OpTypePointer Output %float
            %to_int = OpTypePointer Input %int
            %output = OpVariable %to_Pairs Output
            %vertex = OpVariable %to_int Input
            %main = OpFunction %void None %Main
            %entry = OpLabel
            %index = OpLoad %int %vertex
            %whole = OpAccessChain %to_float %output %index %1
            %fraction = OpExtInst %float %glsl Modf %x %whole
            OpReturn
            OpFunctionEnd"""))
        located = dict(re.findall(r"OpDecorate (%\d+) Location (\d+)", text))
        targets = re.findall(r"Modf %\d+ (%\d+)", text)
        self.assertEqual([located[target] for target in targets], ["1", "3"])

    def test_entry_points_that_share_a_function_each_keep_their_initializers(self):
        code = with_outputs("""
            OpEntryPoint Vertex %main "first" %a
            OpEntryPoint Vertex %main "second" %b""", """
            OpDecorate %a Location 0
            OpDecorate %b Location 1""", """
            %to_double = OpTypePointer Output %double
            %one = OpConstant %double 1
            %two = OpConstant %double 2
            %a = OpVariable %to_double Output %one
            %b = OpVariable %to_double Output %two""")
        for precision in PRECISIONS:
            self.assertEqual(initial_values(lowered(code, precision)),
                             {0: [0, 0x3FF00000], 1: [0, 0x40000000]})

    def test_no_invocation_stores_the_initializer_of_another_s_vertex(self):
        code = with_outputs("""
            OpEntryPoint TessellationControl %main "main" %output
            OpExecutionMode %main OutputVertices 2""", """
            OpDecorate %output Location 0
            OpDecorate %N SpecId 0""", """
            %2 = OpConstant %int 2
            %N = OpSpecConstant %int 7
            %one = OpConstant %double 1
            %Pair = OpTypeStruct %double %int
            %Pairs = OpTypeArray %Pair %2
            %pair = OpSpecConstantComposite %Pair %one %N
            %blank = OpConstantNull %Pair
            %pairs = OpSpecConstantComposite %Pairs %blank %pair
            %to_Pairs = OpTypePointer Output %Pairs
            %output = OpVariable %to_Pairs Output %pairs""")
        for options in [], ["--keep-specs"]:
            text = lowered(code, "exact", *options)
            self.assertEqual(initial_values(text), {0: [0, [0, 0x3FF00000]], 1: [0, 7]})
            self.assertNotIn("OpStore", text)

    def test_the_longest_entry_point(self):
        """Each double becomes a variable to list, after the entry point's own 5 words."""
        def with_doubles(count):
            starts = range(0, count, 4096)
            return with_outputs(
                'OpEntryPoint Vertex %main "main" ' + " ".join(f"%v{at}" for at in starts),
                " ".join(f"OpDecorate %v{at} Location {at}" for at in starts), " ".join(f"""
                    %n{at} = OpConstant %int {min(4096, count - at)}
                    %t{at} = OpTypeArray %double %n{at}
                    %p{at} = OpTypePointer Output %t{at}
                    %v{at} = OpVariable %p{at} Output""" for at in starts))

        longest = rewrite(with_doubles(65535 - 5), "--fp64", "exact")
        self.assertEqual(disassemble(longest, ["--raw-id"]).count("OpVariable"), 65535 - 5)
        with self.assertRaisesRegex(AssertionError, "OpEntryPoint .* limit of 65535 words"):
            rewrite(with_doubles(65535 - 4), "--fp64", "exact")


if __name__ == "__main__":
    unittest.main()
