"""Instructions that treat each component of a double scalar or vector alone."""
import math
import operator

from . import oracle
from .operands import between, one_of
from .oracle import (ONE, THREE, TWO, UNBOUNDED, ZERO, Real, computed, libm, maximum, minimum,
                     stepwise)
from .shader import Shader, componentwise
from .shapes import BOOL, DVEC2, DVEC3, DVEC4, F64, S32, struct

floor, trunc = libm("floor"), libm("trunc")


def remainder(to_whole):
    """Vulkan's formula. An approximate quotient may round to another whole number."""
    def function(x, y):
        quotient = x / y
        margin = quotient.error * 2.0**-20
        is_sure = to_whole(quotient.value - margin) == to_whole(quotient.value + margin)
        return x - y * Real(to_whole(quotient.value), 0 if is_sure else UNBOUNDED)
    return function


def sign(x):
    return None if math.isnan(x) else x if x == 0 else math.copysign(1, x)


def fraction(x):
    return math.modf(x)[0]


def without_nan(function):
    return lambda *operands: None if any(x.is_nan for x in operands) else function(*operands)


def clamp(x, low, high):
    return None if low.value > high.value else minimum(maximum(x, low), high)


def smooth_step(low, high, x):
    t = (x - low) / (high - low)
    if not low.value < high.value or t.is_nan:
        return None
    t = clamp(t, ZERO, ONE)
    return t * t * (THREE - TWO * t)


BASIC = {
    "OpFNegate": (1, operator.neg),
    "OpFAdd": (2, operator.add),
    "OpFSub": (2, operator.sub),
    "OpFMul": (2, operator.mul),
    "OpFDiv": (2, operator.truediv),
    "OpFRem": (2, remainder(trunc)),
    "OpFMod": (2, remainder(floor)),
    "Sqrt": (1, oracle.sqrt),
    "Fma": (3, oracle.fma),
}
ROUNDING = {
    "Round": (1, stepwise(libm("round"))),
    "RoundEven": (1, stepwise(libm("nearbyint"))),
    "Trunc": (1, stepwise(trunc)),
    "Floor": (1, stepwise(floor)),
    "Ceil": (1, stepwise(libm("ceil"))),
    "Fract": (1, stepwise(lambda x: x - floor(x))),
}
CHOOSING = {
    "FAbs": (1, lambda x: computed(abs(x.value), x.error)),
    "FSign": (1, stepwise(sign)),
    "FMin": (2, without_nan(minimum)),
    "FMax": (2, without_nan(maximum)),
    "FClamp": (3, without_nan(clamp)),
    "NMin": (2, minimum),
    "NMax": (2, maximum),
    "NClamp": (3, clamp),
    "Step": (2, stepwise(lambda edge, x: 0.0 if x < edge else 1.0)),
}
COMPOUND = {
    "InverseSqrt": (1, lambda x: ONE / oracle.sqrt(x)),
    "FMix": (3, lambda x, y, a: x * (ONE - a) + y * a),
    "SmoothStep": (3, smooth_step),
}
RELATIONS = {"Equal": operator.eq, "NotEqual": operator.ne, "LessThan": operator.lt,
             "GreaterThan": operator.gt, "LessThanEqual": operator.le,
             "GreaterThanEqual": operator.ge}


def run_table(s, type_, table):
    operands = s.operands(type_, 3)
    for instruction, (count, function) in table.items():
        s.test_each(instruction, type_, operands[:count], function)


def comparisons(s, type_):
    a, b = s.operands(type_, 2)
    for name, holds in RELATIONS.items():
        for order, if_nan in (("Ord", False), ("Unord", True)):
            compare = stepwise(
                lambda x, y: if_nan if math.isnan(x) or math.isnan(y) else holds(x, y))
            for right in (b, a) if type_ == F64 else (b,):
                s.test_each(f"OpF{order}{name}", type_.of(BOOL), [a, right], compare)
    s.test_each("OpIsNan", type_.of(BOOL), [a], stepwise(math.isnan))
    s.test_each("OpIsInf", type_.of(BOOL), [a], stepwise(math.isinf))


def frexp_part(index):
    return stepwise(lambda x: math.frexp(x)[index] if math.isfinite(x) else None)


def splitting(s, type_):
    """The second result goes to a struct, to a local variable, and straight to a buffer."""
    x = s.operand(type_)
    for name, second_type, first, second in (
            ("Modf", type_, stepwise(fraction), stepwise(trunc)),
            ("Frexp", type_.of(S32), frexp_part(0), frexp_part(1))):
        first, second = componentwise(first), componentwise(second)
        pair = s.test(f"{name}Struct", struct(f"{name}_{type_.name}", type_, second_type), [x],
                      lambda v: [first(v), second(v)])
        expected = s.part(pair, 1)
        local = s.variable("Function", second_type)
        local.lanes = expected.lanes
        for target in (local, s.output(expected)):
            s.test(name, type_, [x, target.id], first)
        s.check(s.load(local))
    for draw in (between(-20, 20), one_of(-1074, 1023, -1030, 2100, -2**31, 2**31 - 1, 0)):
        s.test_each("Ldexp", type_, [x, s.operand(type_.of(S32), draw)], oracle.ldexp)


def constant_operands(s):
    """A constant may select a cheaper form of an operation."""
    x = s.operand(F64)
    for instruction, values in (("OpFMul", (0.0, -1.0, 0.25, 3.0)), ("OpFDiv", (2.0, -1.0)),
                                ("OpFAdd", (0.0, -0.0)), ("OpFSub", (0.0,))):
        for value in values:
            constant = s.constant(F64, Real(value))
            s.test(instruction, F64, [x, constant], BASIC[instruction][1])
    s.test("OpFMul", F64, [x, x], operator.mul)
    s.test("OpFSub", F64, [x, x], operator.sub)


def shaders(long):
    for type_ in (F64, DVEC2, DVEC3, DVEC4) if long else (F64, DVEC2):
        for name, table in (("basic", BASIC), ("compound", COMPOUND),
                            ("rounding", ROUNDING | CHOOSING)):
            s = Shader(f"{name}_{type_.name}")
            run_table(s, type_, table)
            yield s
        s = Shader(f"compare_and_split_{type_.name}")
        comparisons(s, type_)
        splitting(s, type_)
        yield s
    s = Shader("constant_operands")
    constant_operands(s)
    yield s
