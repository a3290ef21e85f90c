"""What looks unused but must stay, and the capabilities that may go."""
import unittest

from frame import PassTest, compute, stage

UPPER_LEFT = "OpExecutionMode %main OriginUpperLeft"
TRIANGLES = """OpExecutionMode %main Triangles  OpExecutionMode %main Invocations 1
    OpExecutionMode %main OutputTriangleStrip  OpExecutionMode %main OutputVertices 3"""


def variable(storage, kind):
    return f"%v_p = OpTypePointer {storage} {kind}  %v = OpVariable %v_p {storage}"


def in_dead_branch(text):
    return f""" OpSelectionMerge %merge None  OpBranchConditional %F %then %merge
        %then = OpLabel {text} OpBranch %merge  %merge = OpLabel"""


class Interfaces(PassTest):
    def check_stays(self, model, storage, kind, decorations, has=(), declare="", notes="", **parts):
        """Nothing uses the variable, or only `body` does."""
        notes += "".join(f" OpDecorate %v {each}" for each in decorations)
        shader = stage(model, "%v", notes='OpName %v "v" ' + notes,
                       declare=declare + " " + variable(storage, kind), **parts)
        self.check(shader, env="vulkan1.2", has=[
            # Older disassemblers give the ray-tracing storage classes their NV names.
            '"main" %v$', f"%v = OpVariable .* {storage.replace('KHR', '(KHR|NV)')}",
            *(f"OpDecorate %v {each}" for each in decorations), *has])

    def test_an_unwritten_output(self):
        self.check_stays("Vertex", "Output", "%vec2", ["Location 3", "Component 2"], ["v2float"])

    def test_the_members_of_a_block(self):
        self.check_stays("Vertex", "Output", "%Block", ["Location 0"],
                         ["OpTypeStruct %v4float %uint %v2float", "1 Flat", "2 Invariant"],
                         declare="%Block = OpTypeStruct %vec4 %uint %vec2", notes="""
            OpDecorate %Block Block  OpMemberDecorate %Block 1 Flat
            OpMemberDecorate %Block 2 Invariant""")

    def test_transform_feedback(self):
        self.check_stays("Vertex", "Output", "%vec4",
                         ["Location 0", "XfbBuffer 1", "XfbStride 32", "Offset 16"],
                         ["Xfb$", "Capability TransformFeedback"],
                         head="OpCapability TransformFeedback", modes="OpExecutionMode %main Xfb")

    def test_inputs_that_force_sample_shading(self):
        for kind, decorations in [("%int", ["BuiltIn SampleId", "Flat"]),
                                  ("%vec2", ["BuiltIn SamplePosition"]),
                                  ("%vec4", ["Location 0", "Sample"])]:
            self.check_stays("Fragment", "Input", kind, decorations, ["SampleRateShading"],
                             head="OpCapability SampleRateShading", modes=UPPER_LEFT)

    def test_depth_and_its_modes(self):
        self.check_stays("Fragment", "Output", "%float", ["BuiltIn FragDepth"],
                         ["DepthReplacing", "DepthGreater", "EarlyFragmentTests"],
                         body=in_dead_branch("OpStore %v %f1"), modes=UPPER_LEFT + """
            OpExecutionMode %main DepthReplacing  OpExecutionMode %main DepthGreater
            OpExecutionMode %main EarlyFragmentTests""")

    def test_stencil_export(self):
        self.check_stays("Fragment", "Output", "%uint", ["BuiltIn FragStencilRefEXT"],
                         ["StencilRefReplacingEXT"], body=in_dead_branch("OpStore %v %u1"), head="""
            OpCapability StencilExportEXT  OpExtension "SPV_EXT_shader_stencil_export" """,
                         modes=UPPER_LEFT + " OpExecutionMode %main StencilRefReplacingEXT")

    def test_the_sample_mask(self):
        self.check_stays("Fragment", "Output", "%mask", ["BuiltIn SampleMask"], modes=UPPER_LEFT,
                         declare="%mask = OpTypeArray %int %u1")

    def test_layer_and_viewport_index(self):
        for name in ("Layer", "ViewportIndex"):
            self.check_stays("Geometry", "Output", "%int", [f"BuiltIn {name}"], modes=TRIANGLES,
                             head="OpCapability Geometry  OpCapability MultiViewport")

    def test_writes_that_other_state_requires(self):
        self.check_stays("Vertex", "Output", "%float", ["BuiltIn PointSize"], ["OpStore %v"],
                         body="OpStore %v %f1")
        self.check_stays("Geometry", "Output", "%uint", ["BuiltIn PrimitiveId"], ["OpStore %v"],
                         head="OpCapability Geometry", modes=TRIANGLES, body="OpStore %v %u1")

    def test_the_capability_behind_a_fragment_s_primitive_id(self):
        for name in ("Geometry", "Tessellation"):
            self.check_stays("Fragment", "Input", "%int", ["BuiltIn PrimitiveId", "Flat"],
                             [f"Capability {name}"], head=f"OpCapability {name}", modes=UPPER_LEFT)

    def test_passthrough_inputs(self):
        self.check_stays("Geometry", "Input", "%three", ["Location 0", "PassthroughNV"],
                         declare="%three = OpTypeArray %vec4 %u3", modes=TRIANGLES, head="""
            OpCapability GeometryShaderPassthroughNV
            OpExtension "SPV_NV_geometry_shader_passthrough" """)

    def test_the_members_of_ray_tracing_data(self):
        for model, storage in [("MissKHR", "IncomingRayPayloadKHR"),
                               ("CallableKHR", "IncomingCallableDataKHR"),
                               ("IntersectionKHR", "HitAttributeKHR")]:
            self.check_stays(model, storage, "%Data", [], ["OpTypeStruct %v4float %uint %float"],
                             head='OpCapability RayTracingKHR  OpExtension "SPV_KHR_ray_tracing"',
                             declare=f"""%Data = OpTypeStruct %vec4 %uint %float
                %member_p = OpTypePointer {storage} %uint""",
                             body="%member = OpAccessChain %member_p %v %u1  OpStore %member %u1")

    def test_invariance_and_no_contraction(self):
        self.check_stays("Vertex", "Output", "%float", ["Location 0", "Invariant"],
                         [r"(?s)OpDecorate (%\w+) NoContraction.*\1 = OpFDiv"],
                         notes="OpDecorate %third NoContraction",
                         declare="%f3 = OpConstant %float 3",
                         body="%third = OpFDiv %float %f1 %f3  OpStore %v %third")


