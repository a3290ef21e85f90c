"""Runs a function of glslang's output on symbols, which leaves straight-line scalar code.

Calls are inlined, variables and composites vanish, loops are unrolled, and both sides of an `if`,
`?:`, `&&` or `||` are computed and then selected from. Any other branch is an error.
Traits, which are specialization constants, stay symbols for the linker to decide.
"""

import struct
from pathlib import Path
from typing import Any, Collection, NamedTuple

from straight_line import Code, Step

Value = Any  # an index into a Code, a list of values, or None while undefined
Words = tuple[int, ...]
Block = list[tuple[str, Words]]

VECTORS = {("UINT", 2): "UVEC2", ("UINT", 4): "UVEC4", ("FLOAT", 2): "VEC2"}
NO_CONTRACTION = 42


class Pointer(NamedTuple):
    variable: int
    path: Words


class Function(NamedTuple):
    parameters: list[Words]
    blocks: dict[int, Block]


class Module:
    def __init__(self, path: Path, opcodes: dict[int, str], extended: dict[int, str]) -> None:
        self.opcodes, self.extended = opcodes, extended
        self.precise: set[int] = set()
        self.names: dict[int, str] = {}
        self.globals: dict[int, tuple[str, Words]] = {}
        self.functions: dict[int, Function] = {}
        data = path.read_bytes()
        words = struct.unpack(f"={len(data) // 4}I", data)
        at = 5
        while at < len(words):
            end = at + (words[at] >> 16)
            self.read(opcodes[words[at] & 0xFFFF], words[at + 1:end])
            at = end

    def read(self, op: str, words: Words) -> None:
        if op == "Name":
            text = struct.pack(f"<{len(words) - 1}I", *words[1:]).decode()
            self.names[words[0]] = text.rstrip("\0").split("(")[0]
        elif op.startswith("Type"):
            self.globals[words[0]] = (op, words[1:])
        elif op == "Decorate" and words[1] == NO_CONTRACTION:
            self.precise.add(words[0])
        elif op.startswith(("Constant", "SpecConstant")):
            self.globals[words[1]] = (op, (words[0], *words[2:]))
        elif op == "Function":
            self.function = self.functions[words[1]] = Function([], {})
        elif op == "FunctionParameter":
            self.function.parameters.append(words)
        elif op == "Label":
            self.block = self.function.blocks[words[0]] = []
        elif self.functions:
            self.block.append((op, words))

    def shape(self, type_id: int) -> Any:
        """A scalar type's name, or a list of shapes. A pointer has that of its target."""
        op, words = self.globals[type_id]
        if op == "TypePointer":
            return self.shape(words[1])
        if op == "TypeVector":
            return [self.shape(words[0])] * words[1]
        if op == "TypeArray":
            return [self.shape(words[0])] * self.globals[words[1]][1][1]
        if op == "TypeStruct":
            return [self.shape(member) for member in words]
        return {("TypeBool", ()): "BOOL", ("TypeInt", (32, 0)): "UINT", ("TypeInt", (32, 1)): "INT",
                ("TypeFloat", (32,)): "FLOAT", ("TypeFloat", (64,)): "DOUBLE"}[op, words]


def undefined(shape: Any) -> Value:
    return [undefined(part) for part in shape] if isinstance(shape, list) else None


def part_at(value: Value, path: Words) -> Value:
    return part_at(value[path[0]], path[1:]) if path else value


def replaced(value: Value, path: Words, part: Value) -> Value:
    if not path:
        return part
    return [replaced(old, path[1:], part) if i == path[0] else old for i, old in enumerate(value)]


class Machine:
    """The state that all calls share."""

    def __init__(self, module: Module, absent_traits: Collection[str]) -> None:
        self.module = module
        self.absent_traits = absent_traits
        self.code = Code()
        self.memory: list[Value] = []

    def allocate(self, value: Value) -> Pointer:
        self.memory.append(value)
        return Pointer(len(self.memory) - 1, ())

    def constant(self, constant_id: int) -> Value:
        op, words = self.module.globals[constant_id]
        if op.endswith("ConstantComposite"):
            return [self.constant(part) for part in words[1:]]
        if op == "SpecConstantOp":
            return self.compute(self.module.opcodes[words[1]], self.module.shape(words[0]),
                                [self.constant(operand) for operand in words[2:]])
        if op == "SpecConstantFalse" and self.module.names[constant_id] not in self.absent_traits:
            return self.code.intern(Step(op, "BOOL", (), constant_id))
        if len(words) == 3:
            return self.compute("PackDouble2x32", "DOUBLE",
                                [[self.code.constant("UINT", word) for word in words[1:]]])
        bits = words[1] if op == "Constant" else int(op == "ConstantTrue")
        return self.code.constant(self.module.shape(words[0]), bits)

    def select(self, condition: int, yes: Value, no: Value) -> Value:
        if yes is None or no is None or yes == no:
            return no if yes is None else yes
        if isinstance(yes, list):
            return [self.select(condition, *parts) for parts in zip(yes, no)]
        return self.code.add("Select", self.code.steps[yes].type, condition, yes, no)

    def compute(self, op: str, shape: Any, operands: list[Value], precise: bool = False) -> Value:
        if op in ("IAddCarry", "ISubBorrow", "UMulExtended"):
            return self.code.with_carry(op, *operands)
        if op == "PackDouble2x32":
            words = self.code.add("CompositeConstruct", "UVEC2", *operands[0])
            return self.code.add(op, shape, words)
        if op == "UnpackDouble2x32":
            return self.code.extract("UINT", self.code.add(op, "UVEC2", *operands), 2)
        if op in ("All", "Any"):
            return self.code.add("LogicalAnd" if op == "All" else "LogicalOr", shape, *operands[0])
        if isinstance(shape, list):
            op = "FMul" if op == "VectorTimesScalar" else op
            return [self.compute(op, part, [v[i] if isinstance(v, list) else v for v in operands],
                                 precise) for i, part in enumerate(shape)]
        if None in operands:
            raise ValueError("a variable is read before it is written")
        precise = op == "Fma" or (precise and op in ("FAdd", "FSub", "FMul", "FDiv"))
        return self.code.add(op, shape, *operands, is_precise=precise)


