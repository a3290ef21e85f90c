"""The frame of the compute shaders that GLSL cannot express.

Binding 0 is `%data`, a block of an int `%index`, four `%Item`s, a row-major and a column-major
dmat2 and six doubles.
"""
from testbed import assemble

DATA_BYTES = 32 + 4 * 32 + 2 * 32 + 6 * 8


def module(body, header="", decorations="", types="", functions="", addressing="Logical"):
    constants = "\n".join(f"%{n} = OpConstant %int {n}" for n in range(6))
    return assemble(f"""
        OpCapability Shader
        OpCapability Float64
        OpCapability VariablePointers
        {header}
        OpMemoryModel {addressing} GLSL450
        OpEntryPoint GLCompute %main "main" %data
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        OpDecorate %Data Block
        OpMemberDecorate %Data 0 Offset 0
        OpMemberDecorate %Data 1 Offset 32
        OpMemberDecorate %Data 2 Offset 160
        OpMemberDecorate %Data 2 RowMajor
        OpMemberDecorate %Data 2 MatrixStride 16
        OpMemberDecorate %Data 3 Offset 192
        OpMemberDecorate %Data 3 ColMajor
        OpMemberDecorate %Data 3 MatrixStride 16
        OpMemberDecorate %Data 4 Offset 224
        OpMemberDecorate %Item 0 Offset 0
        OpMemberDecorate %Item 1 Offset 24
        OpDecorate %Items ArrayStride 32
        OpDecorate %Doubles ArrayStride 8
        OpDecorate %to_Item ArrayStride 32
        OpDecorate %to_double ArrayStride 8
        {decorations}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %int = OpTypeInt 32 1
        {constants}
        %six = OpConstant %int 6
        %double = OpTypeFloat 64
        %dvec2 = OpTypeVector %double 2
        %dvec3 = OpTypeVector %double 3
        %dmat2 = OpTypeMatrix %dvec2 2
        %Item = OpTypeStruct %dvec3 %int
        %Items = OpTypeArray %Item %4
        %Doubles = OpTypeArray %double %six
        %Data = OpTypeStruct %int %Items %dmat2 %dmat2 %Doubles
        %to_Data = OpTypePointer StorageBuffer %Data
        %to_int = OpTypePointer StorageBuffer %int
        %to_Item = OpTypePointer StorageBuffer %Item
        %to_double = OpTypePointer StorageBuffer %double
        %to_dvec2 = OpTypePointer StorageBuffer %dvec2
        %to_dvec3 = OpTypePointer StorageBuffer %dvec3
        %to_dmat2 = OpTypePointer StorageBuffer %dmat2
        %data = OpVariable %to_Data StorageBuffer
        %Main = OpTypeFunction %void
        {types}
        {functions}
        %main = OpFunction %void None %Main
        %entry = OpLabel
        %index_at = OpAccessChain %to_int %data %0
        %index = OpLoad %int %index_at
        {body}
        OpReturn
        OpFunctionEnd""", "vulkan1.2")
