"""Equal types, constants and decorations merge; different ones do not; IDs stay IDs."""
import unittest

from frame import PassTest, compute
from testbed import assemble, rewrite

ADDRESSES = """OpCapability PhysicalStorageBufferAddresses
    OpExtension "SPV_KHR_physical_storage_buffer"  OpMemoryModel PhysicalStorageBuffer64 GLSL450"""


def two_blocks(member="%uint", names="", notes="", declare="", **rest):
    """Copies within the blocks %A and %B, whose member is `member` with "?" as "a" or "b"."""
    parts = {"notes": names + notes, "declare": declare, "body": ""}
    for binding, each in enumerate("ab", 1):
        block, kind = f"%{each.upper()}", member.replace("?", each)
        parts["notes"] += f"""
            OpDecorate {block} Block  OpMemberDecorate {block} 0 Offset 0
            OpDecorate %{each} DescriptorSet 0  OpDecorate %{each} Binding {binding}"""
        parts["declare"] += f"""
            {block} = OpTypeStruct {kind}  {block}_p = OpTypePointer StorageBuffer {block}
            %{each} = OpVariable {block}_p StorageBuffer
            %{each}_member_p = OpTypePointer StorageBuffer {kind}"""
        parts["body"] += f"""
            %{each}_member = OpAccessChain %{each}_member_p %{each} %u0
            %{each}_value = OpLoad {kind} %{each}_member Volatile
            OpStore %{each}_member %{each}_value Volatile"""
    return compute(**parts, **rest)


def two_arrays(stride_a, stride_b):
    return two_blocks("%array_?", notes=f"""
        OpDecorate %array_a ArrayStride {stride_a}  OpDecorate %array_b ArrayStride {stride_b}""",
                      declare="%array_a = OpTypeArray %vec2 %u2  %array_b = OpTypeArray %vec2 %N")


def two_lists(offset_b):
    return two_blocks("%next_?", head=ADDRESSES, notes=f"""
        OpDecorate %Node_a Block  OpMemberDecorate %Node_a 0 Offset 0
        OpMemberDecorate %Node_a 1 Offset 8  OpDecorate %Node_b Block
        OpMemberDecorate %Node_b 0 Offset 0  OpMemberDecorate %Node_b 1 Offset {offset_b}""",
                      declare="".join(f"""
        OpTypeForwardPointer %next_{each} PhysicalStorageBuffer
        %Node_{each} = OpTypeStruct %next_{each} %uint
        %next_{each} = OpTypePointer PhysicalStorageBuffer %Node_{each}""" for each in "ab"))


