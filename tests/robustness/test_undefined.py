"""What happens when the final check fails. Only an invalid module is known to get that far: this
one uses a value from a branch that folding removes, and that the driver happens to compute."""
import struct
import unittest

from testbed import Device, assemble, rewrite

SHADER = """OpCapability Shader  {capability}  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Data Block  OpMemberDecorate %Data 0 Offset 0  OpDecorate %never SpecId 0
    OpDecorate %data DescriptorSet 0  OpDecorate %data Binding 0
    %void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool
    %uint = OpTypeInt 32 0  %zero = OpConstant %uint 0  %never = OpSpecConstantFalse %bool
    %Data = OpTypeStruct %uint  %Data_p = OpTypePointer StorageBuffer %Data
    %uint_p = OpTypePointer StorageBuffer %uint  %data = OpVariable %Data_p StorageBuffer
    %main = OpFunction %void None %action  %entry = OpLabel
    %at = OpAccessChain %uint_p %data %zero  %x = OpLoad %uint %at
    OpSelectionMerge %join None  OpBranchConditional %never %then %join
    %then = OpLabel  %y = OpIAdd %uint %x %x  OpBranch %join
    %join = OpLabel  OpStore %at %y  OpReturn  OpFunctionEnd"""


class Undefined(unittest.TestCase):
    def test_the_tool_fails_with_a_message(self):
        with self.assertRaisesRegex(AssertionError, "status 1:\n.*an operand would be undefined"):
            rewrite(assemble(SHADER.format(capability="")))

    def test_the_layer_passes_the_original_on(self):
        device = Device("dump_dir=", validation="off")
        with device:
            result = device.run(assemble(SHADER.format(capability="")), [struct.pack("I", 21)])
            self.assertEqual(result, [struct.pack("I", 42)])
            self.assertRegex(device.log(), "passed on .* an operand would be undefined")

    def test_the_layer_fails_a_pipeline_that_needs_emulation(self):
        code = assemble(SHADER.format(capability="OpCapability Float64"))
        with self.assertRaisesRegex(AssertionError, "refused .* an operand would be undefined"):
            with Device(validation="off") as device:
                device.run(code, [bytes(4)])


if __name__ == "__main__":
    unittest.main()
