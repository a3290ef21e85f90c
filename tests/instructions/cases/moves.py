"""Instructions that only move a 64-bit value. Every precision must keep all of its bits."""
import copy
import operator

from .operands import LANES, anything, between, ordinary
from .oracle import ZERO
from .shader import Shader, Value
from .shapes import (BOOL, DVEC2, DVEC3, F32, F64, S32, S64, U32, U64, array, matrix,
                     pointer, struct, vector)


def record(tag=""):
    inner = struct(f"inner{tag}", U32, F64)
    return struct(f"record{tag}", F64, F32, DVEC3, array(inner, 2, tag), matrix(2, 2))


def same(x):
    return x


def choose(condition, a, b):
    return a if condition else b


def inserted(composite, part, *indices):
    result = place = copy.deepcopy(composite)
    for index in indices[:-1]:
        place = place[index]
    place[indices[-1]] = part
    return result


def zero_of(type_):
    return type_.build(lambda scalar: ZERO if scalar.kind == "f" else 0)


def vectors(s, scalar, index_type):
    v2, v3, v4 = (s.operand(vector(scalar, count)) for count in (2, 3, 4))
    x = s.operand(scalar)
    s.test("OpCompositeConstruct", v4.type, [x, v2, x], lambda a, b, c: [a, *b, c])
    s.test("OpCompositeConstruct", v4.type, [v3, x], lambda a, b: [*a, b])
    s.test("OpVectorShuffle", v3.type, [v2, v4, 5, 0, 3], lambda a, b: [b[3], a[0], b[1]])
    s.test("OpVectorShuffle", v4.type, [v3, v2, 4, 2, 2, 3], lambda a, b: [b[1], a[2], a[2], b[0]])
    gap = s.op("OpVectorShuffle", v2.type, [v3, v3, 0xFFFFFFFF, 1], lambda a, _: [None, a[1]])
    s.check(s.part(gap, 1))
    for v in (v2, v3, v4):
        last = len(v.type.parts) - 1
        index = s.operand(index_type, between(0, last))
        s.check(s.part(v, last))
        s.test("OpCompositeInsert", v.type, [x, v, last], lambda a, b: inserted(b, a, last))
        s.test("OpVectorExtractDynamic", scalar, [v, index], operator.getitem)
        s.test("OpVectorInsertDynamic", v.type, [v, x, index], inserted)
        s.test_each("OpSelect", v.type, [s.operand(v.type.of(BOOL)), v, s.operand(v.type)], choose)


def aggregates(s):
    whole, x = s.operand(record()), s.operand(F64)
    whole = through_phi(s, whole, s.constant(whole.type, s.draw(whole.type)))
    for indices in ((0,), (2, 1), (3, 1, 1), (4, 1, 0)):
        s.check(s.part(whole, *indices))
        changed = s.op("OpCompositeInsert", whole.type, [x, whole, *indices],
                       lambda a, b: inserted(b, a, *indices))
        s.check(s.part(changed, indices[0]))
    s.check(s.part(whole, 4, 0))
    s.test("OpCopyLogical", record("2"), [whole], same)
    for columns, rows in ((2, 3), (4, 2)):
        m = s.operand(matrix(columns, rows))
        s.test("OpTranspose", matrix(rows, columns), [m], lambda v: list(map(list, zip(*v))))
        s.test("OpCompositeConstruct", m.type, s.operands(m.type.parts[0], columns),
               lambda *parts: list(parts))


def through_phi(s, a, b):
    condition, before = s.operand(BOOL), s.block
    with s.branch(condition):
        then = s.block
    return s.value("OpPhi", a.type, [a, then, b, before],
                   list(map(choose, condition.lanes, a.lanes, b.lanes)))


