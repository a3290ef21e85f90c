"""Pointers to doubles as values, and control flow that only assembly can show."""
import unittest

from assembly import DATA_BYTES, module
from comparison import Comparison, doubles, ints, noise, replaced

DATA = ints(1) + noise(DATA_BYTES - 4)
ROW_MAJOR, COLUMN_MAJOR, DOUBLES = 160, 192, 224


def double_at(offset, index):
    return DATA[offset + 8 * index:][:8]


class Pointers(Comparison):
    def check(self, code, data, offset, expected):
        """For shaders that the oracle itself gets wrong, or need not get right."""
        self.expect(code, [data], [replaced(data, offset, expected)])

    def test_select_and_phi_of_pointers(self):
        self.compare(module("""
            %is_one = OpIEqual %bool %index %1
            %component = OpAccessChain %to_double %data %1 %2 %0 %index
            %element = OpAccessChain %to_double %data %4 %0
            %chosen = OpSelect %to_double %is_one %component %element
            %value = OpLoad %double %chosen
            %first = OpAccessChain %to_Item %data %1 %0
            OpSelectionMerge %join None
            OpBranchConditional %is_one %other %join
            %other = OpLabel
            %third = OpPtrAccessChain %to_Item %first %3
            OpBranch %join
            %join = OpLabel
            %item = OpPhi %to_Item %first %entry %third %other
            %target = OpAccessChain %to_double %item %0 %2
            OpStore %target %value
            %next = OpPtrAccessChain %to_double %element %index
            OpCopyMemory %next %element Volatile
            %second = OpPtrAccessChain %to_dvec3 %first %index %0
            %fourth = OpAccessChain %to_dvec3 %item %0
            OpCopyMemory %second %fourth
            """), [DATA])

    def test_pointers_into_and_out_of_functions(self):
        self.compare(module("""
            %first = OpAccessChain %to_Item %data %1 %0
            %later = OpFunctionCall %to_Item %advance %first %index
            OpCopyMemory %first %later
            """, types="%Advance = OpTypeFunction %to_Item %to_Item %int", functions="""
            %advance = OpFunction %to_Item None %Advance
            %start = OpFunctionParameter %to_Item
            %steps = OpFunctionParameter %int
            %advance_entry = OpLabel
            %end = OpPtrAccessChain %to_Item %start %steps
            OpReturnValue %end
            OpFunctionEnd"""), [DATA])

    def test_one_function_takes_columns_of_both_orders(self):
        code = module("""
            %across = OpAccessChain %to_dmat2 %data %2
            %down = OpAccessChain %to_dmat2 %data %3
            %a = OpFunctionCall %double %corner %across %index
            %b = OpFunctionCall %double %corner %down %index
            %a_at = OpAccessChain %to_double %data %4 %0
            %b_at = OpAccessChain %to_double %data %4 %1
            OpStore %a_at %a
            OpStore %b_at %b
            """, types="""
            %Top = OpTypeFunction %double %to_dvec2
            %Corner = OpTypeFunction %double %to_dmat2 %int""", functions="""
            %top = OpFunction %double None %Top
            %column = OpFunctionParameter %to_dvec2
            %top_entry = OpLabel
            %whole = OpLoad %dvec2 %column
            %x = OpCompositeExtract %double %whole 0
            OpReturnValue %x
            OpFunctionEnd
            %corner = OpFunction %double None %Corner
            %matrix = OpFunctionParameter %to_dmat2
            %which = OpFunctionParameter %int
            %corner_entry = OpLabel
            %column_at = OpAccessChain %to_dvec2 %matrix %which
            %result = OpFunctionCall %double %top %column_at
            OpReturnValue %result
            OpFunctionEnd""")
        self.check(code, DATA, DOUBLES, double_at(ROW_MAJOR, 1) + double_at(COLUMN_MAJOR, 2))

    def test_the_address_of_a_column_of_a_row_major_matrix(self):
        code = module("""
            %far = OpConvertUToPtr %far_Data %base
            %column = OpAccessChain %far_dvec2 %far %2 %index
            %address = OpConvertPtrToU %ulong %column
            %words = OpBitcast %ivec2 %column
            %half = OpConvertPtrToU %uint %column
            %low = OpBitcast %int %half
            %high = OpCompositeExtract %int %words 1
            %mixed = OpCompositeConstruct %ivec2 %low %high
            %first = OpBitcast %double %address
            %second = OpBitcast %double %mixed
            %first_at = OpAccessChain %to_double %data %4 %0
            %second_at = OpAccessChain %to_double %data %4 %1
            OpStore %first_at %first
            OpStore %second_at %second
            """, addressing="PhysicalStorageBuffer64", header="""
            OpCapability Int64
            OpCapability PhysicalStorageBufferAddresses""", types=f"""
            %ivec2 = OpTypeVector %int 2
            %uint = OpTypeInt 32 0
            %ulong = OpTypeInt 64 0
            %base = OpConstant %ulong {1 << 40}
            %far_Data = OpTypePointer PhysicalStorageBuffer %Data
            %far_dvec2 = OpTypePointer PhysicalStorageBuffer %dvec2""")
        self.check(code, DATA, DOUBLES, 2 * ints(ROW_MAJOR + 8, 1 << 8))

    def test_copying_memory_between_matrix_orders(self):
        code = module("""
            %across = OpAccessChain %to_dmat2 %data %2
            %down = OpAccessChain %to_dmat2 %data %3
            OpCopyMemory %down %across""")
        self.check(code, DATA, COLUMN_MAJOR,
                   b"".join(double_at(ROW_MAJOR, index) for index in (0, 2, 1, 3)))

    def test_a_phi_of_structs_from_memory_and_from_constants(self):
        self.compare(module("""
            %from = OpAccessChain %to_Item %data %1 %3
            %loaded = OpLoad %Item %from
            OpBranch %header
            %header = OpLabel
            %i = OpPhi %int %0 %entry %next %header
            %item = OpPhi %Item %loaded %entry %changed %header
            %to = OpAccessChain %to_Item %data %1 %i
            OpStore %to %item
            %changed = OpCompositeInsert %Item %tenth %item 0 1
            %next = OpIAdd %int %i %1
            %more = OpSLessThanEqual %bool %next %index
            OpLoopMerge %done %header None
            OpBranchConditional %more %header %done
            %done = OpLabel
            """, types="%tenth = OpConstant %double 0.1"), [DATA])

    def test_lowering_adds_a_loop_to_a_loop_header(self):
        """The header is its own continue target, or branches two ways within its loop."""
        start = """
            %sum_at = OpAccessChain %to_double %data %4 %0
            %first = OpLoad %double %sum_at
            OpBranch %header
            %header = OpLabel
            %i = OpPhi %int %0 %entry %next LATCH
            %sum = OpPhi %double %first %entry %twice LATCH
            %same = OpGroupNonUniformFAdd %double %3 Reduce %sum
            %twice = OpFAdd %double %sum %same
            OpStore %sum_at %twice
            %next = OpIAdd %int %i %1
            %more = OpSLessThanEqual %bool %next %index
            OpLoopMerge %done LATCH None"""
        end = "OpBranchConditional %more %header %done\n%done = OpLabel"
        arms = """
            OpBranchConditional %more %left %right
            %left = OpLabel
            OpStore %index_at %index
            OpBranch %latch
            %right = OpLabel
            OpBranch %latch
            %latch = OpLabel
            """
        data = DATA[:DOUBLES] + doubles([3] * 6)
        for body in (f"{start}\n{end}".replace("LATCH", "%header"),
                     f"{start}{arms}{end}".replace("LATCH", "%latch")):
            code = module(body, header="OpCapability GroupNonUniformArithmetic")
            self.check(code, data, DOUBLES, doubles([12]))


if __name__ == "__main__":
    unittest.main()
