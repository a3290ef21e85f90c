"""The numbers that programs start from."""
import ctypes
import math

from .shapes import BOOL, FLOAT, wrapped

EXTREMES = (0.0, -0.0, 5e-324, -2.5e-310, 2.0**-1022, 1e-300, -3e-160, 1e155, -1e300, 2.0**53,
            1.7976931348623157e308, 2.0**31, 2.0**63)
NOT_FINITE = (math.inf, -math.inf, math.nan)


def power_of_two(chance):
    return chance.choice((1, 1, -1)) * 2.0**chance.randint(-6, 6)


def number(chance, scalar, extremes=()):
    """Of a moderate size, with few bits or many. A double may be one of `extremes`."""
    kind = chance.randrange(6)
    if scalar is BOOL:
        return kind < 3
    if scalar.kind != "float":
        if kind < 3:
            return chance.randint(-4 * (scalar.kind == "int"), 9)
        if kind == 3:
            return wrapped((1 << chance.randint(0, scalar.bits)) - chance.randrange(2), scalar)
        return wrapped(chance.getrandbits(scalar.bits), scalar) >> chance.choice((0, 0, 12, 28))
    if extremes and scalar is not FLOAT and chance.random() < 0.3:
        return chance.choice(extremes)
    x = (chance.randint(-12, 40) / 4 if kind < 2 else power_of_two(chance) if kind == 2 else
         chance.randint(-999, 999) / 10 if kind == 3 else chance.uniform(-1, 2) * 8**kind / 512)
    return ctypes.c_float(x).value if scalar is FLOAT else x
