"""Valid code that compilers seldom emit, and that is awkward to rewrite."""
import math
import operator

from .moves import choose, inserted, same, through_phi
from .operands import LANES, between, ordinary
from .oracle import ZERO, stepwise
from .shader import Shader, Value
from .shapes import BOOL, DVEC2, DVEC3, F64, U32, U64, array, matrix, pointer, struct

LENGTH = 18
LONG = array(F64, LENGTH)


def long_variable(s, storage="Function"):
    """An array that holds two values in turn."""
    pair = s.operands(F64, 2)
    variable = s.variable(storage, LONG)
    s.store(variable, s.op("OpCompositeConstruct", LONG, pair * (LENGTH // 2), lambda *x: list(x)))
    return variable


def check_element(s, variable):
    index = s.operand(U32, between(0, LENGTH - 1))
    element = pointer(variable.type.storage, F64)
    s.check(s.load(s.op("OpAccessChain", element, [variable, index], operator.getitem)))


def copy(s, target, source):
    s.emit(f"OpCopyMemory {target.id} {source.id}")
    target.lanes = source.lanes


def copies_in_a_loop(s, shape):
    """Long copies in a loop's header and in its continue target, which may be one block."""
    a, b, c = (long_variable(s) for _ in range(3))
    header, body, latch, merge, later = (s.fresh() for _ in range(5))
    latch, before = header if shape == "one block" else latch, s.block
    counts, condition = s.operand(U32, between(1, 3)), s.operand(BOOL)
    s.emit(f"OpBranch {header}")
    s.label(header)
    done = s.value("OpPhi", U32, [s.uint(0), before, later, latch], [])
    copy(s, b, a)
    if latch != header:
        s.emit(f"OpLoopMerge {merge} {latch} None")
        s.emit(f"OpBranchConditional {condition.id} {body} {latch}")
        s.label(body)
        s.emit(f"OpBranch {latch}")
        s.label(latch)
        side = s.value("OpPhi", U32, [s.uint(1), body, s.uint(0), header], condition.lanes)
    copy(s, c, b)
    s.emit(f"{later} = OpIAdd %u32 {done.id} {s.uint(1).id}")
    again = s.value("OpULessThan", BOOL, [later, counts], [])
    if latch == header:
        s.emit(f"OpLoopMerge {merge} {latch} None")
    s.emit(f"OpBranchConditional {again.id} {header} {merge}")
    s.label(merge)
    s.check(Value(later, U32, counts.lanes, f"the count of the loop: {shape}"))
    if latch != header:
        s.check(side)
    check_element(s, c)


def loops(s):
    for shape in ("one block", "three blocks"):
        copies_in_a_loop(s, shape)


def stale_loads(s):
    """A value keeps what it was loaded with, whatever then changes its variable."""
    a, b = long_variable(s, "Private"), long_variable(s)
    old_a, old_b = s.load(a), s.load(b)
    s.store(a, old_b)
    s.store(b, old_a)
    check_element(s, a)
    check_element(s, b)

    x = s.operand(F64)
    old_a = s.load(a)
    s.declare("%void", "OpTypeVoid")
    s.declare("%setter", "OpTypeFunction %void %f64")
    s.functions += ["%set = OpFunction %void None %setter", "%x = OpFunctionParameter %f64",
                    "%set_entry = OpLabel",
                    f"%first = OpAccessChain {s.type(pointer('Private', F64))} {a.id} %n0",
                    "OpStore %first %x", "OpReturn", "OpFunctionEnd"]
    s.emit(f"%called = OpFunctionCall %void %set {x.id}")
    s.store(b, old_a)
    s.check(s.part(s.load(b), 0))

    old_b = s.load(b)
    last = s.value("OpAccessChain", pointer("Function", F64), [b, s.uint(LENGTH - 1)], [])
    s.test("Modf", F64, [s.operand(F64, ordinary), last.id], stepwise(lambda v: math.modf(v)[0]))
    s.store(a, old_b)
    s.check(s.part(s.load(a), LENGTH - 1))


def long_values(s):
    a, b, x = s.load(long_variable(s)), s.load(long_variable(s, "Private")), s.operand(F64)
    target = s.variable("Function", LONG)
    for value in (s.op("OpSelect", LONG, [s.operand(BOOL), a, b], choose), through_phi(s, a, b),
                  s.op("OpCompositeInsert", LONG, [x, a, 3], lambda p, v: inserted(v, p, 3))):
        s.store(target, value)
        s.check(s.part(value, 3))
        check_element(s, target)
    twin = s.op("OpCopyLogical", array(F64, LENGTH, "twin"), [b], same)
    s.check(s.part(twin, LENGTH - 1))


def constants(s):
    """Nulls and undefined values within constants, and a struct without members."""
    def declared(opcode, type_, value, *parts):
        name = s.declare(s.fresh(), f"{opcode} {s.type(type_)} {' '.join(x.id for x in parts)}")
        return Value(name, type_, [value] * LANES)

    x = s.constant(F64, s.draw(F64))
    parts = [declared("OpConstantNull", F64, ZERO), x, declared("OpUndef", F64, None)]
    column = declared("OpConstantComposite", DVEC3, [part.lanes[0] for part in parts], *parts)
    null = declared("OpConstantNull", DVEC3, [ZERO] * 3)
    m = declared("OpConstantComposite", matrix(2, 3), [column.lanes[0], [ZERO] * 3], column, null)
    s.check(through_phi(s, s.operand(m.type), m))
    s.test("OpVectorExtractDynamic", F64, [column, s.operand(U32, between(0, 1))], operator.getitem)

    empty = declared("OpConstantComposite", struct("empty"), [])
    pair = s.op("OpCompositeConstruct", struct("after_empty", empty.type, F64, U64),
                [empty, s.operand(F64), s.operand(U64)], lambda *values: list(values))
    variable = s.variable("Private", pair.type)
    s.store(variable, pair)
    s.check(s.load(variable))


def unreachable_code(s):
    x, v = s.operand(F64), s.operand(DVEC2)
    dead, after, before = s.fresh(), s.fresh(), s.block
    s.emit(f"OpBranch {after}")
    s.label(dead)
    product = s.value("OpVectorTimesScalar", DVEC2, [v, x], [])
    s.emit(f"OpBranch {after}")
    s.label(after)
    s.check(s.value("OpPhi", DVEC2, [product, dead, v, before], v.lanes))


def shaders(_long):
    for function in (loops, stale_loads, long_values, constants, unreachable_code):
        s = Shader(f"move_unusual_{function.__name__}", "1.4")
        function(s)
        yield s
