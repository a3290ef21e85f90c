"""The operations of generated programs: how each is written, and what the host makes of it."""
import ctypes
import functools
import math
import operator
import struct
from dataclasses import dataclass
from typing import Callable

from .shapes import FLOAT, UINT64, wrapped


class Undefined(Exception):
    """Vulkan allows more than one result. `node` is the expression to blame, if there is one."""
    node = None


def require(condition):
    if not condition:
        raise Undefined


def _libm(name, *arguments):
    function = getattr(ctypes.CDLL("libm.so.6"), name)
    function.restype, function.argtypes = ctypes.c_double, arguments or [ctypes.c_double]
    return function


sqrt, floor, trunc = _libm("sqrt"), _libm("floor"), _libm("trunc")


def fitted(x, scalar):
    """A result as that type holds it."""
    if scalar.kind == "bool":
        return bool(x)
    if scalar.kind != "float":
        require(math.isfinite(x) and (isinstance(x, int) or wrapped(int(x), scalar) == int(x)))
        require(isinstance(x, int) or scalar.kind == "int" or x >= 0)
        return wrapped(int(x), scalar)
    if scalar is not FLOAT:
        return float(x)
    # Of its own floats a driver need only get the ordinary ones right.
    single = ctypes.c_float(x).value
    require(2.0**-126 <= abs(single) < math.inf or (x == 0 and math.copysign(1, x) > 0))
    require(isinstance(x, float) or single == x)
    return single


def divide(a, b):
    if isinstance(a, float):
        return a / b if b else a * math.copysign(math.inf, b)
    b |= 1
    require(b != -1)
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _choice(pick):
    def choose(a, b):
        numbers = [x for x in (a, b) if x == x] or [a]
        return pick(numbers, key=lambda x: (x, math.copysign(1, x)))
    return choose


minimum, maximum = _choice(min), _choice(max)


def clamp(x, low, high):
    require(low <= high)
    return minimum(maximum(x, low), high)


def smoothstep(low, high, x):
    require(low < high)
    t = clamp(divide(x - low, high - low), 0.0, 1.0)
    return (t * t) * (3 - 2 * t)


def sign(x):
    require(x == x and (x != 0 or math.copysign(1, x) > 0))
    return (x > 0) - (x < 0)


def step(edge, x):
    require(edge == edge and x == x)
    return x >= edge


def dot(a, b):
    return functools.reduce(operator.add, map(operator.mul, a, b))


def transform(columns, v):
    return tuple(dot(row, v) for row in zip(*columns))


def double_bits(x):
    require(x == x)
    return struct.unpack("Q", struct.pack("d", x))[0]


def bits_double(bits):
    return struct.unpack("d", struct.pack("Q", bits))[0]


def halves(bits):
    return wrapped(bits, UINT64) & 0xffffffff, wrapped(bits, UINT64) >> 32


@dataclass(frozen=True)
class Operation:
    glsl: str  # {0}... are the operands, {T} the result's type, {top} its highest bit
    compute: Callable
    per_component: bool = True  # then a scalar operand serves every component
    # Whether the host can tell the bits that it gives on 32-bit types too.
    narrows: bool = True


def _infix(symbol, compute):
    return Operation(f"({{0}} {symbol} {{1}})", compute)


def _call(name, arity, compute, **options):
    return Operation(f"{name}({', '.join(f'{{{i}}}' for i in range(arity))})", compute, **options)


OPERATIONS = {
    **{symbol: _infix(symbol, compute) for symbol, compute in {
        "+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide, "&": operator.and_,
        "|": operator.or_, "^": operator.xor, "<": operator.lt, "<=": operator.le,
        ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
        "&&": operator.and_, "||": operator.or_}.items()},
    "quotient": Operation("({0} / ({1} | {T}(1)))", divide),
    "remainder": Operation("({0} % ({1} | {T}(1)))", lambda a, b: a % (b | 1)),
    "<<": Operation("({0} << ({1} & {top}u))", operator.lshift),
    ">>": Operation("({0} >> ({1} & {top}u))", operator.rshift),
    "%": _infix("%", lambda a, b: require(b) or a % b),
    "negate": Operation("(-{0})", operator.neg),
    "~": Operation("(~{0})", operator.invert),
    "!": Operation("(!{0})", operator.not_),
    "?:": Operation("({0} ? {1} : {2})", lambda c, a, b: a if c else b, per_component=False),
    "convert": Operation("{T}({0})", lambda x: x),
    "construct": Operation("{T}({all})", lambda *parts: parts, per_component=False),
    "reverse": Operation("{0}.{reverse}", lambda v: v[::-1], per_component=False),
    "abs": _call("abs", 1, abs),
    "sign": _call("sign", 1, sign),
    "min": _call("min", 2, minimum),
    "max": _call("max", 2, maximum),
    "clamp": _call("clamp", 3, clamp),
    "step": _call("step", 2, step),
    "floor": _call("floor", 1, floor),
    "ceil": _call("ceil", 1, _libm("ceil")),
    "trunc": _call("trunc", 1, trunc),
    "roundEven": _call("roundEven", 1, _libm("rint")),
    "isnan": _call("isnan", 1, math.isnan),
    "isinf": _call("isinf", 1, math.isinf),
    "sqrt": _call("sqrt", 1, sqrt),
    **{name: _call(name, arity, compute, narrows=False) for name, arity, compute in [
        ("fma", 3, _libm("fma", *[ctypes.c_double] * 3)),
        ("ldexp", 2, _libm("ldexp", ctypes.c_double, ctypes.c_int)),
        ("inversesqrt", 1, lambda x: divide(1.0, sqrt(x))),
        ("fract", 1, lambda x: x - floor(x)),
        ("mod", 2, lambda x, y: x - y * floor(divide(x, y))),
        ("mix", 3, lambda x, y, a: x * (1 - a) + y * a),
        ("smoothstep", 3, smoothstep),
        ("doubleBitsToUint64", 1, double_bits),
        ("uint64BitsToDouble", 1, bits_double)]},
    **{name: _call(name, arity, compute, per_component=False, narrows=False)
       for name, arity, compute in [
        ("dot", 2, dot),
        ("length", 1, lambda v: sqrt(dot(v, v))),
        ("transpose", 1, lambda m: tuple(zip(*m))),
        ("unpackDouble2x32", 1, lambda x: halves(double_bits(x))),
        ("packDouble2x32", 1, lambda v: bits_double(v[0] | v[1] << 32)),
        ("unpackUint2x32", 1, halves),
        ("packUint2x32", 1, lambda v: v[0] | v[1] << 32)]},
    "transform": Operation("({0} * {1})", transform, per_component=False, narrows=False),
    "product": Operation("({0} * {1})", lambda a, b: tuple(transform(a, v) for v in b),
                         per_component=False, narrows=False),
}


def apply(name, type, operands):
    operation = OPERATIONS[name]
    if not operation.per_component:
        return operation.compute(*operands)
    if type.parts:
        return tuple(apply(name, part, [x[i] if isinstance(x, tuple) else x for x in operands])
                     for i, part in enumerate(type.parts))
    if name in ("<<", ">>"):
        operands = operands[0], operands[1] % type.bits
    return fitted(operation.compute(*operands), type)


# What a subgroup's reductions and scans do to two values.
COMBINERS = {"Add": "+", "Mul": "*", "Min": "min", "Max": "max", "And": "&", "Or": "|", "Xor": "^"}
