"""Valid shaders in which a use is hidden, or an instruction may not simply stand for another."""
import unittest

from frame import PassTest, compute, stage
from testbed import CURRENT_TOOLCHAIN

NON_UNIFORM = "OpCapability ShaderNonUniform"


class HiddenUses(PassTest):
    def test_data_that_a_ray_instruction_names_by_location(self):
        shader = stage(
            "RayGenerationNV", head='OpCapability RayTracingNV  OpExtension "SPV_NV_ray_tracing"',
            notes="OpDecorate %payload Location 0  OpDecorate %argument Location 1", declare="""
            %payload_p = OpTypePointer RayPayloadNV %vec4
            %payload = OpVariable %payload_p RayPayloadNV
            %argument_p = OpTypePointer CallableDataNV %vec4
            %argument = OpVariable %argument_p CallableDataNV""",
            body="OpExecuteCallableNV %u0 %u1")
        self.check(shader, has=["OpVariable .* RayPayload", "OpVariable .* CallableData"])

    def test_the_operand_of_a_decoration_on_a_call(self):
        self.check(compute("%r = OpFunctionCall %uint %f  OpStore %out %r", interface="%data",
                           notes="OpDecorateId %r UniformId %u3",
                           declare="%getter = OpTypeFunction %uint", functions="""
            %f = OpFunction %uint None %getter  %start = OpLabel  OpReturnValue %u7
            OpFunctionEnd"""), env="vulkan1.2", has=["UniformId %uint_3"], gives={0: 7})


class Copies(PassTest):
    def test_a_sampled_image_stays_in_its_block(self):
        self.check(compute("""
            %t = OpLoad %Image %image  %s = OpLoad %Sampler %sampler
            %both = OpSampledImage %Both %t %s  %copy = OpCopyObject %Both %both
            OpSelectionMerge %merge None  OpBranchConditional %x_set %then %merge
            %then = OpLabel  %texel = OpImageSampleExplicitLod %vec4 %copy %at Lod %f1
            %red = OpCompositeExtract %float %texel 0  %bits = OpBitcast %uint %red
            OpStore %out %bits  OpBranch %merge  %merge = OpLabel""", notes="""
            OpDecorate %image DescriptorSet 0  OpDecorate %image Binding 1
            OpDecorate %sampler DescriptorSet 0  OpDecorate %sampler Binding 2""", declare="""
            %Image = OpTypeImage %float 2D 0 0 0 1 Unknown  %Sampler = OpTypeSampler
            %Both = OpTypeSampledImage %Image  %at = OpConstantNull %vec2
            %Image_p = OpTypePointer UniformConstant %Image
            %Sampler_p = OpTypePointer UniformConstant %Sampler
            %image = OpVariable %Image_p UniformConstant
            %sampler = OpVariable %Sampler_p UniformConstant"""), has=["OpCopyObject"])

    def test_a_non_uniform_logical_copy_between_merged_types(self):
        shader = compute("""
            %a = OpCompositeConstruct %A %x %u1  %b = OpCopyLogical %B %a
            %r = OpCompositeExtract %uint %b 0  OpStore %out %r""",
                         head=NON_UNIFORM, interface="%data", notes="OpDecorate %b NonUniform",
                         declare="%A = OpTypeArray %uint %u2  %B = OpTypeArray %uint %u2")
        for options in "", "--no-optimize --spec 2=2":
            self.check(shader, options, env="vulkan1.2", lacks=["OpCopyLogical"], gives={5: 5})


class Unreachable(PassTest):
    @unittest.skipUnless(CURRENT_TOOLCHAIN, "older validators refuse the input")
    def test_a_value_from_a_block_that_nothing_names(self):
        shader = compute("""
            OpStore %out %u4  OpBranch %head
            %head = OpLabel  OpLoopMerge %end %next None  OpBranch %end
            %lost = OpLabel  %v = OpIAdd %uint %x %u1  OpBranch %next
            %next = OpLabel  OpStore %out %v  OpBranch %head
            %end = OpLabel""")
        for options in "", "--no-optimize --strip":
            self.check(shader, options, gives={0: 4})

    def test_a_value_from_behind_an_endless_loop_in_a_continue_construct(self):
        self.check(compute("""
            OpStore %out %u4  OpBranch %head
            %head = OpLabel  OpLoopMerge %end %next None  OpBranchConditional %x_set %next %end
            %next = OpLabel  OpBranch %inner
            %inner = OpLabel  OpLoopMerge %after %again None  OpBranchConditional %F %leave %again
            %leave = OpLabel  %v = OpIAdd %uint %x %u1  OpBranch %after
            %again = OpLabel  OpBranch %inner
            %after = OpLabel  OpStore %out %v  OpBranch %head
            %end = OpLabel"""), gives={0: 4})


class Malformed(PassTest):
    def test_a_select_keeps_the_width_that_its_switch_was_read_with(self):
        self.check(compute("""
            OpSelectionMerge %end None  OpSwitch %pick %end 0x7fffffff00000002 %end
            %end = OpLabel""", head="OpCapability Int64",
                           notes="OpDecorate %pick BuiltIn WorkgroupSize", declare="""
            %ulong = OpTypeInt 64 0  %pick = OpSpecConstantOp %ulong Select %T %u2 %u3"""),
                   valid=False, has=["OpConstant %ulong 2$"])

    def test_the_notes_of_one_id_are_not_searched_without_end(self):
        many = range(3000)
        names = "".join(f'OpName %u1 "{i}" OpName %x "{i}" ' for i in many)
        twins = compute(notes=names, declare=" ".join(f"%c{i} = OpConstant %uint 1" for i in many))
        copies = compute(" ".join(f"%c{i} = OpCopyObject %uint %x" for i in many), head=NON_UNIFORM,
                         notes=names + " ".join(f"OpDecorate %c{i} NonUniform" for i in many))
        for shader in twins, copies:
            with self.assertRaisesRegex(AssertionError, "over the limit"):
                self.check(shader, valid=False)


if __name__ == "__main__":
    unittest.main()
