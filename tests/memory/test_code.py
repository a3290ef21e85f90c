"""What lowered code must look like, where running it would not show."""
import re
import unittest
from pathlib import Path

from assembly import module
from comparison import HEADER, PRECISIONS
from testbed import CURRENT_TOOLCHAIN, assemble, compile_glsl, disassemble, rewrite, validate


def lowered(code, precision="exact", *options):
    result = rewrite(code, "--fp64", precision, "--int64", "exact", *options)
    validate(result)
    return disassemble(result, ["--raw-id"])


def lowered_glsl(text, precision="exact", env="vulkan1.2", flags=()):
    return lowered(compile_glsl(HEADER + text, env=env, flags=flags), precision)


def loop_of(text):
    """The instructions from the first loop's header to its merge block."""
    merge = re.search(r"OpLoopMerge (%\d+)", text)
    return text[merge.start():text.index(f"{merge[1]} = OpLabel")]


class Code(unittest.TestCase):
    def test_a_large_copy_is_a_loop(self):
        for precision in PRECISIONS:
            text = lowered_glsl("""
                layout(binding = 0) uniform In { dvec4 source[2048]; };
                layout(binding = 1) buffer Out { dvec4 a[4096], b[4096], c[2048]; };
                void main() { dvec4 old[4096] = a; a = b; b = old; c = source; }""", precision)
            self.assertLess(text.count("\n"), 800, precision)

    def test_arithmetic_converts_only_at_memory(self):
        """Also through variables, a struct, an array and a call, in unoptimized code."""
        source = """
            struct Pair { double a, b[2]; };
            layout(binding = 0) buffer Data { double x; dvec2 v; int n; };
            double next(double value) { return value * value; }
            void main()
            {
                double y = x;
                dvec2 w = v;
                Pair pair = Pair(y, double[](y, y));
                for (int i = 0; i < n; i++) {
                    y = next(y) + w.x;
                    w = w * y;
                    pair.b[i & 1] = pair.a * y;
                }
                x = y + pair.b[0];
                v = w;
            }"""
        text = lowered_glsl(source, "f32")
        callee = re.search(r"OpFunctionCall %\d+ (%\d+)", loop_of(text))[1]
        function = text[text.index(f"{callee} = OpFunction "):]
        for code in (loop_of(text), function[:function.index("OpFunctionEnd")]):
            self.assertIn("OpFMul", code)
            self.assertNotRegex(code, "OpShift|OpBitcast|OpSelect")
        self.assertEqual(loop_of(text).count("OpFunctionCall"), 1)

    def test_a_variable_that_never_reaches_memory_has_no_bits(self):
        text = lowered_glsl("""
            layout(binding = 0) buffer Data { double c; int n; };
            void main()
            {
                double z = c;
                int i = 0;
                for (; z < 4; i++)
                    z = z * z + c;
                n = i;
            }""", "f32")
        self.assertEqual(loop_of(text).count("OpStore"), 2)  # z and i

    def test_member_decorations_reach_every_word(self):
        text = lowered_glsl("""
            layout(binding = 0) restrict buffer Data {
                coherent dvec3 a; volatile dmat2 b; readonly double c; writeonly dvec2 d;
            };
            void main() { d = b[0] * c + a.xy; }""")
        for member, decoration in enumerate(["Coherent", "Volatile", "NonWritable", "NonReadable"]):
            self.assertRegex(text, rf"OpMemberDecorate %\d+ {member} {decoration}\n")
        self.assertIn(" Restrict\n", text)

    def test_memory_operands_reach_every_access(self):
        text = lowered_glsl("""
            #pragma use_vulkan_memory_model
            #extension GL_KHR_memory_scope_semantics : require
            layout(buffer_reference, buffer_reference_align = 16, row_major) buffer Far {
                devicecoherent dmat2 m;
            };
            layout(binding = 0) buffer Data { Far far; };
            void main() { far.m[0] = far.m[1]; }""")
        self.assertEqual(text.count("Aligned|MakePointerVisible|NonPrivatePointer 8 %"), 2)
        self.assertEqual(text.count("Aligned|MakePointerAvailable|NonPrivatePointer 8 %"), 2)

    def test_every_pointer_into_a_non_uniform_descriptor_is_marked(self):
        text = lowered_glsl("""
            layout(binding = 0, row_major) buffer Data { dmat2 m; } data[4];
            void main() { data[nonuniformEXT(gl_WorkGroupID.x)].m[1] = dvec2(1, 2); }""")
        pointers = re.findall(r"OpStore (%\d+)", text)
        self.assertEqual(len(pointers), 2)
        for pointer in pointers:
            self.assertIn(f"OpDecorate {pointer} NonUniform", text)

    def test_structs_nested_to_the_limit(self):
        depth = 255
        structs = "struct S0 { dvec3 v; };\n" + "".join(
            f"struct S{i} {{ S{i - 1} s; }};\n" for i in range(1, depth - 1))
        text = lowered_glsl(f"""{structs}
            layout(binding = 0) uniform In {{ S{depth - 2} source; }};
            layout(binding = 1) buffer Out {{ S{depth - 2} result; }};
            void main() {{ S{depth - 2} copy = source; result = copy; }}""", "fast")
        self.assertNotIn("Float64", text)

    def test_an_index_of_64_bits(self):
        text = lowered(module("""
            %long_index = OpSConvert %long %index
            %from = OpAccessChain %to_int %data %long_1 %long_index %1
            OpCopyMemory %index_at %from
            """, header="OpCapability Int64", types="""
            %long = OpTypeInt 64 1
            %long_1 = OpConstant %long 1"""))
        self.assertNotRegex(text, r"OpTypeInt 64|Int64")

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

    @unittest.skipUnless(CURRENT_TOOLCHAIN, "untyped pointers are newer than the toolchain")
    def test_untyped_pointers_and_replicated_composites(self):
        code = assemble(Path(__file__).with_name("untyped.spvasm").read_text(), "vulkan1.3")
        for precision in PRECISIONS:
            self.assertNotRegex(lowered(code, precision), r"OpType(Int|Float) 64")

    @unittest.skipUnless(CURRENT_TOOLCHAIN, "descriptor heaps are newer than the toolchain")
    def test_doubles_in_a_descriptor_heap_keep_their_offsets(self):
        text = lowered_glsl("""
            #extension GL_EXT_descriptor_heap : require
            #extension GL_EXT_structured_descriptor_heap : require
            layout(buffer_type) buffer Data { dvec3 v; };
            resourceheap Heap { Data data; uint n; dvec3 v; } heap;
            void main() { heap.data.v = heap.v; }""", env="vulkan1.3")
        heap = re.search(r"OpUntypedAccessChainKHR %\d+ (%\d+)", text)[1]
        vector = re.search(rf"{heap} = OpTypeStruct .* (%\d+)\n", text)[1]
        self.assertIn(f"OpMemberDecorateIdEXT {heap} 2 OffsetIdEXT", text)
        self.assertIn(f"OpDecorate {vector} ArrayStride 8", text)

    def test_what_cannot_be_lowered_is_named(self):
        code = compile_glsl(HEADER + """
            #extension GL_EXT_shader_atomic_float : require
            layout(binding = 0) buffer Data { double sum; };
            void main() { atomicAdd(sum, 1.0lf); }""")
        with self.assertRaisesRegex(AssertionError, "OpAtomicFAddEXT.*cannot emulate"):
            rewrite(code, "--fp64", "exact")

    def test_rounding_that_is_not_offered_is_refused(self):
        text = disassemble(module("""
            %at = OpAccessChain %to_double %data %4 %0
            %converted = OpConvertSToF %double %index
            OpStore %at %converted""", header="OpCapability RoundingModeRTZ"))
        text = re.sub(r"(OpExecutionMode (%\w+).*)", r"\1\nOpExecutionMode \2 RoundingModeRTZ 64",
                      text)
        with self.assertRaisesRegex(AssertionError, "RoundingModeRTZ for doubles"):
            rewrite(assemble(text, "vulkan1.2"), "--fp64", "exact")


if __name__ == "__main__":
    unittest.main()
