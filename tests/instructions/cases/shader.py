"""Writes a compute shader, and works out alongside what each invocation computes.

Invocation i reads row i of the input buffer and writes row i of the output buffer."""
import contextlib
import random
from dataclasses import dataclass

from .check import Check
from .module import Module
from .operands import LANES, anything
from .oracle import to_bytes
from .shapes import BOOL, U32, Type, pointer

ROW_ALIGNMENT = 32


@dataclass
class Value:
    id: str
    type: Type
    lanes: list  # its value in each invocation
    label: str = ""


class Row:
    """The members of one invocation's struct."""

    def __init__(self):
        self.members = []
        self.end = 0

    def add(self, type_):
        offset = self.end + -self.end % type_.alignment
        self.members.append((type_, offset))
        self.end = offset + type_.size
        return len(self.members) - 1, offset

    @property
    def stride(self):
        return self.end + -self.end % ROW_ALIGNMENT


def componentwise(function):
    """Lifts a function of scalars to composites. A scalar beside a composite is used throughout."""
    def lifted(*operands):
        count = max(len(x) if isinstance(x, list) else 0 for x in operands)
        if not count:
            return None if None in operands else function(*operands)
        return [lifted(*(x[i] if isinstance(x, list) else x for x in operands))
                for i in range(count)]
    return lifted


@dataclass(frozen=True)
class Constants:
    """Makes constants of some operands. They keep their place and value in the input buffer too."""
    pattern: tuple  # whether each operand is one, over and over
    lane: int  # whose kind of number they are; see operands.py
    specialized: bool

    @contextlib.contextmanager
    def in_new_shaders(self):
        Shader.constants = self
        try:
            yield
        finally:
            Shader.constants = None