class Call:
    def __init__(self, machine: Machine, function: Function, arguments: list[Value]) -> None:
        self.machine = machine
        self.blocks = function.blocks
        self.values = {words[1]: value for words, value in zip(function.parameters, arguments)}
        self.result: Value = None
        self.run(next(iter(self.blocks)), 0)

    def get(self, value_id: int) -> Value:
        return self.values[value_id] if value_id in self.values else self.machine.constant(value_id)

    def run(self, label: int, stop: int, previous: int = 0) -> int:
        """Runs blocks until `stop`, or a return if that is 0. Gives the last one."""
        arrivals = [previous]
        condition = 0
        while label != stop:
            merge = 0
            for op, words in self.blocks[label]:
                if op == "SelectionMerge":
                    merge = words[0]
                elif op == "Phi":
                    by_block = dict(zip(words[3::2], words[2::2]))
                    ends = [self.get(by_block[block]) for block in arrivals]
                    self.values[words[1]] = self.machine.select(condition, ends[0], ends[-1])
                elif op in ("Return", "ReturnValue"):
                    if stop:
                        raise ValueError("a return depends on a condition, which takes a branch")
                    self.result = self.get(words[0]) if words else None
                    return label
                elif op == "Branch":
                    arrivals, label = [label], words[0]
                elif op == "BranchConditional":
                    condition = self.get(words[0])
                    arrivals, label = self.branch(condition, label, words[1], words[2], merge)
                elif op not in ("LoopMerge", "FunctionEnd"):
                    self.execute(op, words)
        return arrivals[0]

    def branch(self, condition: int, label: int, yes: int, no: int,
               merge: int) -> tuple[list[int], int]:
        """Gives the blocks that control comes from, and the one that it comes to."""
        machine = self.machine
        known = machine.code.known(condition)
        if known is not None:
            return [label], yes if known else no
        if not merge:
            raise ValueError("a loop has no constant count, which takes a branch")
        before = list(machine.memory)
        arrivals = [self.run(yes, merge, label)]
        after_yes, machine.memory = machine.memory, list(before)
        arrivals.append(self.run(no, merge, label))
        machine.memory = [machine.select(condition, after_yes[i], machine.memory[i])
                          for i in range(len(before))]
        return arrivals, merge

    def execute(self, op: str, words: Words) -> None:
        if op == "Store":
            variable, path = self.get(words[0])
            memory = self.machine.memory
            memory[variable] = replaced(memory[variable], path, self.get(words[1]))
        elif op == "FunctionCall":
            callee = self.machine.module.functions[words[2]]
            self.values[words[1]] = Call(self.machine, callee, [*map(self.get, words[3:])]).result
        elif op == "Switch":
            raise ValueError("a switch takes a branch")
        else:
            shape = self.machine.module.shape(words[0])
            self.values[words[1]] = self.evaluate(op, shape, words[2:],
                                                  words[1] in self.machine.module.precise)

    def evaluate(self, op: str, shape: Any, words: Words, precise: bool) -> Value:
        machine = self.machine
        if op == "Variable":
            return machine.allocate(undefined(shape))
        if op == "CompositeExtract":
            return part_at(self.get(words[0]), words[1:])
        if op == "VectorShuffle":
            return [(self.get(words[0]) + self.get(words[1]))[i] for i in words[2:]]
        if op == "ExtInst":
            op, words = machine.module.extended[words[1]], words[2:]
        operands = [self.get(word) for word in words]
        if op == "Load":
            return part_at(machine.memory[operands[0].variable], operands[0].path)
        if op == "AccessChain":
            path = tuple(machine.code.steps[index].literal for index in operands[1:])
            return Pointer(operands[0].variable, operands[0].path + path)
        if op == "CompositeConstruct":
            if len(operands) == len(shape):
                return operands
            return [part for v in operands for part in (v if isinstance(v, list) else [v])]
        return machine.compute(op, shape, operands, precise)


def flatten(module: Module, function: Function, absent_traits: Collection[str] = ()) -> list[Step]:
    """The parameters come first, and the result is the last step, or else the first parameter."""
    machine = Machine(module, absent_traits)
    code = machine.code
    shapes = [module.shape(words[0]) for words in function.parameters]
    kinds = [VECTORS[shape[0], len(shape)] if isinstance(shape, list) else shape
             for shape in shapes]
    inputs = [code.intern(Step("FunctionParameter", kind, (), i)) for i, kind in enumerate(kinds)]
    values = [code.extract(shape[0], value, len(shape)) if kind != shape else value
              for shape, kind, value in zip(shapes, kinds, inputs)]
    result = Call(machine, function, [*map(machine.allocate, values)]).result
    if isinstance(result, list):
        kind = VECTORS[code.steps[result[0]].type, len(result)]
        result = code.add("CompositeConstruct", kind, *result)
    return code.needed_for(result)
