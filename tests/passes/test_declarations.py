"""Types and decorations of recent extensions come out valid, or are refused by name."""
import unittest

from frame import PassTest, compute
from testbed import assemble, compile_glsl, rewrite

LOWERINGS = "--fp64 exact --int64 exact", "--fp64 fast", "--fp64 f32 --no-optimize"
HEAP = """OpCapability Float64  OpCapability UntypedPointersKHR  OpCapability DescriptorHeapEXT
    OpExtension "SPV_KHR_untyped_pointers"  OpExtension "SPV_EXT_descriptor_heap" """
LONG_VECTORS = """OpCapability Float64  OpCapability LongVectorEXT
    OpExtension "SPV_EXT_long_vector" """


def heap(default):
    """The offset and the stride are the specialization constants 8 and 9."""
    return compute("""%at = OpUntypedAccessChainKHR %any %Heap %heap %u1  %d = OpLoad %double %at
        %r = OpConvertFToU %uint %d  OpStore %out %r""", head=HEAP, interface="%data %heap",
                   notes="""OpDecorate %heap BuiltIn ResourceHeapEXT
        OpDecorate %offset SpecId 8  OpDecorate %stride SpecId 9
        OpDecorateId %images ArrayStrideIdEXT %stride  OpMemberDecorate %Heap 0 Offset 0
        OpMemberDecorateIdEXT %Heap 1 OffsetIdEXT %offset""", declare=f"""
        %offset = OpSpecConstant %uint 256  %stride = OpSpecConstant %uint {default}
        %double = OpTypeFloat 64  %image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %images = OpTypeArray %image %u2  %Heap = OpTypeStruct %images %double
        %any = OpTypeUntypedPointerKHR UniformConstant
        %heap = OpUntypedVariableKHR %any UniformConstant""")


def vectors(length, body):
    return compute(f"""%d = OpConvertUToF %double %x  {body}
        %r = OpConvertFToU %uint %result  OpStore %out %r""", head=LONG_VECTORS, interface="%data",
                   variables="%v = OpVariable %local_doubles Function", declare=f"""
        %double = OpTypeFloat 64  %doubles = OpTypeVectorIdEXT %double {length}
        %local_double = OpTypePointer Function %double
        %local_doubles = OpTypePointer Function %doubles""")


THROUGH_A_VECTOR = """%index = OpBitwiseAnd %uint %x %u1
    %to = OpAccessChain %local_double %v %index  OpStore %to %d
    %whole = OpLoad %doubles %v  %result = OpCompositeExtract %double %whole 0"""


class Declarations(PassTest):
    def test_a_frozen_offset_or_stride_comes_before_its_type(self):
        for options in "", "--spec 8=512", *LOWERINGS:
            self.check(heap(64), options, env="vulkan1.3", has=["OffsetIdEXT", "ArrayStrideIdEXT"])

    def test_a_stride_of_zero_is_refused_by_name(self):
        self.check(heap(0), "--spec 9=64", env="vulkan1.3")
        with self.assertRaisesRegex(AssertionError, "ArrayStrideIdEXT would be 0"):
            rewrite(assemble(heap(0), "vulkan1.3"))

    def test_a_vector_whose_length_comes_out_as_zero(self):
        self.check(vectors("%N", THROUGH_A_VECTOR), "--spec 2=0", env="vulkan1.3",
                   has=["OpTypeVectorIdEXT %double %uint_1"])

    def test_a_vector_of_a_usual_length_is_lowered(self):
        for length in "%u3", "%N":
            for options in LOWERINGS:
                self.check(vectors(length, THROUGH_A_VECTOR), options, env="vulkan1.3",
                           lacks=["Float64", "VectorId"])

    def test_a_longer_vector_is_refused_by_name(self):
        with self.assertRaisesRegex(AssertionError, "OpTypeVectorIdEXT: cannot emulate"):
            rewrite(assemble(vectors("%u5", THROUGH_A_VECTOR), "vulkan1.3"), "--fp64", "exact")

    def test_conversions_of_bfloat16(self):
        code = compile_glsl("""#version 450
            #extension GL_EXT_bfloat16 : require
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            layout(constant_id = 0) const bfloat16_t K = bfloat16_t(1.5);
            layout(constant_id = 1) const double WIDE = 0.1lf;
            const double D = double(K);
            const bfloat16_t NARROW = bfloat16_t(WIDE);
            layout(binding = 0) buffer B {
                bfloat16_t b; bf16vec2 v; double d; dvec2 w; int64_t n;
            };
            void main() {
                bfloat16_t local = bfloat16_t(2.5);
                d = double(b) + D + double(local); w = dvec2(v); n = int64_t(b);
                b = bfloat16_t(d); v = bf16vec2(w); v.y = NARROW;
            }""", env="vulkan1.3")
        for options in LOWERINGS:
            self.check(code, options, env="vulkan1.3", lacks=["Float64"],
                       has=["OpFConvert %float", "OpFConvert %bfloat16"])


if __name__ == "__main__":
    unittest.main()