class Shader(Module):
    constants = None

    def __init__(self, name, version="1.3"):
        super().__init__(version)
        self.name = name
        self.constants = Shader.constants
        self.rng = random.Random(f"{name} {self.constants}" if self.constants else name)
        self.rows = {"input": Row(), "output": Row()}
        self.inputs = []
        self.checks = []
        self.specialization = {}
        self.spec_ids = 0
        self.active = [True] * LANES
        self.glsl = None  # a source file and glslang's options, to use in place of the assembly

    def value(self, instruction, type_, operands, lanes):
        """Emits an instruction whose result in each invocation the caller gives."""
        words = " ".join(x.id if isinstance(x, Value) else str(x) for x in operands)
        opcode = instruction
        if not instruction.startswith("Op"):
            opcode, words = "OpExtInst", f"%glsl {instruction} {words}"
        result = self.fresh()
        self.emit(f"{result} = {opcode} {self.type(type_)} {words}")
        types = " ".join(x.type.name if isinstance(x, Value) else str(x) for x in operands)
        return Value(result, type_, lanes, f"{instruction} {type_.name} of {types}")

    def op(self, instruction, type_, operands, function):
        """Emits a core or GLSL.std.450 instruction. `function` takes the operands' values."""
        values = [x.lanes for x in operands if isinstance(x, Value)]
        lanes = [function(*(x[lane] for x in values)) for lane in range(LANES)]
        return self.value(instruction, type_, operands, lanes)

    def test(self, instruction, type_, operands, function, any_order=False):
        return self.check(self.op(instruction, type_, operands, function), any_order)

    def test_each(self, instruction, type_, operands, function):
        return self.test(instruction, type_, operands, componentwise(function))

    def constant(self, type_, value):
        return Value(self.declare_constant(type_, value), type_, [value] * LANES, "a constant")

    def specialized(self, type_, value):
        """A specialization constant that the pipeline gives this value."""
        name = self.fresh()
        if type_.parts:
            parts = " ".join(self.specialized(*part).id for part in zip(type_.parts, value))
            self.declare(name, f"OpSpecConstantComposite {self.type(type_)} {parts}")
        else:
            self.spec_ids += 1
            self.declare(name, f"OpSpecConstant {self.type(type_)} 3")
            self.decorations.append(f"OpDecorate {name} SpecId {self.spec_ids}")
            self.specialization[self.spec_ids] = to_bytes(value, type_)
        return Value(name, type_, [value] * LANES, "a specialization constant")

    def uint(self, value):
        return self.constant(U32, value)

    def draw(self, type_, draw=anything, lane=LANES // 2):
        return type_.build(lambda scalar: draw(self.rng, scalar, lane))

    def operand(self, type_, draw=anything):
        """A value that no optimizer can know."""
        if type_.scalar == BOOL:
            bits = self.operand(type_.of(U32), lambda rng, _, lane: draw(rng, BOOL, lane))
            zero = self.constant(bits.type, bits.type.build(lambda _: 0))
            return self.value("OpINotEqual", type_, [bits, zero], bits.lanes)
        if type_.kind in ("array", "struct"):
            parts = [self.operand(part, draw) for part in type_.parts]
            return self.op("OpCompositeConstruct", type_, parts, lambda *values: list(values))
        is_constant = self.constants and self.constants.pattern[
            len(self.inputs) % len(self.constants.pattern)]
        member = self.input(type_, draw)
        if not is_constant:
            return self.load(member)
        value = member.lanes[self.constants.lane]
        member.lanes[:] = [value] * LANES
        return (self.specialized if self.constants.specialized else self.constant)(type_, value)

    def operands(self, type_, count, draw=anything):
        return [self.operand(type_, draw) for _ in range(count)]

    def input(self, type_, draw=anything):
        """A pointer to a new member of the input row. A pointer's lanes are its pointee's."""
        member, offset = self._member("input", type_)
        member.lanes = [self.draw(type_, draw, lane) for lane in range(LANES)]
        self.inputs.append((type_, offset, member.lanes))
        return member

    def load(self, source, *memory_operands):
        return self.value("OpLoad", source.type.parts[0], [source, *memory_operands], source.lanes)

    def store(self, target, value):
        self.emit(f"OpStore {target.id} {value.id}")
        target.lanes = value.lanes

    def variable(self, storage, type_, initializer=None):
        variable = self.declare_variable(storage, type_, initializer.id if initializer else "")
        return Value(variable, pointer(storage, type_), initializer and initializer.lanes)

    def part(self, value, *indices):
        if not indices:
            return value
        type_, lanes = value.type, value.lanes
        for index in indices:
            type_, lanes = type_.parts[index], [x and x[index] for x in lanes]
        part = self.value("OpCompositeExtract", type_, [value, *indices], lanes)
        part.label = f"{value.label}, part {' '.join(map(str, indices))}"
        return part

    def check(self, value, any_order=False):
        """Has the test compare a value. With `any_order`, `exact` too has only its error bound."""
        if value.type.kind in ("array", "struct"):
            for i in range(len(value.type.parts)):
                self.check(self.part(value, i), any_order)
        elif value.type.scalar == BOOL:
            type_ = value.type.of(U32)
            choices = [self.constant(type_, type_.build(lambda _: bit)) for bit in (1, 0)]
            bits = self.value("OpSelect", type_, [value, *choices], value.lanes)
            bits.label = value.label
            self.check(bits)
        else:
            self.store(self.output(value, any_order), value)
        return value

    def output(self, value, any_order=False):
        """A pointer to a new member of the output row, which must come to hold `value`."""
        member, offset = self._member("output", value.type)
        lanes = [value.type.scalars(x if active else None, offset)
                 for x, active in zip(value.lanes, self.active)]
        for i, component in enumerate(zip(*lanes)):
            offsets, expected = zip(*component)
            if set(expected) == {None}:
                assert self.constants, f"{self.name}: {value.label} is never defined"
                continue
            self.checks.append(Check(f"{value.label}, scalar {i}", value.type.scalar, offsets[0],
                                     expected, any_order))
        return member

    @contextlib.contextmanager
    def branch(self, condition):
        """What is emitted inside runs only where `condition` holds."""
        then, merge, outer = self.fresh(), self.fresh(), self.active
        self.emit(f"OpSelectionMerge {merge} None")
        self.emit(f"OpBranchConditional {condition.id} {then} {merge}")
        self.label(then)
        self.active = [a and bool(b) for a, b in zip(outer, condition.lanes)]
        yield
        self.emit(f"OpBranch {merge}")
        self.label(merge)
        self.active = outer

    def _member(self, buffer, type_):
        index, offset = self.rows[buffer].add(type_)
        self.use_in_buffer(type_.scalar)
        chain = [f"%{buffer}", self.uint(0), "%lane", self.uint(index)]
        return self.value("OpAccessChain", pointer(self.buffer_class, type_), chain, []), offset

    def input_bytes(self):
        stride = self.rows["input"].stride
        data = bytearray(stride * LANES)
        for type_, offset, lanes in self.inputs:
            for lane, value in enumerate(lanes):
                for at, x in type_.scalars(value, lane * stride + offset):
                    data[at:at + type_.scalar.size] = to_bytes(x, type_.scalar)
        return data

    def mismatches(self, output, precision):
        stride = self.rows["output"].stride
        return [problem for check in self.checks
                for problem in check.mismatches(output, stride, precision)]
