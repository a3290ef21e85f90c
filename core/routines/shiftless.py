"""Rewrites a routine for a driver that shifts one lane at a time and compares only signed words.

A left shift becomes a product. A right shift becomes a product of floats, in pieces of at most 24
bits: every step is then exact, whatever the rounding mode.
"""

import struct

from straight_line import SHIFTS, WORD, Code, Step

TOP_BIT = 1 << 31
FLOAT_BITS = 24
FLOAT_UNIT = 1 << 23
# Such a driver has neither of these, and the analysis of bits does better without their code.
ABSENT_TRAITS = ("WIDE_PRODUCTS", "NARROW_WORDS")
SIGNED = {"UMin": "SMin", "UMax": "SMax", "ULessThan": "SLessThan", "UGreaterThan": "SGreaterThan",
          "ULessThanEqual": "SLessThanEqual", "UGreaterThanEqual": "SGreaterThanEqual"}


def float_bits(value: float) -> int:
    return int.from_bytes(struct.pack("<f", value), "little")


def lowest_bit(mask: int) -> int:
    return mask & -mask


def up_to(limit: int) -> int:
    """The bits that a word can have if it is at most `limit`."""
    return (1 << limit.bit_length()) - 1 & WORD


def possible_bits(steps: list[Step]) -> list[int]:
    """For each step, the bits that may be set."""
    masks: list[int] = []
    for step in steps:
        masks.append(bits_of(step, [steps[i] for i in step.operands],
                             [masks[i] for i in step.operands]))
    return masks


def bits_of(step: Step, operands: list[Step], masks: list[int]) -> int:
    if step.op == "Constant":
        return step.literal
    if step.op == "CompositeExtract" and step.literal == 1:
        if operands[0].op == "UMulExtended":
            return masks[0]
        return 1 if operands[0].op in ("IAddCarry", "ISubBorrow") else WORD
    if step.op in SHIFTS[:2] and operands[1].op == "Constant":
        return masks[0] << masks[1] & WORD if step.op == SHIFTS[0] else masks[0] >> masks[1]
    rules = {
        "Bitcast": lambda: masks[0],
        "BitwiseAnd": lambda: masks[0] & masks[1],
        "Select": lambda: masks[1] | masks[2],
        "IAdd": lambda: up_to(masks[0] + masks[1]),
        "UMin": lambda: up_to(min(masks)) & (masks[0] | masks[1]),
        "UMulExtended": lambda: up_to(masks[0] * masks[1] >> 32),  # of its high word
        "ShiftRightLogical": lambda: up_to(masks[0]),
        **dict.fromkeys(("BitwiseOr", "BitwiseXor", "UMax", "SMin", "SMax"),
                        lambda: masks[0] | masks[1]),
    }
    return rules[step.op]() if step.op in rules else WORD


class Rewriter:
    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps
        self.masks = possible_bits(steps)
        self.code = Code()
        self.values: list[int] = []
        for step in steps:
            self.values.append(self.rewrite(step))

    def rewrite(self, step: Step) -> int:
        operands = tuple(self.values[i] for i in step.operands)
        if step.op == "ShiftLeftLogical":
            return self.shift_left(step.type, *step.operands)
        if step.op == "ShiftRightLogical":
            return self.shift_right(step.type, *step.operands)
        if step.op == "ShiftRightArithmetic" and self.code.known(operands[1]) == 31:
            return self.scaled(step.type, self.masked(operands[0], TOP_BIT), self.real(2.0 ** -31))
        if step.op in SIGNED and all(self.masks[i] < TOP_BIT for i in step.operands):
            step = step._replace(op=SIGNED[step.op])
        return self.code.intern(step._replace(operands=operands))

    def word(self, bits: int) -> int:
        return self.code.constant("UINT", bits)

    def real(self, value: float) -> int:
        return self.code.constant("FLOAT", float_bits(value))

    def masked(self, value: int, mask: int) -> int:
        return self.code.add("BitwiseAnd", "UINT", value, self.word(mask))

    def scaled(self, kind: str, value: int, factor: int, widen: str = "ConvertSToF",
               narrow: str = "ConvertFToS") -> int:
        product = self.code.add("FMul", "FLOAT", self.code.add(widen, "FLOAT", value), factor)
        return self.code.add(narrow, kind, product)

    def power_of_two(self, start: float, exponent: int, direction: str) -> int:
        """The float `start`, with its exponent raised or lowered."""
        change = self.code.add("IMul", "UINT", self.values[exponent], self.word(FLOAT_UNIT))
        return self.code.add("Bitcast", "FLOAT",
                             self.code.add(direction, "UINT", self.word(float_bits(start)), change))

    def shift_left(self, kind: str, value: int, count: int) -> int:
        if self.steps[count].op == "Constant":
            factor = self.word(1 << self.steps[count].literal)
        else:
            # An int holds -2^31, but not 2^31.
            negative = self.code.add("ConvertFToS", "UINT", self.power_of_two(-1, count, "IAdd"))
            factor = self.code.add("SNegate", "UINT", negative)
        return self.code.add("IMul", kind, self.values[value], factor)

    def shift_right(self, kind: str, value: int, count: int) -> int:
        if self.steps[count].op == "Constant":
            least = self.steps[count].literal
            return self.quotient(kind, value, least, self.real(2.0 ** -least))
        least, inner = 0, self.steps[value]
        if inner.op == "ShiftRightLogical" and self.steps[inner.operands[1]].op == "Constant":
            value, least = inner.operands[0], self.steps[inner.operands[1]].literal
        return self.quotient(kind, value, least, self.power_of_two(2.0 ** -least, count, "ISub"))

    def quotient(self, kind: str, value: int, least: int, factor: int) -> int:
        """The whole part of value * factor, where the factor is 2^-least or a lower power."""
        bits = self.masks[value]
        word = self.values[value]
        if bits < lowest_bit(bits) << FLOAT_BITS and bits < TOP_BIT:
            return self.scaled(kind, word, factor)
        low = max(bits.bit_length() - FLOAT_BITS, least)
        top = self.masked(word, WORD << low)
        if bits < TOP_BIT:
            result = self.scaled(kind, top, factor)
        elif self.code.known(factor) is not None:
            # Signed conversions are cheaper, and a mask takes the copies of the sign off again.
            result = self.code.add("BitwiseAnd", kind, self.scaled(kind, top, factor),
                                   self.word(WORD >> least))
        else:
            result = self.scaled(kind, top, factor, "ConvertUToF",
                                 "ConvertFToS" if least else "ConvertFToU")
        if low == least:
            return result
        rest = self.scaled(kind, self.masked(word, (1 << low) - 1), factor)
        return self.code.add("BitwiseOr", kind, result, rest)


def without_shifts(steps: list[Step]) -> list[Step]:
    rewriter = Rewriter(steps)
    return rewriter.code.needed_for(rewriter.values[-1])