def through_call(s, a, b):
    """The callee takes one by value and one by pointer, and swaps them."""
    local = s.variable("Function", b.type)
    s.store(local, b)
    type_, reference = s.type(a.type), s.type(local.type)
    signature = s.declare(f"%swap_{a.type.name}", f"OpTypeFunction {type_} {type_} {reference}")
    callee, value, place, old = (s.fresh() for _ in range(4))
    s.functions += [f"{callee} = OpFunction {type_} DontInline {signature}",
                    f"{value} = OpFunctionParameter {type_}",
                    f"{place} = OpFunctionParameter {reference}", f"{s.fresh()} = OpLabel",
                    f"{old} = OpLoad {type_} {place}", f"OpStore {place} {value}",
                    f"OpReturnValue {old}", "OpFunctionEnd"]
    s.check(s.value("OpFunctionCall", a.type, [callee, a, local], b.lanes))
    local.lanes = a.lanes
    s.check(s.load(local))


def loop(s, counts, starts, step):
    """Repeats `step`, which emits code from phis to their next values. Gives the last phis."""
    header, body, latch, merge, before = *(s.fresh() for _ in range(4)), s.block
    starts = [s.uint(0), *starts]
    nexts = [s.fresh() for _ in starts]
    s.emit(f"OpBranch {header}")
    s.label(header)
    phis = [s.value("OpPhi", x.type, [x, before, later, latch], x.lanes)
            for x, later in zip(starts, nexts)]
    again = s.value("OpULessThan", BOOL, [phis[0], counts], [])
    s.emit(f"OpLoopMerge {merge} {latch} None")
    s.emit(f"OpBranchConditional {again.id} {body} {merge}")
    s.label(body)
    results = [s.value("OpIAdd", U32, [phis[0], s.uint(1)], []), *step(*phis[1:])]
    s.emit(f"OpBranch {latch}")
    s.label(latch)
    for later, result in zip(nexts, results):
        s.emit(f"{later} = OpCopyObject {s.type(result.type)} {result.id}")
    s.emit(f"OpBranch {header}")
    s.label(merge)
    return phis[1:]


def swapped_in_a_loop(s, a, b):
    counts = s.operand(U32, between(0, 3))
    odd = [count % 2 for count in counts.lanes]
    for phi, (first, second) in zip(loop(s, counts, [a, b], lambda x, y: (y, x)), ((a, b), (b, a))):
        phi.lanes = list(map(choose, odd, second.lanes, first.lanes))
        s.check(phi)


def control_flow(s, type_):
    a, b = s.operands(type_, 2)
    s.test("OpSelect", type_, [s.operand(BOOL), a, b], choose)
    s.test("OpCopyObject", type_, [a], same)
    s.check(through_phi(s, a, b))
    swapped_in_a_loop(s, a, b)
    through_call(s, a, b)


def moved_or_computed(s):
    """A value that is computed on one path only keeps its bits on the other."""
    x, y, counts = s.operand(F64), s.operand(F64, ordinary), s.operand(U32, between(0, 2))
    total = s.op("OpFAdd", F64, [y, y], operator.add)
    s.test("OpSelect", F64, [s.operand(BOOL), x, total], choose)
    s.check(through_phi(s, x, total))
    s.test("OpCompositeConstruct", DVEC2, [x, total], lambda *parts: list(parts))
    through_call(s, x, total)
    (result,) = loop(s, counts, [x], lambda v: [s.value("OpFAdd", F64, [v, y], [])])
    result.lanes = [sum([b] * count, a) for a, b, count in zip(x.lanes, y.lanes, counts.lanes)]
    s.check(result)


def undefined_and_constant(s, type_):
    def named(opcode):
        return s.declare(s.fresh(), f"{opcode} {s.type(type_)}")

    x = s.operand(type_)
    undefined = [None] * LANES
    for other in (Value(named("OpUndef"), type_, undefined),
                  s.value("OpUndef", type_, [], undefined),
                  Value(named("OpConstantNull"), type_, [zero_of(type_)] * LANES),
                  s.constant(type_, s.draw(type_, anything, LANES - 1))):
        s.check(through_phi(s, x, other))


