"""Gives each integer the type that the instruction reading it implies.

SPIR-V lets a signed instruction take unsigned types, but some drivers fold constants by the type.
"""

from straight_line import Code, Step

INTEGERS = ("INT", "UINT")
COMPARISONS = ("LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual")
IMPLIED = {
    **dict.fromkeys(("ConvertSToF", "ConvertFToS", "ShiftRightArithmetic", "SNegate", "SAbs",
                     "SMin", "SMax", "SClamp", "BitFieldSExtract", "FindSMsb",
                     *("S" + name for name in COMPARISONS)), "INT"),
    **dict.fromkeys(("ConvertUToF", "ConvertFToU", "ShiftRightLogical", "UMin", "UMax", "UClamp",
                     "BitFieldUExtract", "FindUMsb", "IAddCarry", "ISubBorrow", "UMulExtended",
                     *("U" + name for name in COMPARISONS)), "UINT"),
}
# How many operands are values; the others count bits, and may have either type.
VALUE_COUNT = {"ShiftLeftLogical": 1, "ShiftRightLogical": 1, "ShiftRightArithmetic": 1,
               "BitFieldSExtract": 1, "BitFieldUExtract": 1, "BitFieldInsert": 2, "Bitcast": 0}


def integer_kind(step: Step, operand_kinds: list[str]) -> str:
    """The type of all the integers that a step reads and gives."""
    kinds = [kind for kind in (step.type, *operand_kinds) if kind in INTEGERS]
    return IMPLIED.get(step.op, kinds[0] if kinds else "UINT")


def with_agreeing_types(steps: list[Step]) -> list[Step]:
    code = Code()
    values: list[int] = []

    def cast(value: int, kind: str) -> int:
        differs = code.steps[value].type in INTEGERS and code.steps[value].type != kind
        return code.add("Bitcast", kind, value) if differs else value

    for step in steps:
        operands = [values[i] for i in step.operands]
        kind = integer_kind(step, [code.steps[value].type for value in operands])
        count = VALUE_COUNT.get(step.op, len(operands))
        operands[:count] = [cast(value, kind) for value in operands[:count]]
        result = kind if step.type in INTEGERS else step.type
        value = code.intern(step._replace(type=result, operands=tuple(operands)))
        values.append(cast(value, step.type))
    return code.needed_for(values[-1])
