"""Subgroup operations. The expected values depend on the size of the device's subgroups."""
import functools
import itertools
import math
import operator

from .operands import LANES, anything, between, one_of, ordinary
from .oracle import UNBOUNDED, ExactOnly, Real, computed, maximum, minimum, wrapped
from .shader import Shader, componentwise
from .shapes import BOOL, DVEC2, DVEC3, DVEC4, F64, S64, U32, U64, vector

SUBGROUP_SCOPE = 3
SCANS = ("Reduce", "InclusiveScan", "ExclusiveScan")


class SubgroupShader(Shader):
    def __init__(self, name, size, *capabilities):
        super().__init__(f"subgroup_{name}", "1.5")
        self.size = size
        self.capabilities |= {f"GroupNonUniform{capability}" for capability in capabilities}
        self.scope = self.uint(SUBGROUP_SCOPE).id

    def peers(self, lane, size=None):
        """The active invocations of the subgroup, or of the cluster."""
        size = size or self.size
        first = lane - lane % size
        return [i for i in range(first, first + size) if self.active[i]]

    def read(self, opcode, x, operands, source):
        """`source` gives the place in the subgroup that an invocation reads, from its own."""
        def value(lane):
            peer = lane - lane % self.size + source(lane, lane % self.size)
            return x.lanes[peer] if self.active[lane] and peer in self.peers(lane) else None
        lanes = [value(lane) if self.active[lane] else None for lane in range(LANES)]
        self.check(self.value(opcode, x.type, operands, lanes))

    def first(self, lane, _place):
        return self.peers(lane)[0] % self.size

    def combine(self, opcode, x, operation, function, identity, cluster=None):
        def value(lane):
            limit = {"InclusiveScan": lane + 1, "ExclusiveScan": lane}.get(operation, LANES)
            terms = [x.lanes[i] for i in self.peers(lane, cluster) if i < limit]
            return functools.reduce(componentwise(function), terms or [x.type.build(identity)])
        operands = [self.scope, operation, x, *([self.uint(cluster)] if cluster else [])]
        lanes = [componentwise(touched)(value(lane)) for lane in range(LANES)]
        self.check(self.value(f"OpGroupNonUniform{opcode}", x.type, operands, lanes), True)

    def diverged(self):
        return self.branch(self.operand(BOOL, lambda rng, *_: int(rng.random() < 0.7)))


def touched(x):
    """A reduction of one value may still add the identity to it."""
    if not isinstance(x, Real):
        return x
    return None if x.is_nan else computed(x.value, x.error)


def shuffles(s, type_, index_type):
    x = s.operand(type_)
    index = s.operand(index_type, between(0, s.size - 1))
    one, two = s.constant(index_type, 1), s.constant(index_type, 2)
    for opcode, arguments, source in (
            ("Broadcast", [two], lambda _, place: 2), ("BroadcastFirst", [], s.first),
            ("Shuffle", [index], lambda lane, _: index.lanes[lane]),
            ("ShuffleXor", [two], lambda _, place: place ^ 2),
            ("ShuffleUp", [one], lambda _, place: place - 1),
            ("ShuffleDown", [one], lambda _, place: place + 1),
            ("QuadBroadcast", [two], lambda _, place: place & ~3 | 2),
            ("QuadSwap", [s.uint(2)], lambda _, place: place ^ 3)):
        s.read(f"OpGroupNonUniform{opcode}", x, [s.scope, x, *arguments], source)


def all_equal(s, type_, opcode="OpGroupNonUniformAllEqual"):
    """Doubles compare as numbers. In some subgroups, one word of one component differs."""
    def number(lane, is_last):
        odd = is_last and lane % s.size == 1
        kind = lane // s.size % 4
        if type_.scalar != F64:
            return (7, 7 + odd, 7 + (odd << 32), 7)[kind]
        return Real((-0.0 if odd else 0.0, 1 + odd * 2.0**-52, 3.0 + odd, math.nan)[kind])

    calls, count = itertools.count(), len(type_.parts) or 1
    x = s.operand(type_, lambda _r, _s, lane: number(lane, next(calls) % count == count - 1))

    def result(lane):
        values = [[v for _, v in type_.scalars(x.lanes[i])] for i in s.peers(lane)]
        if type_.scalar != F64:
            return all(v == values[0] for v in values)
        equal = all(a.value == b.value for v in values for a, b in zip(v, values[0]))
        if any(a.error for v in values for a in v):
            return ExactOnly(equal) if len(values) > 1 else None
        return equal
    scope = [s.scope] if "NonUniform" in opcode else []
    s.check(s.value(opcode, BOOL, [*scope, x], [result(lane) for lane in range(LANES)]))


