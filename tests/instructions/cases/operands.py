"""Random operands. Each function takes a generator, a scalar type and the invocation's index.

The first invocations get numbers that a float holds, so that even `f32` must round and compare them
right. Then come numbers of 53 bits, and last the special values."""
import math

from .oracle import Real, from_bytes, rounded, wrapped

LANES = 32
_FIRST_FULL, _FIRST_SPECIAL = 10, 22
_SPECIAL_BITS = (0, 1, 0x000FFFFFFFFFFFFF, 0x0010000000000000, 0x7FEFFFFFFFFFFFFF,
                 0x7FF0000000000000, 0x7FF8000000000000, 0x7FF0000000000001, 0x7FF4ABCD00001234,
                 0x3FF0000000000001, 0x4330000000000001, 0x3FDFFFFFFFFFFFFF)


def ordinary(rng, scalar, lane):
    """Finite, and of moderate size."""
    if scalar.kind == "bool":
        return rng.getrandbits(1)
    if scalar.kind != "f":
        edges = (0, 1, -1, 1 << 31, (1 << 32) - 1, 1 << 32, 1 << (scalar.width - 1))
        bits = rng.choice((1, -1)) * rng.getrandbits(rng.randint(1, scalar.width))
        return wrapped(rng.choice(edges) if lane >= _FIRST_SPECIAL else bits, scalar)
    if lane < _FIRST_FULL:
        return Real(rng.randint(-14, 14) / 4)
    return Real(rounded(rng.choice((1, -1)) * rng.uniform(1, 2) * 2.0**rng.randint(-3, 5),
                        scalar.width))


def anything(rng, scalar, lane):
    if scalar.kind != "f" or scalar.width != 64 or lane < _FIRST_SPECIAL or rng.random() < 0.25:
        return ordinary(rng, scalar, lane)
    bits = rng.choice(_SPECIAL_BITS) | rng.getrandbits(1) << 63
    return from_bytes(bits.to_bytes(8, "little"), scalar)


def any_bits(rng, scalar, _lane):
    return from_bytes(rng.randbytes(scalar.size), scalar) or ordinary(rng, scalar, 0)


def between(low, high):
    return lambda rng, _scalar, _lane: rng.randint(low, high)


def one_of(*values):
    return lambda _rng, _scalar, lane: values[lane % len(values)]


def convertible_to(integer):
    """Reals from the whole range of an integer type."""
    def draw(rng, scalar, lane):
        digits = min(integer.width - (integer.kind == "s"), 15 if scalar.width == 16 else 64)
        sign = rng.choice((1, -1)) if integer.kind == "s" else 1
        x = sign * rng.uniform(0.5, 1) * 2.0**rng.choice((digits, rng.randint(0, digits)))
        width = min(scalar.width, 32) if lane < _FIRST_FULL else scalar.width
        return Real(rounded(x, width, toward_zero=True))
    return draw


def near_ties(width):
    """Doubles at or just beside the midpoint of two narrower floats: rounding twice goes wrong."""
    def draw(rng, scalar, lane):
        x = ordinary(rng, scalar, lane).value
        if lane < _FIRST_FULL:
            return Real(x)
        x = rounded(x, width)
        tie = x + math.ulp(x) * 2.0**(28 if width == 32 else 41)
        edge = rng.choice((0.0, math.inf, math.nan, 1e300, 1e-300)) if lane % 8 == 7 else None
        return Real(tie + rng.randint(-1, 1) * math.ulp(tie) if edge is None else -edge)
    return draw
