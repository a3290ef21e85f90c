"""Straight-line scalar code, simplified as it is built."""

import operator
from typing import Callable, NamedTuple, Optional

WORD = 0xFFFFFFFF
SHIFTS = ("ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic")
COMMUTATIVE = ("IAdd", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "UMin", "UMax", "SMin",
               "SMax", "IEqual", "INotEqual", "LogicalAnd", "LogicalOr", "IAddCarry",
               "UMulExtended", "FAdd", "FMul")


def signed(word: int) -> int:
    return word - (word >> 31 << 32)


FOLDS: dict[str, Callable[..., int]] = {
    "IAdd": operator.add, "ISub": operator.sub, "IMul": operator.mul, "SNegate": operator.neg,
    "BitwiseAnd": operator.and_, "BitwiseOr": operator.or_, "BitwiseXor": operator.xor,
    "Not": operator.invert, "ShiftLeftLogical": operator.lshift,
    "ShiftRightLogical": operator.rshift, "UMin": min, "UMax": max, "Bitcast": int,
    "IEqual": operator.eq, "INotEqual": operator.ne, "LogicalNot": operator.not_,
    "ULessThan": operator.lt, "UGreaterThanEqual": operator.ge,
    "SLessThan": lambda a, b: signed(a) < signed(b),
}
# The constant second operand that gives the first, and the one that gives itself.
NEUTRAL = {"IAdd": 0, "ISub": 0, "IMul": 1, "BitwiseOr": 0, "BitwiseXor": 0, "BitwiseAnd": WORD,
           "LogicalAnd": 1, "LogicalOr": 0, **dict.fromkeys(SHIFTS, 0)}
ABSORBING = {"IMul": 0, "BitwiseAnd": 0, "UMin": 0, "LogicalAnd": 0, "LogicalOr": 1}


class Step(NamedTuple):
    """`op` is an opcode without "Op", or a GLSL.std.450 name. Operands are earlier steps."""
    op: str
    type: str
    operands: tuple[int, ...] = ()
    literal: int = 0  # a constant's bits, an extract's index, a parameter's position, a trait's ID
    is_precise: bool = False


class Code:
    """A list of distinct steps. A value is an index into it."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.indices: dict[Step, int] = {}

    def intern(self, step: Step) -> int:
        if step not in self.indices:
            self.indices[step] = len(self.steps)
            self.steps.append(step)
        return self.indices[step]

    def constant(self, kind: str, bits: int) -> int:
        return self.intern(Step("Constant", kind, (), bits & WORD))

    def known(self, value: int) -> Optional[int]:
        step = self.steps[value]
        return step.literal if step.op == "Constant" else None

    def limit(self, value: int) -> int:
        """A bound on the value, taken as unsigned."""
        step = self.steps[value]
        if step.op == "Constant":
            return step.literal
        if step.op in ("BitwiseAnd", "UMin"):
            return min(map(self.limit, step.operands))
        if step.op == "Select":
            return max(map(self.limit, step.operands[1:]))
        if step.op in ("BitwiseOr", "BitwiseXor"):
            return (1 << max(map(self.limit, step.operands)).bit_length()) - 1
        return WORD

    def add(self, op: str, kind: str, *operands: int, is_precise: bool = False) -> int:
        if op in COMMUTATIVE:
            operands = tuple(sorted(operands, key=lambda v: (self.known(v) is not None, v)))
        if op in SHIFTS and self.limit(operands[1]) > 31:
            raise ValueError("a shift count is not provably below 32")
        known = [self.known(value) for value in operands]
        if op in FOLDS and None not in known:
            return self.constant(kind, FOLDS[op](*known))
        if op == "FAdd" and self.steps[operands[1]].op == "FNegate":
            op, operands = "FSub", (operands[0], *self.steps[operands[1]].operands)
        simpler = self.simplify(op, kind, operands)
        return self.intern(Step(op, kind, operands, 0, is_precise)) if simpler is None else simpler

    def simplify(self, op: str, kind: str, operands: tuple[int, ...]) -> Optional[int]:
        first = self.steps[operands[0]]
        if op == "Select":
            return self.simplify_select(kind, *operands)
        if op == first.op and op in ("Bitcast", "LogicalNot", "FNegate"):
            inner = first.operands[0]
            return inner if self.steps[inner].type == kind else self.add(op, kind, inner)
        constant = self.known(operands[-1])
        if len(operands) == 2 and constant is not None and first.type in (kind, "UINT"):
            return self.simplify_with_constant(op, kind, operands[0], constant)
        return None

    def simplify_with_constant(self, op: str, kind: str, value: int, bits: int) -> Optional[int]:
        step = self.steps[value]
        if NEUTRAL.get(op) == bits:
            return value
        if ABSORBING.get(op) == bits:
            return self.constant(kind, bits)
        if op == "ISub":
            return self.add("IAdd", kind, value, self.constant(kind, -bits))
        if op == "BitwiseAnd" and bits & (bits + 1) == 0 and self.limit(value) <= bits:
            return value
        if op == "ULessThan" and self.limit(value) < bits:
            return self.constant(kind, 1)
        earlier = self.known(step.operands[1]) if step.op == op and step.operands[1:] else None
        if earlier is None:
            return None
        if op in SHIFTS[:2]:
            if earlier + bits > 31:
                return self.constant(kind, 0)
            return self.add(op, kind, step.operands[0], self.constant("UINT", earlier + bits))
        if op in ("BitwiseAnd", "BitwiseXor", "IAdd"):
            merged = self.constant(kind, FOLDS[op](earlier, bits))
            return self.add(op, kind, step.operands[0], merged)
        return None

    def simplify_select(self, kind: str, condition: int, yes: int, no: int) -> Optional[int]:
        if self.known(condition) is not None or yes == no:
            return yes if self.known(condition) else no
        if self.steps[condition].op == "LogicalNot":
            return self.add("Select", kind, self.steps[condition].operands[0], no, yes)
        if self.steps[yes].op == "Select" and self.steps[yes].operands[0] == condition:
            return self.add("Select", kind, condition, self.steps[yes].operands[1], no)
        # What && and || come to.
        if no == condition:
            return self.add("LogicalAnd", kind, condition, yes)
        if yes == condition:
            return self.add("LogicalOr", kind, condition, no)
        return None

    def extract(self, kind: str, composite: int, count: int) -> list[int]:
        return [self.intern(Step("CompositeExtract", kind, (composite,), i)) for i in range(count)]

    def with_carry(self, op: str, a: int, b: int) -> list[int]:
        """The two words of IAddCarry, ISubBorrow or UMulExtended."""
        if op in COMMUTATIVE and self.known(a) == 0:
            a, b = b, a
        if self.known(b) == 0:
            return [b if op == "UMulExtended" else a, b]
        return self.extract("UINT", self.add(op, "UINT_PAIR", a, b), 2)

    def needed_for(self, result: int) -> list[Step]:
        """The parameters and the steps that lead to `result`, renumbered."""
        live = {result} | {i for i, step in enumerate(self.steps) if step.op == "FunctionParameter"}
        for index in range(result, -1, -1):
            if index in live:
                live.update(self.steps[index].operands)
        order = {old: new for new, old in enumerate(sorted(live))}
        return [self.steps[old]._replace(operands=tuple(order[v] for v in self.steps[old].operands))
                for old in order]
