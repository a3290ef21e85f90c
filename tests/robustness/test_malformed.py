"""Each kind of broken module gets an error that names the cause."""
import struct
import sys
import unittest
from pathlib import Path

from testbed import assemble, rewrite

sys.path.append(str(Path(__file__).parents[1] / "passes"))
from frame import compute  # noqa: E402

GOOD = assemble(compute("OpStore %out %N"))


def with_word(index, value, code=GOOD):
    return code[:4 * index] + struct.pack("I", value) + code[4 * index + 4:]


class Malformed(unittest.TestCase):
    def refused(self, module, cause):
        codes = [module]
        if isinstance(module, str):
            # A large ID bound takes the parser another way.
            codes = [assemble(module), with_word(3, 1 << 20, assemble(module))]
        for code in codes:
            with self.subTest(cause):
                self.assertRaisesRegex(AssertionError, f"status 1:\n.*({cause})", rewrite, code)

    def test_not_spirv(self):
        self.refused(b"", "empty")
        self.refused(b"#version 450\nvoid main() {}\n", "not SPIR-V")
        self.refused(with_word(1, 0x12345678), "version")

    def test_truncation(self):
        for size in (8, 20, 25, 32, len(GOOD) - 4):
            self.refused(GOOD[:size], "truncated")

    def test_word_counts(self):
        self.refused(with_word(5, 0x00000011), "word count of 0")
        self.refused(with_word(5, 0xFFFF0011), "word count of 65535")
        self.refused(compute("OpNop !0x0002003e %out"), "OpStore")
        self.refused(compute("OpNop !0x00060080 %uint %sum %x %x %x"), "OpIAdd")

    def test_undefined_ids(self):
        self.refused(compute("OpStore %out %nothing"), "not defined|undefined|never defined")
        self.refused(compute(notes='OpName %nothing "n"'), "not defined|undefined|never defined")
        self.refused(with_word(3, 5), "bound")
        self.refused(compute("%a = OpIAdd %x %x %x"), "type")

    def test_id_zero(self):
        self.refused(compute("OpNop !0x00050080 %uint !0 %u1 %u1"), "bound")
        self.refused(compute("OpNop !0x00050080 %uint %sum !0 %u1"), "undefined")
        self.refused(compute("OpStore %out %x  OpNop !0x00050080 !0 %sum %u1 %u1"), "undefined")

    def test_a_function_inside_a_function(self):
        inner = "%inner = OpFunction %void None %action  %start = OpLabel"
        self.refused(compute(inner), "inside a block")
        self.refused(compute("OpReturn " + inner), "outside a block")

    def test_an_operand_from_another_function(self):
        other = "%other = OpFunction %void None %action  %start = OpLabel  {}  OpFunctionEnd"
        self.refused(compute(functions=other.format("OpStore %out %u1  OpReturn")), "another")
        self.refused(compute(functions=other.format("OpBranch %entry")), "another")
        self.refused(compute("OpStore %out %late",
                             functions=other.format("%late = OpIAdd %uint %u1 %u1  OpReturn")),
                     "another")

    def test_duplicate_ids(self):
        self.refused(compute("OpNop !0x00050080 %uint %x %u1 %u1"), "twice|again|already")

    def test_cyclic_ids(self):
        before = "before|cycle|itself|later"
        self.refused(compute("%a = OpIAdd %uint %a %x  OpStore %out %a"), before)
        self.refused(compute(declare="%A = OpTypeStruct %B  %B = OpTypeStruct %A"), before)
        self.refused(compute(declare="%a = OpSpecConstantOp %uint IAdd %a %u1"), before)

    def test_unterminated_string(self):
        self.refused(compute(notes="!0x00030005 %main !0x61616161"), "string")

    def test_control_flow(self):
        for body in ["OpBranch %x  %next = OpLabel", "%next = OpLabel", "OpReturn",
                     "OpBranch %a  %a = OpLabel  OpBranch %a  %b = OpLabel",
                     "OpSelectionMerge %x None  OpBranchConditional %T %a %a  %a = OpLabel",
                     "OpBranch %entry  %a = OpLabel"]:
            self.refused(compute(body), "control flow|block")
        self.refused(compute("%call = OpFunctionCall %void %x"), "function")


class FuzzerFindings(unittest.TestCase):
    """Invalid modules that the parser lets through. Either outcome will do, but not a crash."""

    def survives(self, text, *options):
        try:
            self.assertTrue(rewrite(assemble(text), *options))
        except AssertionError as error:
            self.assertRegex(str(error), r"status 1:\nvkrefit: .*\n$")

    def test_a_composite_of_no_parts(self):
        self.survives(compute("%none = OpCompositeConstruct %uvec2  OpStore %out %none"))
        self.survives(compute("%none = OpVectorShuffle %uvec2 %ids %ids  OpStore %out %none"))

    def test_a_divisor_that_is_zero_only_at_the_width_of_the_dividend(self):
        for op in "SDiv", "SRem", "SMod", "UDiv", "UMod":
            self.survives(compute(f"%q = Op{op} %uint %u7 %wide  OpStore %out %q",
                                  head="OpCapability Int64", declare="""
                %ulong = OpTypeInt 64 0  %wide = OpConstant %ulong 0x100000000"""))


if __name__ == "__main__":
    unittest.main()
