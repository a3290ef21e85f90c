"""What lowered code must look like, where running it would not show."""
import re
import unittest
from itertools import product
from pathlib import Path

from assembly import module
from comparison import HEADER, PRECISIONS
from lowering import lowered, lowered_glsl
from testbed import CURRENT_TOOLCHAIN, assemble, compile_glsl, disassemble, rewrite, validate


def loop_of(text):
    """The instructions from the first loop's header to its merge block."""
    merge = re.search(r"OpLoopMerge (%\d+)", text)
    return text[merge.start():text.index(f"{merge[1]} = OpLabel")]


class Code(unittest.TestCase):
    def assert_stores_are_non_uniform(self, text):
        self.assertIn("OpStore", text)
        for pointer in re.findall(r"OpStore (%\d+)", text):
            self.assertIn(f"OpDecorate {pointer} NonUniform", text)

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
        self.assertNotIn("OpStore", loop_of(text))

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
        self.assertEqual(text.count("OpStore"), 2)
        self.assert_stores_are_non_uniform(text)

    def test_a_non_uniform_parameter_phi_or_select_marks_what_comes_from_it(self):
        call = """
            %column = OpAccessChain %to_dvec2 %data ORDER %index
            %nothing = OpFunctionCall %void %clear %column"""
        choices = """
            %is_one = OpIEqual %bool %index %1
            %matrix = OpAccessChain %to_dmat2 %data ORDER
            %again = OpAccessChain %to_dmat2 %data ORDER
            %select = OpSelect %to_dmat2 %is_one %matrix %again
            %chain = OpAccessChain %to_dmat2 %matrix
            OpBranch %next
            %next = OpLabel
            %phi = OpPhi %to_dmat2 %matrix %entry"""
        types = """
            %Clear = OpTypeFunction %void %to_dvec2
            %blank = OpConstantNull %dmat2
            %zeros = OpConstantNull %dvec2"""
        clear = """
            %clear = OpFunction %void None %Clear
            %parameter = OpFunctionParameter %to_dvec2
            %clear_entry = OpLabel
            OpStore %parameter %zeros
            OpReturn
            OpFunctionEnd"""
        for order, marked in product(("%2", "%3"), ("%parameter", "%phi", "%select", "%chain")):
            body = call if marked == "%parameter" else f"{choices} OpStore {marked} %blank"
            code = module(body.replace("ORDER", order), "OpCapability ShaderNonUniform",
                          f"OpDecorate {marked} NonUniform", types, clear)
            self.assert_stores_are_non_uniform(lowered(code, "exact", "--no-optimize"))

    def test_the_khr_extension_for_addresses_is_added_only_by_leave(self):
        def with_ext_alone(body):
            text = disassemble(compile_glsl(HEADER + """
                layout(buffer_reference, row_major) buffer Far { dmat2 m; };
                layout(push_constant) uniform Push { Far far; uint64_t address; };
                void main() {""" + body + "}"))
            code = assemble(text.replace("SPV_KHR_physical", "SPV_EXT_physical"))
            validate(code)
            return code

        self.assertNotIn("KHR_physical", lowered(with_ext_alone("far.m[0] = far.m[1];")))
        cast = with_ext_alone("Far(address).m[0] = far.m[1];")
        self.assertIn("KHR_physical", lowered(cast, "exact", "--khr-addresses"))
        self.assertNotIn("KHR_physical", disassemble(rewrite(cast, "--fp64", "exact")))
        with self.assertRaisesRegex(AssertionError, "OpConvertUToPtr.*SPV_KHR_physical"):
            lowered(cast)

    @unittest.skipUnless(CURRENT_TOOLCHAIN, "cooperative vectors are newer than the toolchain")
    def test_a_cooperative_vector_in_an_array_of_wide_vectors(self):
        self.assertIn("OpCooperativeVectorStoreNV", lowered_glsl("""
            #extension GL_NV_cooperative_vector : require
            layout(binding = 0) buffer Data { u64vec2 items[]; };
            void main()
            {
                coopvecNV<float, 8> v;
                coopVecLoadNV(v, items, 16);
                coopVecStoreNV(v, items, 64);
            }""", env="vulkan1.3"))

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
