"""What an instruction must give: the host's FPU and libm, with a running bound on the error.

A scalar is a Real, an int, or None where SPIR-V leaves the result undefined."""
import ctypes
import functools
import math
import operator
import struct
from dataclasses import dataclass
from fractions import Fraction

from .shapes import F32

UNBOUNDED = math.inf
# Width: significant bits, exponent of the smallest normal number, and struct's code.
FORMATS = {16: (11, -14, "e"), 32: (24, -126, "f"), 64: (53, -1022, "d")}


def libm(name, *argument_types):
    function = getattr(ctypes.CDLL("libm.so.6"), name)
    function.restype = ctypes.c_double
    function.argtypes = argument_types or [ctypes.c_double]
    return function


def is_moderate(x):
    """Far from the limits of a float, which is as much as `fast` and `f32` promise."""
    return x == 0 or 2.0**-40 < abs(x) < 2.0**60


def rounded(x, width, toward_zero=False):
    """An int or a float, rounded once to a floating-point format."""
    if x == 0 or not math.isfinite(x) or (width == 64 and isinstance(x, float)):
        return float(x)
    digits, lowest, _ = FORMATS[width]
    exponent = abs(x).bit_length() if isinstance(x, int) else math.frexp(x)[1]
    step = Fraction(2)**(max(exponent, lowest + 1) - digits)
    steps = abs(Fraction(x)) / step
    size = (math.floor(steps) if toward_zero else round(steps)) * step
    largest = (2**digits - 1) * 2**(2 - lowest - digits)
    if size > largest:
        size = largest if toward_zero else math.inf
    return math.copysign(size, x)


class ExactOnly(int):
    """An integer or a boolean that may differ where doubles are approximated."""


@dataclass(frozen=True)
class Real:
    value: float
    # How far an approximation may be from `value`, in units of its relative precision. None for a
    # number that was only moved: that keeps every bit, a NaN's payload too.
    slack: float | None = None

    @functools.cached_property
    def error(self):
        """The slack that it brings to an operation."""
        if not is_moderate(self.value):
            return UNBOUNDED
        if self.slack is not None:
            return self.slack
        return 0.0 if ctypes.c_float(self.value).value == self.value else abs(self.value)

    @property
    def is_nan(self):
        return math.isnan(self.value)

    def __add__(self, other):
        return computed(self.value + other.value, self.error + other.error)

    def __sub__(self, other):
        return computed(self.value - other.value, self.error + other.error)

    def __mul__(self, other):
        return computed(self.value * other.value,
                        self.error * abs(other.value) + other.error * abs(self.value))

    def __truediv__(self, other):
        if other.value == 0:
            return computed(self.value * math.copysign(math.inf, other.value), UNBOUNDED)
        quotient = self.value / other.value
        return computed(quotient, (self.error + abs(quotient) * other.error) / abs(other.value))

    def __neg__(self):
        return computed(-self.value, self.error)


def computed(value, inherited_error):
    bounded = is_moderate(value) and math.isfinite(inherited_error)
    return Real(value, inherited_error + abs(value) if bounded else UNBOUNDED)


ZERO, ONE, TWO, THREE = (Real(float(i)) for i in range(4))


def stepwise(function):
    """Lifts a discontinuous function of floats: an error in its operands has no bound after it."""
    def lifted(*operands):
        result = function(*(x.value for x in operands))
        sure = all(x.error == 0 for x in operands)
        if isinstance(result, float):
            return computed(result, 0 if sure else UNBOUNDED)
        return result if sure or result is None else ExactOnly(result)
    return lifted


_sqrt = libm("sqrt")
_fma = libm("fma", *[ctypes.c_double] * 3)
_ldexp = libm("ldexp", ctypes.c_double, ctypes.c_int)


def sqrt(x):
    root = _sqrt(x.value)
    return computed(root, x.error / root if root > 0 else UNBOUNDED)


def fma(a, b, c):
    return computed(_fma(a.value, b.value, c.value), (a * b + c).error)


def ldexp(x, exponent):
    exponent = max(-5000, min(5000, exponent))
    return computed(_ldexp(x.value, exponent), _ldexp(x.error, exponent))


def _choice(pick):
    def choose(a, b):
        numbers = [x.value for x in (a, b) if not x.is_nan] or [math.nan]
        return computed(pick(numbers, key=lambda x: (x, math.copysign(1, x))), a.error + b.error)
    return choose


minimum, maximum = _choice(min), _choice(max)


def total(terms):
    return functools.reduce(operator.add, terms)


def dot(a, b):
    return total(x * y for x, y in zip(a, b))


def wrapped(integer, scalar):
    """The integer of that type with the same low bits."""
    bias = 1 << (scalar.width - 1) if scalar.kind == "s" else 0
    return (integer + bias) % (1 << scalar.width) - bias


def to_bytes(x, scalar):
    if scalar.kind == "f":
        return struct.pack("<" + FORMATS[scalar.width][2], x.value)
    return (x % (1 << scalar.width)).to_bytes(scalar.size, "little")


def from_bytes(data, scalar):
    if scalar.kind != "f":
        return int.from_bytes(data, "little", signed=scalar.kind == "s")
    x = Real(struct.unpack("<" + FORMATS[scalar.width][2], data)[0])
    # A driver may change its own types' NaNs, and flush their subnormal numbers.
    is_fragile = x.is_nan or 0 < abs(x.value) < 2.0**FORMATS[scalar.width][1]
    return None if is_fragile and scalar.width <= F32.width else x