class Compute(PassTest):
    def test_an_unread_workgroup_size_survives_and_merges_with_nothing(self):
        shader = compute("OpStore %v %equal Volatile",
                         notes="OpDecorate %size BuiltIn WorkgroupSize", declare="""
            %equal = OpConstantComposite %uvec3 %u8 %u1 %u1
            %size = OpSpecConstantComposite %uvec3 %N %u1 %u1 """ + variable("Workgroup", "%uvec3"))
        self.check(shader, "--spec 2=8", lacks=["OpStore .* %gl_WorkGroupSize"],
                   has=["%gl_WorkGroupSize = OpConstantComposite %v3uint %uint_8 %uint_1 %uint_1"])

    def test_the_operands_of_local_size_id(self):
        self.check(stage("GLCompute", modes="OpExecutionModeId %main LocalSizeId %N %u3 %u1"),
                   "--spec 2=16", env="vulkan1.3",
                   has=["LocalSizeId %uint_16 %uint_3 %uint_1|LocalSize 16 3 1"])

    def test_offsets_around_an_enlarged_array_do_not_move(self):
        shader = compute("%cell = OpAccessChain %buffer_uint %v %u1  OpStore %cell %u1", notes="""
            OpDecorate %array ArrayStride 4  OpDecorate %Block Block
            OpMemberDecorate %Block 0 Offset 0  OpMemberDecorate %Block 1 Offset 8
            OpDecorate %v DescriptorSet 0  OpDecorate %v Binding 1""", declare="""
            %array = OpTypeArray %uint %N  %Block = OpTypeStruct %array %uint
            """ + variable("StorageBuffer", "%Block"))
        self.check(shader, "--spec 2=100", has=["%uint %uint_100", "1 Offset 8$"], valid=False)

    def test_instructions_with_effects_stay_though_their_results_are_unused(self):
        self.check(compute("""%old = OpAtomicIAdd %uint %out %u1 %u0 %u7
            %seen = OpLoad %uint %in Volatile  OpControlBarrier %u2 %u2 %u0"""),
                   has=["OpLoad .* Volatile", "OpControlBarrier"], gives={0: 7})

    def test_each_operation_with_its_neutral_operand_goes(self):
        for op, neutral in {"IAdd": "%u0", "ISub": "%u0", "IMul": "%u1", "UDiv": "%u1",
                            "SDiv": "%u1", "BitwiseOr": "%u0", "BitwiseXor": "%u0",
                            "BitwiseAnd": "%ones", "ShiftLeftLogical": "%u0",
                            "ShiftRightLogical": "%u0", "ShiftRightArithmetic": "%u0"}.items():
            self.check(compute(f"%same = Op{op} %uint %x {neutral}  OpStore %out %same",
                               declare="%ones = OpConstant %uint 0xffffffff"),
                       lacks=[f"Op{op}"], gives={0: 0, 7: 7})
        for op, neutral in {"And": "%T", "Or": "%F", "Equal": "%T", "NotEqual": "%F"}.items():
            self.check(compute(f"""%same = OpLogical{op} %bool {neutral} %x_set
                %number = OpSelect %uint %same %u1 %u0  OpStore %out %number"""),
                       lacks=[f"OpLogical{op}"], gives={0: 0, 7: 1})

    def test_a_call_that_may_discard_stays(self):
        self.check(stage("Fragment", modes=UPPER_LEFT, body="%call = OpFunctionCall %void %discard",
                         functions="""%discard = OpFunction %void None %action
            %start = OpLabel  OpKill  OpFunctionEnd"""), has=["OpKill"])


