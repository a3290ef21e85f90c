"""Names and lines, --strip, and --canonicalize."""
import random
import re
import sys
import unittest
from pathlib import Path

from frame import PassTest, compute
from testbed import CURRENT_TOOLCHAIN, assemble, compile_glsl, disassemble, rewrite, validate

sys.path.append(str(Path(__file__).parents[1] / "programs"))

from generator import generate  # noqa: E402

PROGRAM = generate(1, types="none", size=6).glsl
LINES = compute("""OpLine %file 10 0  %a = OpIAdd %uint %x %u1
    OpLine %file 11 0  %unused = OpIAdd %uint %x %u9  %b = OpIMul %uint %a %u3
    OpSelectionMerge %merge None  OpBranchConditional %T %then %else
    %then = OpLabel  %c = OpISub %uint %b %u2  OpLine %file 13 0  %d = OpNot %uint %c
    OpBranch %merge
    %else = OpLabel  OpLine %file 15 0  OpStore %in %u9  OpBranch %merge
    %merge = OpLabel  %e = OpPhi %uint %d %then %b %else  OpStore %out %e""", notes="""
    %file = OpString "a.comp"  OpSource GLSL 450 %file "text"  OpSourceExtension "GL_x"
    OpName %b "product"  OpName %unused "unused"  OpModuleProcessed "flag" """)

PRINTF = compute("""%call = OpExtInst %void %printf 1 %format %x
    %note = OpExtInst %void %other 5 %x""", notes='%format = OpString "x is %u"', head="""
    OpExtension "SPV_KHR_non_semantic_info"  %other = OpExtInstImport "NonSemantic.Other"
    %printf = OpExtInstImport "NonSemantic.DebugPrintf" """)


def lines_by_opcode(text):
    line, found = None, {}
    for match in re.finditer(r"(Op\w+)(?: %\w+ (\d+))?", text):
        if match[1] in ("OpLine", "OpNoLine", "OpLabel"):
            line = match[2] and int(match[2])
        found[match[1]] = line
    return found


def renumbered(code, seed):
    text = disassemble(code, ["--raw-id"])
    numbers = sorted(set(re.findall(r"%\d+", text)))
    others = dict(zip(numbers, random.Random(seed).sample(range(1, 99999), len(numbers))))
    return assemble(re.sub(r"%\d+", lambda old: f"%{others[old[0]]}", text),
                    flags=["--preserve-numeric-ids"])


class Debug(PassTest):
    def test_instructions_keep_their_names_and_lines(self):
        text = self.check(LINES, has=["%product = OpIMul", "a.comp", '"text"'], lacks=["unused"])
        lines = lines_by_opcode(text)
        self.assertEqual([lines[op] for op in ("OpIAdd", "OpIMul", "OpISub", "OpNot", "OpStore")],
                         [10, 11, None, 13, None], text)

    def test_strip_removes_all_of_it(self):
        self.check(LINES, "--strip", lacks=["Line|OpName|OpString|OpSource|OpModuleProcessed"],
                   gives={1: 0xFFFFFFFB})

    def test_strip_keeps_printf(self):
        self.check(PRINTF, "--strip --canonicalize", lacks=["NonSemantic.Other"],
                   has=[r'(?s)(%\w+) = OpExtInstImport "NonSemantic.DebugPrintf".*'
                        r'(%\w+) = OpString "x is %u".*OpExtInst %void \1 \w+ \2 %'])

    def test_what_names_a_function_stays_behind_it(self):
        trailing = compute("""%wide = OpConvertUToF %double %x  %back = OpConvertFToU %uint %wide
            OpStore %out %back""", declare="%double = OpTypeFloat 64", head="""
            OpCapability Float64  OpExtension "SPV_KHR_non_semantic_info"
            %other = OpExtInstImport "NonSemantic.Other" """, functions="""
            %about = OpExtInst %void %other 1 %main %double
            %more = OpExtInst %void %other 2 %about""")
        for options in "", "--fp64 exact", "--fp64 fast --no-optimize --canonicalize":
            self.check(trailing, options, has=[r"OpFunctionEnd\n(.* = OpExtInst .*\n){2}\Z"])
        self.check(trailing, "--strip", lacks=["OpExtInst"], gives={5: 5})

    def test_a_function_that_uses_a_remark_between_functions_can_be_lowered(self):
        shader = compute("%r = OpFunctionCall %uint %later %x  OpStore %out %r", head="""
            OpCapability Float64  OpExtension "SPV_KHR_non_semantic_info"
            %other = OpExtInstImport "NonSemantic.Other" """, declare="""
            %double = OpTypeFloat 64  %unary = OpTypeFunction %uint %uint""", functions="""
            %about = OpExtInst %void %other 1 %main
            %later = OpFunction %uint None %unary  %n = OpFunctionParameter %uint  %start = OpLabel
            %more = OpExtInst %void %other 2 %about  %most = OpExtInst %void %other 3 %more
            %own = OpExtInst %void %other 4 %n  %caller = OpExtInst %void %other 5 %main
            %wide = OpConvertUToF %double %n  %sum = OpFAdd %double %wide %wide
            %back = OpConvertFToU %uint %sum  OpReturnValue %back  OpFunctionEnd""")
        remarks = [r"OpExtInst %void %\w+ 4 %", r"OpExtInst %void %\w+ 1 %.*\n\Z"]
        self.check(shader, has=remarks, lacks=[r"OpExtInst %void %\w+ [235] "], gives={5: 10})
        for options in "--fp64 exact", "--fp64 fast --no-optimize":
            self.check(shader, options, has=remarks, lacks=["Float64"], gives={5: 10})

    @unittest.skipUnless(CURRENT_TOOLCHAIN, "older compilers make invalid debug information")
    def test_source_level_debug_information(self):
        code = compile_glsl(PROGRAM, flags=["-gVS"])
        self.check(code, has=["DebugFunctionDefinition", "DebugLine", "DebugDeclare|DebugValue"])
        self.check(code, "--strip", lacks=["NonSemantic", "non_semantic", "OpString"])


class Canonicalize(unittest.TestCase):
    def test_numbering_makes_no_difference(self):
        for code in (compile_glsl(PROGRAM), assemble(LINES)):
            for options in (["--canonicalize"], ["--canonicalize", "--strip", "--keep-specs"]):
                first, second = (rewrite(renumbered(code, seed), *options) for seed in (1, 2))
                validate(first)
                self.assertEqual(first, second)

    def test_a_declaration_has_the_same_number_in_other_modules(self):
        def number_of_seven(body):
            text = disassemble(rewrite(assemble(compute(body)), "--canonicalize"), ["--raw-id"])
            return re.search(r"%(\d+) = OpConstant %\d+ 7$", text, re.M)[1]

        self.assertEqual(number_of_seven("OpStore %out %u7"), number_of_seven(
            "%a = OpIMul %uint %x %u5  %b = OpIAdd %uint %a %u7  OpStore %out %b"))


if __name__ == "__main__":
    unittest.main()
