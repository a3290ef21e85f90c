"""64-bit integers as vectors, beside other widths, and as selectors, indices and counts."""
import operator

from .arithmetic import RELATIONS
from .moves import choose
from .operands import LANES, anything, between, one_of, ordinary
from .oracle import Real, wrapped
from .shader import Shader, componentwise
from .shapes import BOOL, F32, S32, S64, U32, U64, Type, pointer, struct, vector


def viewed(view, function):
    """The instruction, not the operand's type, decides whether an integer has a sign."""
    return lambda *operands: function(*(wrapped(x, view) for x in operands))


def division(function):
    return lambda a, b: None if b == 0 or (a, b) == (-2**63, -1) else function(a, b)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def clamp(x, low, high):
    return None if low > high else min(max(x, low), high)


# Instruction: operands, their sign, and the function.
CHEAP = {
    "OpSNegate": (1, S64, operator.neg), "OpNot": (1, U64, operator.invert),
    "OpIAdd": (2, U64, operator.add), "OpISub": (2, U64, operator.sub),
    "OpIMul": (2, U64, operator.mul), "OpBitwiseAnd": (2, U64, operator.and_),
    "OpBitwiseOr": (2, U64, operator.or_), "OpBitwiseXor": (2, U64, operator.xor),
    "SAbs": (1, S64, abs), "SSign": (1, S64, lambda x: (x > 0) - (x < 0)),
    "SMin": (2, S64, min), "SMax": (2, S64, max), "SClamp": (3, S64, clamp),
    "UMin": (2, U64, min), "UMax": (2, U64, max), "UClamp": (3, U64, clamp),
}
DIVISIONS = {
    "OpUDiv": (2, U64, division(operator.floordiv)), "OpUMod": (2, U64, division(operator.mod)),
    "OpSDiv": (2, S64, division(quotient)), "OpSMod": (2, S64, division(operator.mod)),
    "OpSRem": (2, S64, division(lambda a, b: a - b * quotient(a, b))),
}


def run_table(s, type_, table):
    operands = s.operands(type_, 3)
    for instruction, (count, view, function) in table.items():
        s.test_each(instruction, type_, operands[:count], viewed(view, function))


def comparisons(s, type_):
    a, b = s.operands(type_, 2)
    for name, holds in RELATIONS.items():
        views = {"I": U64} if name in ("Equal", "NotEqual") else {"S": S64, "U": U64}
        for letter, view in views.items():
            s.test_each(f"Op{letter}{name}", type_.of(BOOL), [a, b], viewed(view, holds))


def shifts(s, base_type, count_type):
    width = base_type.scalar.width
    base, count = s.operand(base_type), s.operand(count_type, between(0, width - 1))
    for name, kind, shift in (("LeftLogical", "u", operator.lshift),
                              ("RightLogical", "u", operator.rshift),
                              ("RightArithmetic", "s", operator.rshift)):
        view = Type("", kind, width)
        s.test_each(f"OpShift{name}", base_type, [base, count],
                    lambda x, n: shift(wrapped(x, view), n))


def carries(s, type_):
    operands = s.operands(type_, 2)
    for opcode, view, whole, high in (("OpIAddCarry", U64, operator.add, lambda x: x >> 64),
                                      ("OpISubBorrow", U64, operator.sub, lambda x: int(x < 0)),
                                      ("OpUMulExtended", U64, operator.mul, lambda x: x >> 64),
                                      ("OpSMulExtended", S64, operator.mul, lambda x: x >> 64)):
        low = componentwise(viewed(view, whole))
        s.test(opcode, struct(f"two_{type_.name}", type_, type_), operands,
               lambda a, b: [low(a, b), componentwise(high)(low(a, b))])


def bit_fields(s, type_, count_type):
    width = type_.scalar.width
    base, bits = s.operands(type_, 2)
    offset = s.operand(count_type, between(0, width))
    count = s.operand(count_type, lambda rng, _, lane: rng.choice(
        (width - offset.lanes[lane], rng.randint(0, width - offset.lanes[lane]))))
    for name, operands, function in (
            ("Insert", [base, bits], lambda x, y, at, n: x ^ (x ^ y << at) & (2**n - 1 << at)),
            ("UExtract", [base], lambda x, at, n: (x >> at) % 2**n),
            ("SExtract", [base], lambda x, at, n: n and wrapped(x >> at, Type("", "s", n)))):
        s.test_each(f"OpBitField{name}", type_, [*operands, offset, count],
                    lambda *values: function(*values) if sum(values[-2:]) <= width else None)


def bit_count(s, result_type, type_):
    s.test_each("OpBitCount", result_type, [s.operand(type_)], int.bit_count)


