"""Why an instruction is not executed on doubles. Each entry is a reason, and names or patterns.

completeness.py itself exempts those without ID operands, and those that Vulkan does not allow."""

# A test must still execute a module that applies them to doubles.
RESOLVED_BEFORE_LOWERING = {
    "Specialization replaces them with constants.": """
        OpSpecConstant OpSpecConstantComposite* OpSpecConstantOp""",
    "The parser applies a group's decorations to each target.": """
        OpGroupDecorate OpGroupMemberDecorate""",
    "The optimizer folds it, so it reaches the lowering only in the runs with optimize=false.": """
        OpCopyObject""",
}

IMPOSSIBLE = {
    "Its operands and result are integers.": """
        OpSNegate OpIAdd* OpISub* OpIMul* Op[SU]Div Op[SU]Mod OpSRem Op[SU]MulExtended
        Op[SU]Dot* OpSUDot* Op[SU]Convert OpShift* OpBitwise* OpNot OpBitCount OpBitField*
        OpBitReverse OpIEqual OpINotEqual Op[SU]LessThan* Op[SU]GreaterThan*
        OpGroupNonUniformIAdd OpGroupNonUniformIMul OpGroupNonUniform[SU]M[ia][nx]
        OpGroupNonUniformBitwise* OpGroupIAdd* OpGroup[SU]M[ia][nx]*
        OpReadClockKHR OpSetMeshOutputsEXT OpEmitStreamVertex OpEndStreamPrimitive
        OpWritePackedPrimitiveIndices4x8NV OpConvertUToAccelerationStructureKHR
        OpAbs[IU]SubINTEL Op[IU]Average*INTEL OpU*SatINTEL OpUCount*INTEL OpUMul32x16INTEL
        SAbs SSign [SU]Min [SU]Max [SU]Clamp Find* [SU]M??3AMD MbcntAMD TimeAMD""",
    "It takes or gives only booleans, integers, labels, functions or strings.": """
        OpAll OpAny OpLogical* Op*ConstantTrue Op*ConstantFalse OpAssumeTrueKHR OpExpectKHR
        OpBranch* OpSwitch OpLoopMerge OpSelectionMerge OpExecutionMode OpLine OpSource
        OpGroupAll OpGroupAny OpIsHelperInvocationEXT
        OpGroupNonUniformElect OpGroupNonUniformA[ln][ly]
        OpGroupNonUniformQuadA[ln][ly]KHR OpGroupNonUniform*Ballot* OpGroupNonUniformLogical*
        OpSubgroupA[ln][ly]KHR OpSubgroupBallotKHR OpExecuteCallableNV OpTraceNV OpTraceMotionNV""",
    "The specification limits its floats to 16 or 32 bits.": """
        OpDPd* OpFwidth* OpQuantizeToF16 OpRayQuery* OpReportIntersectionKHR OpReorderThread*
        OpHitObjectGet[B-Z]* OpHitObjectIs* OpHitObjectSet* OpHitObjectRecordEmpty*
        OpHitObjectRecordMiss* InterpolateAt[CSO]* Pack[HSU]* Unpack[HSU]* CubeFace*""",
    "It is invalid on doubles, but we lower it all the same, and tests/functions runs it.": """
        Radians Degrees Sin* Cos* Tan* Asin* Acos* Atan* Pow Exp Exp2 Log Log2""",
    "The specification has withdrawn it.": "IMix",
    "An image cannot hold doubles, and takes no double as a coordinate.": """
        OpImage* OpSampledImage OpTypeImage OpTypeSampledImage OpUntypedImageTexelPointerEXT
        OpFragment*FetchAMD Op*AttachmentReadEXT""",
    "It is about memory that invocations share, so tests/atomics has its cases.": """
        OpAtomic*""",
    "It needs shaderFmaFloat64, which the layer reports as false.": "OpFmaKHR",
    "It needs the type to be listed by the device, and one without doubles does not list them.": """
        Op*Cooperative* Op*Tensor* Op*Graph*ARM""",
    "It needs a cooperative vector, or longVector, which the layer reports as false.": """
        OpTypeVectorIdEXT""",
    "It takes only the types of descriptors.": "OpConstantSizeOfEXT",
    "It needs VK_AMDX_shader_enqueue, which the layer hides.": "Op*NodePayload*AMDX",
    "Only kernels may use it.": """
        OpUntypedGroupAsyncCopyKHR OpUntypedPrefetchKHR OpUntypedInBoundsPtrAccessChainKHR""",
}

# Possible, but in extensions that neither SwiftShader nor lavapipe runs.
NO_DRIVER = {
    "VK_AMD_shader_ballot": "OpGroupF* OpGroupBroadcast SwizzleInvocations* WriteInvocationAMD",
    "VK_AMD_shader_trinary_minmax": "FM??3AMD",
    "VK_AMD_shader_explicit_vertex_parameter": "InterpolateAtVertexAMD",
    "VK_EXT_shader_subgroup_partitioned": "OpGroupNonUniformPartitionEXT",
    "VK_EXT_ray_tracing_invocation_reorder": """
        OpHitObjectGetAttributes* OpHitObjectTrace* OpHitObject*ExecuteShader*
        OpHitObjectRecordHit* OpHitObjectRecordFromQueryEXT""",
    "VK_NV_raw_access_chains": "OpRawAccessChainNV",
    "VK_NV_ray_tracing_motion_blur": "OpTraceRayMotionNV",
}