class Capabilities(PassTest):
    def test_a_number_type_takes_its_capability_along(self):
        for capability, kind, there, back in [
                ("Float64", "Float 64", "ConvertUToF", "ConvertFToU"),
                ("Float16", "Float 16", "ConvertUToF", "ConvertFToU"),
                ("Int64", "Int 64 0", "UConvert", "UConvert"),
                ("Int16", "Int 16 0", "UConvert", "UConvert"),
                ("Int8", "Int 8 0", "UConvert", "UConvert")]:
            shader = compute(in_dead_branch(
                f"%a = Op{there} %type %x  %b = Op{back} %uint %a  OpStore %out %b"),
                head=f"OpCapability {capability}", declare=f"%type = OpType{kind}")
            self.check(shader, lacks=[capability])
            self.check(shader, "--spec 1=true", has=[capability])

    def test_doubles_in_a_dead_branch_need_no_emulation(self):
        self.check(compute(in_dead_branch("""%a = OpConvertUToF %double %x
            %b = OpFMul %double %a %a  %c = OpConvertFToU %uint %b  OpStore %out %c"""),
                           head="OpCapability Float64", declare="%double = OpTypeFloat 64"),
                   "--fp64 exact", lacks=["Float64"], counts={"OpFunctionEnd": 1})

    def test_what_a_removed_capability_implied_stays(self):
        self.check(compute("""%first = OpGroupNonUniformElect %bool %u3
            %r = OpSelect %uint %first %u1 %u2  OpStore %out %r""" + in_dead_branch(
            "%sum = OpGroupNonUniformIAdd %uint %u3 Reduce %x  OpStore %out %sum"),
            head="OpCapability GroupNonUniformArithmetic"),
            has=["OpCapability GroupNonUniform$"], lacks=["Arithmetic"], gives={0: 1})


if __name__ == "__main__":
    unittest.main()