def finite_or_nan(rng, scalar, lane):
    return Real(math.nan) if lane % 7 == 3 else ordinary(rng, scalar, lane)


def reductions(scalar):
    """Name, function, identity and operands."""
    if scalar == F64:
        return (("FAdd", operator.add, Real(0.0), ordinary),
                ("FMul", operator.mul, Real(1.0), ordinary),
                ("FMin", ignoring_nan(minimum), Real(math.inf, UNBOUNDED), finite_or_nan),
                ("FMax", ignoring_nan(maximum), Real(-math.inf, UNBOUNDED), finite_or_nan))

    def ordered(pick, view):
        return lambda a, b: pick(a, b, key=lambda i: wrapped(i, view))
    return tuple((*row, anything) for row in (
        ("IAdd", operator.add, 0), ("IMul", operator.mul, 1),
        ("SMin", ordered(min, S64), 2**63 - 1), ("SMax", ordered(max, S64), -2**63),
        ("UMin", ordered(min, U64), -1), ("UMax", ordered(max, U64), 0),
        ("BitwiseAnd", operator.and_, -1), ("BitwiseOr", operator.or_, 0),
        ("BitwiseXor", operator.xor, 0)))


def ignoring_nan(pick):
    return lambda a, b: b if a.is_nan else a if b.is_nan else pick(a, b)


def arithmetic(s, types, operations, long):
    """The short form gives each instruction two of the operations, and the first type."""
    for i, (name, function, identity, draw) in enumerate(reductions(types[0].scalar)):
        chosen = operations if long else (operations * 9)[2 * i:2 * i + 2]
        for type_, operation in itertools.product(types if long else types[:1], chosen):
            cluster = None if operation in SCANS else operation
            s.combine(name, s.operand(type_, draw), "ClusteredReduce" if cluster else operation,
                      function, lambda _: identity, cluster)
    name, function, identity, draw = reductions(types[0].scalar)[0]
    s.combine(name, s.operand(types[1], draw), SCANS[1], function, lambda _: identity)


def extensions(s, type_):
    s.require("SubgroupBallotKHR", "SPV_KHR_shader_ballot")
    s.require("SubgroupVoteKHR", "SPV_KHR_subgroup_vote")
    s.require("GroupNonUniformRotateKHR", "SPV_KHR_subgroup_rotate")
    x, delta = s.operand(type_), s.operand(U32, one_of(3))
    s.read("OpSubgroupFirstInvocationKHR", x, [x], s.first)
    s.read("OpSubgroupReadInvocationKHR", x, [x, delta], lambda *_: 3)
    s.read("OpGroupNonUniformRotateKHR", x, [s.scope, x, delta], lambda _, i: (i + 3) % s.size)
    s.read("OpGroupNonUniformRotateKHR", x, [s.scope, x, delta, s.uint(2)], lambda _, i: i ^ 1)
    all_equal(s, type_.scalar, "OpSubgroupAllEqualKHR")


def _shaders(size, name, types, long):
    s = SubgroupShader(f"{name}_moves", size, "Ballot", "Shuffle", "ShuffleRelative", "Quad",
                       "Vote")
    shuffles(s, types[0], U32)
    all_equal(s, types[0])
    with s.diverged():
        shuffles(s, types[2], U64 if name == "int64" else U32)
        all_equal(s, types[1])
    yield s
    s = SubgroupShader(f"{name}_scans", size, "Arithmetic")
    if long:
        arithmetic(s, types[:2], SCANS, long)
    with s.diverged():
        arithmetic(s, types[:2], SCANS, long)
    yield s
    s = SubgroupShader(f"{name}_clusters", size, "Arithmetic", "Clustered")
    with s.diverged():
        arithmetic(s, types[:2], (4, 1, 2, size), long)
    yield s
    s = SubgroupShader(f"{name}_extensions", size)
    with s.diverged():
        extensions(s, types[1])
    yield s


def shaders(long, size):
    yield from _shaders(size, "double", (F64, DVEC2, DVEC4 if long else DVEC3), long)
    yield from _shaders(size, "int64", (U64, vector(S64, 2), vector(U64, 3)), long)
