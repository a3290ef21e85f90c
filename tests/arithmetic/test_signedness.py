"""In lowered code, the types of integers agree with the instructions that read them.

SPIR-V does not ask for that, but some drivers fold constants by their type, not by the opcode.
"""
import os
import re
import struct
import unittest
from pathlib import Path

import testbed

COMPARISON = "(Less|Greater)Than(Equal)?"
SIGNED = re.compile("ConvertSToF|ConvertFToS|ShiftRightArithmetic|BitFieldSExtract|FindSMsb|"
                    f"S(Convert|Negate|Abs|Min|Max|Clamp|Div|Rem|Mod|{COMPARISON})")
UNSIGNED = re.compile("ConvertUToF|ConvertFToU|ShiftRightLogical|BitFieldUExtract|FindUMsb|"
                      f"U(Convert|Min|Max|Clamp|Div|Mod|MulExtended|{COMPARISON})")
EITHER = re.compile("IAdd|ISub|IMul|Bitwise.*|Not|IEqual|INotEqual|ShiftLeftLogical")

FAMILY_COUNT, MODES = 12, 9  # see shared.h
SMALL_INTEGERS = """#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(binding = 0) buffer Data { double x; int64_t wide; int16_t small; int word; };
    void main() { x += double(small); small = int16_t(x); wide += int64_t(word); }"""


def disagreements(code):
    """The 32-bit instructions with an operand or a result of the wrong signedness."""
    signedness, found = {}, []
    for line in testbed.disassemble(code, ["--raw-id"]).splitlines():
        if not (match := re.fullmatch(r"(%\d+) = Op(\w+) (.+)", line)):
            continue
        result, op, words = match[1], match[2], match[3].split()
        if op == "TypeInt" and words[0] == "32":
            signedness[result] = words[1] == "1"
        elif words[0] in signedness and op not in ("TypeArray", "TypeStruct"):
            signedness[result] = signedness[words[0]]
        if op == "ExtInst":
            op, words = words[2], words[:1] + words[3:]
        if op.startswith(("Shift", "BitField")):
            words = words[:2]
        seen = {signedness[word] for word in words if word in signedness}
        if (SIGNED.fullmatch(op) and False in seen or UNSIGNED.fullmatch(op) and True in seen
                or EITHER.fullmatch(op) and len(seen) > 1):
            found.append(line)
    return found


class Signedness(unittest.TestCase):
    def test_a_signed_instruction_on_an_unsigned_type_is_noticed(self):
        text = testbed.disassemble(testbed.compile_glsl("""#version 450
            layout(binding = 0) buffer Data { uint u; float f; };
            void main() { f = float(u); }"""))
        self.assertEqual(disagreements(testbed.assemble(text)), [])
        self.assertEqual(len(disagreements(testbed.assemble(text.replace("UToF", "SToF")))), 1)

    def test_every_operation_agrees(self):
        operations = Path(os.environ["TEST_BINARY_DIR"], "operations.comp.spv").read_bytes()
        # The code of that one family is the application's, and disagrees.
        modules = [testbed.rewrite(operations, "--spec", f"0={family}")
                   for family in range(FAMILY_COUNT) if family != MODES]
        for code in (*modules, testbed.compile_glsl(SMALL_INTEGERS)):
            self.assertEqual(disagreements(code), [])
            for precision in ("exact", "fast", "f32"):
                for target in ((), ("--avoid-shifts",)):
                    lowered = testbed.rewrite(code, "--fp64", precision, "--int64", "exact",
                                              *target)
                    self.assertEqual(disagreements(lowered), [], (precision, target))

    def test_constants_that_only_the_driver_sees_give_the_right_difference(self):
        code = testbed.compile_glsl("""#version 450
            layout(constant_id = 0) const uint LOW = 0x9999999au;
            layout(binding = 0) buffer Data { double x; };
            void main() { x = 100.0lf - packDouble2x32(uvec2(LOW, 0x3fb99999)); }""")
        code = testbed.rewrite(code, "--keep-specs", "--fp64", "exact", "--avoid-shifts")
        with testbed.Device(native=True) as device:
            self.assertEqual(device.run(code, [bytes(8)]), [struct.pack("d", 100 - 0.1)])


if __name__ == "__main__":
    unittest.main()