class Deduplication(PassTest):
    def test_equal_types_merge(self):
        self.check(two_arrays(8, 8), counts={"OpTypeArray": 1, "OpTypeStruct": 1, "Binding": 2})

    def test_arrays_with_other_strides_stay_apart(self):
        self.check(two_arrays(16, 8), has=["ArrayStride 16", "ArrayStride 8"],
                   counts={"OpTypeArray": 2})

    def test_blocks_with_other_member_decorations_stay_apart(self):
        self.check(two_blocks(notes="OpMemberDecorate %A 0 Coherent"),
                   counts={"OpTypeStruct": 2, "Coherent": 1})

    def test_twins_merge_although_an_earlier_type_differs_only_in_its_notes(self):
        strides = [4, 8, 16, 8, 4, 16]
        arrays = " ".join(f"%array{i}" for i in range(len(strides)))
        self.check(compute(
            notes="".join(f"OpDecorate %array{i} ArrayStride {stride}\n"
                          for i, stride in enumerate(strides)),
            declare="".join(f"{name} = OpTypeArray %uint %u2\n" for name in arrays.split()) + f"""
                %All = OpTypeStruct {arrays}  %All_p = OpTypePointer Private %All
                %all = OpVariable %All_p Private  %part_p = OpTypePointer Private %uint""",
            body="""%part = OpAccessChain %part_p %all %u0 %u0
                %value = OpLoad %uint %part  OpStore %out %value"""), counts={"OpTypeArray": 3})

    def test_equal_constants_merge(self):
        self.check(compute("OpStore %out %N  OpStore %in %again  OpStore %out %u2",
                           declare="%again = OpConstant %uint 2"),
                   counts={"OpConstant %uint 2$": 1})

    def test_repeated_decorations_merge(self):
        self.check(two_blocks(notes="OpDecorate %a Restrict  OpDecorate %a Restrict"), valid=False,
                   counts={"Restrict": 1})

    def test_repeated_member_decorations_merge_in_any_order(self):
        pair = two_lists(8)
        for members in "001", "011", "010", "101", "110":
            with self.subTest(members):
                notes = "".join(f"OpMemberDecorate %Node_a {member} Coherent\n"
                                f"OpMemberDecorate %Node_a {member} Restrict\n"
                                for member in members)
                self.check(pair.replace("OpDecorate %Node_b", notes + "OpDecorate %Node_b"),
                           valid=False, counts={"0 Coherent": 1, "1 Coherent": 1, "Restrict": 2})

    def test_zeros_of_either_sign_stay_apart(self):
        self.check(compute("OpStore %v %plus Volatile  OpStore %v %minus Volatile", declare="""
            %plus = OpConstant %float 0  %minus = OpConstant %float -0.0
            %v_p = OpTypePointer Workgroup %float  %v = OpVariable %v_p Workgroup"""),
                   has=["%float 0$", "%float -0$"])

    def test_one_decoration_on_two_targets(self):
        self.check(two_blocks(notes="OpDecorate %a Restrict  OpDecorate %b Restrict"),
                   counts={"Restrict": 2, "DescriptorSet 0": 2})

    def test_two_decoration_groups(self):
        self.check(two_blocks(names='OpName %a "a"  OpName %b "b"', notes="""
            OpDecorate %one Restrict  %one = OpDecorationGroup  OpGroupDecorate %one %a %b
            OpDecorate %two Coherent  %two = OpDecorationGroup  OpGroupDecorate %two %b
            OpGroupMemberDecorate %two %A 0"""),
                   has=["%a Restrict", "%b Restrict", "%b Coherent", " 0 Coherent"],
                   lacks=["%a Coherent"])

    def test_names_of_equal_blocks_are_not_mixed_up(self):
        shader = two_blocks(names="""OpName %A "Left"  OpMemberName %A 0 "left"  OpName %a "a"
            OpName %B "Right"  OpMemberName %B 0 "right"  OpName %b "b" """)
        self.check(shader, has=['%Left 0 "left"', '%Right 0 "right"', "%a = OpVariable .*_Left",
                                "%b = OpVariable .*_Right"])
        self.check(shader, "--strip", counts={"OpTypeStruct": 1})

    def test_equal_recursive_types_merge(self):
        self.check(two_lists(8), counts={"OpTypeForwardPointer": 1, "OpTypeStruct": 2,
                                         "OpTypePointer PhysicalStorageBuffer": 1})

    def test_different_recursive_types_stay_apart(self):
        self.check(two_lists(16), has=["Offset 8", "Offset 16"],
                   counts={"OpTypePointer PhysicalStorageBuffer": 2})

    def test_a_64_bit_switch_has_two_word_literals(self):
        shader = """%wide = OpUConvert %ulong {}  %high = OpShiftLeftLogical %ulong %wide %shift
            OpSelectionMerge %merge None  OpSwitch %high %merge 0x100000000 %one 0x200000000 %two
            %one = OpLabel  OpStore %out %u5  OpBranch %merge
            %two = OpLabel  OpStore %out %u6  OpBranch %merge
            %merge = OpLabel"""
        parts = {"head": "OpCapability Int64",
                 "declare": "%ulong = OpTypeInt 64 0  %shift = OpConstant %uint 32"}
        self.check(compute(shader.format("%x"), **parts), "--canonicalize",
                   has=["4294967296 .* 8589934592"], gives={0: 0, 1: 5, 2: 6})
        self.check(compute(shader.format("%N"), **parts), lacks=["OpSwitch", "Int64"], gives={0: 6})

    def test_the_index_of_a_quad_broadcast_is_an_id(self):
        self.check(compute("%r = OpGroupNonUniformQuadBroadcast %uint %u3 %x %N  OpStore %out %r",
                           head="OpCapability GroupNonUniformQuad"), "--canonicalize",
                   has=[r"QuadBroadcast %uint %uint_3 %\w+ %uint_2$"])

    def test_an_unknown_instruction_passes_the_original_through(self):
        code = assemble(compute("OpStore %out %N  OpNop !0x0002ffee !7"))
        self.assertEqual(rewrite(code), code)


if __name__ == "__main__":
    unittest.main()