def switch(s, type_, cases):
    """Selectors that match a case in one word only take the default."""
    near = [wrapped(case ^ flip, type_) for flip in (0, 1 << 32, 1 << 4) for case in cases]
    selector = s.operand(type_, one_of(*near))
    merge, default, before = s.fresh(), s.fresh(), s.block
    blocks = [s.fresh() for _ in cases[:-2]]
    targets = [*blocks, blocks[0], merge]  # two cases share a block, and one has none
    s.emit(f"OpSelectionMerge {merge} None")
    s.emit(f"OpSwitch {selector.id} {default} "
           + " ".join(f"{case} {target}" for case, target in zip(cases, targets)))
    for block in (*blocks, default):
        s.label(block)
        s.emit(f"OpBranch {merge}")
    s.label(merge)
    sources = [*blocks, default, before]
    taken = dict(zip(cases, [*blocks, blocks[0], before]))
    phi = s.value("OpPhi", U32, [x for i, block in enumerate(sources) for x in (s.uint(i), block)],
                  [sources.index(taken.get(x, default)) for x in selector.lanes])
    phi.label = f"OpSwitch of {type_.name}"
    s.check(phi)


def as_other_operands(s):
    switch(s, U64, (0, 1, 1 << 32, (1 << 32) + 5, 2**64 - 1, 2**63))
    switch(s, S64, (-1, 2**32 - 1, -2**63, 7, 9))
    v, index = s.operand(vector(U32, 3)), s.operand(S64, between(0, 2))
    s.test("OpVectorExtractDynamic", U32, [v, index], operator.getitem)
    s.test("Ldexp", F32, [s.operand(F32, ordinary), s.operand(S64, between(-9, 9))],
           lambda x, n: Real(x.value * 2.0**n) if x.value else None)
    length = s.constant(U64, 3)
    s.declare("%sized", f"OpTypeArray %u32 {length.id}")
    s.declare("%sized_pointer", "OpTypePointer Private %sized")
    s.interface.append(s.declare("%table", "OpVariable %sized_pointer Private"))
    for i in range(3):
        chain = ["%table", s.constant(S64, i)]
        s.store(s.value("OpAccessChain", pointer("Private", U32), chain, []), s.part(v, i))
    element = [x[i] for x, i in zip(v.lanes, index.lanes)]
    s.check(s.load(s.value("OpAccessChain", pointer("Private", U32), ["%table", index], element)))
    shifts(s, vector(S32, 2), vector(U64, 2))
    bit_fields(s, vector(U32, 2), U64)
    bit_count(s, vector(U64, 2), vector(U32, 2))


def wide_bit_operations(s):
    s.needs.add("maintenance9")
    for type_ in (U64, vector(S64, 2)):
        bit_fields(s, type_, U32)
        s.test_each("OpBitCount", type_.of(U32), [s.operand(type_)], viewed(U64, int.bit_count))
        s.test_each("OpBitReverse", type_, [s.operand(type_)],
                    viewed(U64, lambda x: int(f"{x:064b}"[::-1], 2)))


def dot_products(s):
    s.require("DotProduct", "SPV_KHR_integer_dot_product")
    s.capabilities |= {"DotProductInputAll", "DotProductInput4x8BitPacked"}
    for name, result, kinds in (("S", S64, "ss"), ("U", U64, "uu"), ("SU", S64, "su")):
        for width, packed in ((64, False), (32, False), (8, True)):
            a_type, b_type = (Type(f"{kind}{width}", kind, width) for kind in kinds)

            def product(a, b):
                if packed:
                    a, b = ([wrapped(x >> i, t) for i in (0, 8, 16, 24)]
                            for x, t in ((a, a_type), (b, b_type)))
                return sum(map(operator.mul, a, b))

            def saturated(a, b, accumulator):
                total = product(a, b) + accumulator
                top = 2**(63 if result == S64 else 64) - 1
                return choose(total == wrapped(total, result), total, top if total > 0 else ~top)

            types = [U32, U32] if packed else [vector(a_type, 2), vector(b_type, 2)]
            layout = ["PackedVectorFormat4x8Bit"] * packed
            s.test(f"Op{name}Dot", result, [*map(s.operand, types), *layout], product)
            # Only the last addition saturates: an overflow before it is undefined.
            small = [s.operand(t, anything if packed else between(0, 2**30)) for t in types]
            limits = one_of(*(wrapped(x, result) for x in (2**63 - 9, -2**63, -9, 5)))
            s.test(f"Op{name}DotAccSat", result, [*small, s.operand(result, limits), *layout],
                   saturated)


def clock(s):
    s.require("ShaderClockKHR", "SPV_KHR_shader_clock")
    first, second = (s.value("OpReadClockKHR", U64, [s.uint(3)], []) for _ in range(2))
    s.check(s.value("OpULessThanEqual", BOOL, [first, second], [True] * LANES))
    s.check(s.value("OpUGreaterThan", BOOL, [second, s.operand(U64, one_of(0))], [True] * LANES))


def shaders(long):
    for count in (1, 2, 3, 4) if long else (2,):
        s = Shader(f"int64_operations_of_{count}")
        run_table(s, vector(S64, count), CHEAP)
        comparisons(s, vector(U64, count))
        carries(s, vector(U64, count))
        shifts(s, vector(U64, count), vector(S64, count))
        shifts(s, vector(S64, count), vector(U32, count))
        yield s
        s = Shader(f"int64_divisions_of_{count}")
        run_table(s, vector(U64, count), DIVISIONS)
        yield s
    for function in (as_other_operands, wide_bit_operations, dot_products, clock):
        s = Shader(f"int64_{function.__name__}", "1.4")
        function(s)
        yield s
