"""Constants take their values, and expressions of them fold."""
import struct
import unittest

from frame import PassTest, compute, stage
from testbed import CURRENT_TOOLCHAIN, assemble, rewrite

CHOICE = compute("""
    OpSelectionMerge %merge None  OpBranchConditional %T %then %merge
    %then = OpLabel  %sum = OpIAdd %uint %x %N  OpStore %out %sum  OpBranch %merge
    %merge = OpLabel""")

TWO_ENTRY_POINTS = compute("OpStore %out %u1", modes="""
    OpEntryPoint GLCompute %other "other"  OpExecutionMode %other LocalSize 5 1 1""", functions="""
    %other = OpFunction %void None %action  %start = OpLabel
    %cell = OpAccessChain %buffer_uint %data %u0 %u0 %u1  OpStore %cell %u7
    OpReturn OpFunctionEnd""")


class Specialization(PassTest):
    def test_constants_take_their_defaults(self):
        self.check(CHOICE, lacks=["OpSpec", "SpecId", "OpBranch"], gives={5: 7})

    def test_constants_take_given_values(self):
        self.check(CHOICE, "--spec 2=30", gives={5: 35})
        self.check(CHOICE, "--spec 0=false", lacks=["OpIAdd"], gives={5: 0})

    def test_keep_specs_freezes_only_what_is_given(self):
        self.check(CHOICE, "--keep-specs --spec 0=true", has=["SpecId 2"],
                   lacks=["SpecId 0", "OpBranch"], spec={2: struct.pack("I", 40)}, gives={5: 45})
        self.check(CHOICE, "--keep-specs", spec={0: bytes(4)}, gives={5: 0})

    def test_keep_specs_keeps_equal_constants_and_their_expressions_apart(self):
        self.check(compute("%sum = OpIAdd %uint %twice %M  OpStore %out %sum",
                           notes="OpDecorate %M SpecId 9", declare="""
            %M = OpSpecConstant %uint 2  %twice = OpSpecConstantOp %uint IMul %N %u2"""),
                   "--keep-specs", spec={2: struct.pack("I", 50), 9: struct.pack("I", 3)},
                   gives={0: 103})

    def test_no_optimize_folds_nothing(self):
        self.check(CHOICE, "--no-optimize --spec 0=true", has=["OpBranchConditional", "SpecId 2"],
                   lacks=["SpecId 0"], gives={5: 7})

    def test_one_entry_point_is_selected(self):
        self.check(TWO_ENTRY_POINTS, counts={"OpEntryPoint": 2, "OpFunctionEnd": 2})
        self.check(TWO_ENTRY_POINTS, "--entry main", lacks=["other", "LocalSize 5", "uint_7"],
                   counts={"OpFunctionEnd": 1}, gives={0: 1})
        self.check(TWO_ENTRY_POINTS, "--entry other", has=["LocalSize 5", "uint_7"],
                   lacks=['"main"', "WorkgroupId"])

    def test_a_missing_entry_point_is_an_error_that_lists_the_real_ones(self):
        with self.assertRaisesRegex(AssertionError, "status 1:\n.*mian.*main.*other"):
            rewrite(assemble(TWO_ENTRY_POINTS), "--entry", "mian")

    def test_values_of_each_width_arrive_whole(self):
        for capability, kind, value, shown in [
                ("Int8", "Int 8 1", "-128", "-128"), ("Int8", "Int 8 0", "255", "255"),
                ("Int16", "Int 16 1", "-2", "-2"), ("Float16", "Float 16", "1.5", r"0x1\.8p\+0"),
                ("Int64", "Int 64 0", "0x100000002", "4294967298"),
                ("Float64", "Float 64", "0.1", r"0\.10000000000000001")]:
            with self.subTest(kind):
                self.check(compute("OpStore %shared %value Volatile",
                                   head=f"OpCapability {capability}",
                                   notes="OpDecorate %value SpecId 9", declare=f"""
                    %type = OpType{kind}  %value = OpSpecConstant %type 0
                    %pointer = OpTypePointer Workgroup %type
                    %shared = OpVariable %pointer Workgroup"""),
                           f"--spec 9={value}", has=[rf"OpConstant %\w+ {shown}$"])

    def test_quantizing_keeps_infinity_and_nan(self):
        shader = compute("%bits = OpBitcast %uint %half  OpStore %out %bits",
                         notes="OpDecorate %value SpecId 9", declare="""
            %value = OpSpecConstant %float 0
            %half = OpSpecConstantOp %float QuantizeToF16 %value""")
        for given, result in [(0x7F800000, 0x7F800000), (0xFF800000, 0xFF800000),
                              (0x49000000, 0x7F800000), (0xB0000000, 0x80000000)]:
            self.check(shader, f"--spec 9=bits:{given:#x}", lacks=["OpSpec"], gives={0: result})
        is_nan = shader.replace("%bits = OpBitcast %uint %half", """
            %nan = OpIsNan %bool %half  %bits = OpSelect %uint %nan %u1 %u2""")
        self.check(is_nan, "--spec 9=bits:0x7f800001", lacks=["OpSpec"], gives={0: 1})

    def test_a_chain_through_composites_folds(self):
        self.check(compute("OpStore %out %picked", declare="""
            %pair = OpSpecConstantComposite %uvec2 %N %u5
            %swapped = OpSpecConstantOp %uvec3 VectorShuffle %pair %pair 1 2 0xFFFFFFFF
            %Both = OpTypeStruct %uint %uvec3  %null = OpConstantNull %Both
            %both = OpSpecConstantOp %Both CompositeInsert %swapped %null 1
            %changed = OpSpecConstantOp %Both CompositeInsert %u9 %both 1 2
            %part = OpSpecConstantOp %uint CompositeExtract %changed 1 1
            %nine = OpSpecConstantOp %uint CompositeExtract %changed 1 2
            %product = OpSpecConstantOp %uint IMul %part %nine
            %picked = OpSpecConstantOp %uint Select %F %u1 %product"""),
                   "--spec 2=3", has=["OpStore .* %uint_27"], lacks=["OpSpec", "Composite %"],
                   gives={0: 27})

    def test_a_narrow_constant_extends_by_its_own_signedness(self):
        shader = compute("OpStore %a %signed Volatile  OpStore %b %unsigned Volatile",
                         head="OpCapability Int16", notes="OpDecorate %signed SpecId 9", declare="""
            %short = OpTypeInt 16 1  %ushort = OpTypeInt 16 0  %zero = OpConstant %ushort 0
            %signed = OpSpecConstant %short 5
            %unsigned = OpSpecConstantOp %ushort IAdd %signed %zero
            %a_p = OpTypePointer Workgroup %short  %a = OpVariable %a_p Workgroup
            %b_p = OpTypePointer Workgroup %ushort  %b = OpVariable %b_p Workgroup""")
        self.check(shader, "--spec 9=-1", has=["%short -1$", "%ushort 65535$"])
        words = struct.iter_unpack("I", rewrite(assemble(shader), "--spec", "9=-1"))
        self.assertLessEqual({(0xFFFFFFFF,), (0x0000FFFF,)}, set(words))

    def test_an_array_length_folds(self):
        self.check(compute("""
            %cell = OpAccessChain %cell_p %shared %x  OpStore %cell %u4
            %back = OpLoad %uint %cell  OpStore %out %back""", declare="""
            %product = OpSpecConstantOp %uint IMul %N %u7
            %length = OpSpecConstantOp %uint IAdd %u3 %product  %array = OpTypeArray %uint %length
            %array_p = OpTypePointer Workgroup %array  %cell_p = OpTypePointer Workgroup %uint
            %shared = OpVariable %array_p Workgroup"""),
                   "--spec 2=5", has=["OpTypeArray %uint %uint_38"], gives={37: 4})

    def test_an_array_of_length_0_gets_one_element(self):
        self.check(compute("%all = OpLoad %array %shared Volatile", declare="""
            %array = OpTypeArray %uint %N  %array_p = OpTypePointer Workgroup %array
            %shared = OpVariable %array_p Workgroup"""),
                   "--spec 2=0", has=["OpTypeArray %uint %uint_1$"])

    @unittest.skipUnless(CURRENT_TOOLCHAIN, "older tools lack cooperative matrices")
    def test_the_local_size_is_defined_before_a_workgroup_s_matrix_type(self):
        shader = stage("GLCompute", "%v", modes="OpExecutionModeId %main LocalSizeId %size %u1 %u1",
                       notes="OpDecorate %size SpecId 9", head="""
            OpCapability CooperativeMatrixKHR  OpCapability VulkanMemoryModel
            OpExtension "SPV_KHR_cooperative_matrix"  OpMemoryModel Logical Vulkan""", declare="""
            %size = OpSpecConstant %uint 32
            %matrix = OpTypeCooperativeMatrixKHR %float %u2 %u8 %u8 %u2
            %v_p = OpTypePointer Private %matrix  %v = OpVariable %v_p Private""",
                       body="%all = OpLoad %matrix %v Volatile")
        self.check(shader, "--spec 9=64", has=["(?s)%uint_64 = .*MatrixKHR"], env="vulkan1.3")

    def test_a_branch_on_a_shifted_constant(self):
        for shift, result in [("ShiftLeftLogical", 1), ("ShiftRightLogical", 2)]:
            self.check(compute(f"""
                %shifted = Op{shift} %uint %N %u1  %large = OpUGreaterThan %bool %shifted %u2
                OpSelectionMerge %merge None  OpBranchConditional %large %then %merge
                %then = OpLabel  OpBranch %merge
                %merge = OpLabel  %result = OpPhi %uint %u1 %then %u2 %entry
                OpStore %out %result"""), lacks=["OpBranch"], gives={0: result})


if __name__ == "__main__":
    unittest.main()