def variables(s, type_):
    """Initializers, and copies from each storage class to the next."""
    previous = None
    for storage in ("Private", "Function"):
        variable = s.variable(storage, type_, s.constant(type_, s.draw(type_)))
        condition, x = s.operand(BOOL), s.operand(type_)
        expected = list(map(choose, condition.lanes, x.lanes, variable.lanes))
        with s.branch(condition):
            s.store(variable, x)
        variable.lanes = expected
        s.check(s.load(variable))
        if previous:
            s.emit(f"OpCopyMemory {variable.id} {previous.id}")
            variable.lanes = previous.lanes
            s.check(s.load(variable))
        previous = variable


def buffer_copies(s, type_):
    source = s.input(type_)
    value = Value("", type_, source.lanes, f"OpCopyMemory {type_.name}")
    local = s.variable("Function", type_)
    for target, origin in ((s.output(value), source), (local, source), (s.output(value), local)):
        s.emit(f"OpCopyMemory {target.id} {origin.id}")


def indexing(s, index_type):
    table = s.variable("Function", array(matrix(2, 2), 2))
    s.store(table, s.operand(table.type.parts[0]))
    indices = [s.operand(index_type, between(0, 1)) for _ in range(3)]
    for opcode in ("OpAccessChain", "OpInBoundsAccessChain"):
        element = s.op(opcode, pointer("Function", F64), [table, *indices],
                       lambda t, i, j, k: t[i][j][k])
        s.check(s.load(element))
        s.store(element, s.operand(F64))
        table.lanes = list(map(inserted, table.lanes, element.lanes, *(i.lanes for i in indices)))
    s.check(s.load(table))


def replicated(s):
    s.require("ReplicatedCompositesEXT", "SPV_EXT_replicated_composites")
    for type_ in (DVEC3, matrix(3, 2), array(F64, 3), vector(U64, 3)):
        part = type_.parts[0]
        s.test("OpCompositeConstructReplicateEXT", type_, [s.operand(part)], lambda x: [x] * 3)
        for opcode in ("OpConstantCompositeReplicateEXT", "OpSpecConstantCompositeReplicateEXT"):
            x = s.constant(part, s.draw(part))
            name = s.declare(s.fresh(), f"{opcode} {s.type(type_)} {x.id}")
            constant = Value(name, type_, [[v] * 3 for v in x.lanes])
            s.check(through_phi(s, s.operand(type_), constant))


def expected_integers(s):
    s.require("ExpectAssumeKHR", "SPV_KHR_expect_assume")
    for type_ in (S64, vector(U64, 2)):
        s.test("OpExpectKHR", type_, s.operands(type_, 2), lambda x, _: x)


def shaders(long):
    doubles = (F64, DVEC2, matrix(2, 2), struct("small", U32, array(F64, 2)))
    if long:
        doubles = (F64, DVEC3, matrix(3, 2), record())
    integers = (S64, vector(U64, 3 if long else 2), struct("pair", U32, S64))
    for name, scalar, types in (("doubles", F64, doubles), ("int64", U64, integers)):
        s = Shader(f"move_{name}_in_control_flow", "1.4")
        for type_ in types:
            control_flow(s, type_)
        yield s
        s = Shader(f"move_{name}_in_variables", "1.4")
        for type_ in types[:2] + types[-1:]:
            variables(s, type_)
        for type_ in types[:-1]:
            undefined_and_constant(s, type_)
            buffer_copies(s, type_)
        undefined_and_constant(s, struct("mixed", U32, array(scalar, 2)))
        yield s
        s = Shader(f"move_{name}_in_composites", "1.4")
        vectors(s, scalar, S32 if scalar == F64 else S64)
        indexing(s, U32 if scalar == F64 else U64)
        if scalar == F64:
            aggregates(s)
            moved_or_computed(s)
        yield s
    for function in (replicated, expected_integers):
        s = Shader(f"move_{function.__name__}")
        function(s)
        yield s
