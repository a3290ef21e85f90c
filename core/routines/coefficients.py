"""Derives the constants and polynomials of the elementary functions, in exact arithmetic.

Usage: coefficients.py FOLDER

Writes a GLSL file there for each arithmetic. A polynomial starts as a long Taylor series. Its
highest term is then traded for a multiple of a Chebyshev polynomial, again and again, while the
changes add up to less than the error allowed. The result is close to the best of its degree.
"""

import struct
import sys
from fractions import Fraction
from math import factorial
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

TAYLOR_TERMS = 36
WORKING_BITS = 160
PAIR_BITS = 43
TURN_WORDS = 39
TURN_LEADING_ZEROS = 84  # see windowFor() in glsl/elementary/turns.glsl


def odd_series(n: int, sign: int, bits: int) -> Fraction:
    """atanh(1 / n), or atan(1 / n) if `sign` is -1."""
    unit = 1 << bits + 16
    count = bits // (2 * n.bit_length() - 2) + 2
    return Fraction(sum(sign ** k * (unit // ((2 * k + 1) * n ** (2 * k + 1)))
                        for k in range(count)), unit)


def pi(bits: int) -> Fraction:
    return 16 * odd_series(5, -1, bits) - 4 * odd_series(239, -1, bits)  # Machin's formula


PI = pi(WORKING_BITS)
LN_2 = 2 * odd_series(3, 1, WORKING_BITS)
REALS = {"LN_2": LN_2, "QUARTER_PI": PI / 4, "DEGREE": PI / 180, "RADIAN": 180 / PI}


class Series(NamedTuple):
    """A function of z, from 0 to `end`."""
    name: str
    end: Fraction
    term: Callable[[int], Fraction]  # the coefficient of z^k


# For fixed point and doubles. Their values are from 1/4 to 1.
# (2^z - 1) / z
EXP = Series("expSeries", Fraction(1), lambda k: LN_2 ** (k + 1) / factorial(k + 1))
# sin(f * pi / 2) / (2 * f), where z = f^2
SINE = Series("sineSeries", Fraction(1),
              lambda k: (-1) ** k * (PI / 2) ** (2 * k + 1) / (2 * factorial(2 * k + 1)))
# atan(t) / (2 * t), where z = 4 * t^2
ATAN = Series("atanSeries", Fraction("0.78"), lambda k: Fraction(-1, 4) ** k / (4 * k + 2))
# log2((1 + s) / (1 - s)) / (4 * s), where z = 16 * s^2
LOG = Series("logSeries", Fraction("0.4725"), lambda k: Fraction(1, 16) ** k / (4 * k + 2) / LN_2)
# 32 * (atanh(s) / s - 1) / z, with the same z
LOG_TAIL = Series("logTailSeries", LOG.end, lambda k: 2 * Fraction(1, 16) ** k / (2 * k + 3))

# For pairs of floats. z is the square of the argument, by which an odd function is divided.
PAIR_SERIES = (
    Series("coshSeries", Fraction("0.1202"), lambda k: Fraction(1, factorial(2 * k))),
    Series("sinhSeries", Fraction("0.1202"), lambda k: Fraction(1, factorial(2 * k + 1))),
    Series("sineSeries", SINE.end, lambda k: 2 * SINE.term(k)),
    Series("atanSeries", ATAN.end / 4, lambda k: Fraction((-1) ** k, 2 * k + 1)),
    Series("twiceAtanhSeries", Fraction("0.0401"), lambda k: Fraction(2, 2 * k + 1)),
)


def chebyshev_polynomials(count: int) -> list[list[int]]:
    """Their coefficients, for the interval from 0 to 1."""
    found = [[1], [-1, 2]]
    while len(found) < count:
        before, last = found[-2:]
        found.append([4 * raised - 2 * same - earlier for raised, same, earlier
                      in zip([0, *last], [*last, 0], [*before, 0, 0])])
    return found


def economized(series: Series, bits: int) -> list[Fraction]:
    """The coefficients of a polynomial that is off by less than 2^-bits."""
    unit = 1 << WORKING_BITS
    terms = [round(series.term(k) * series.end ** k * unit) for k in range(TAYLOR_TERMS)]
    # All these series fall fast enough that the last term bounds the rest.
    error = abs(terms[-1])
    for chebyshev in reversed(chebyshev_polynomials(TAYLOR_TERMS)):
        multiple = terms[-1] // chebyshev[-1]
        error += abs(multiple) + chebyshev[-1]
        if error > unit >> bits:
            break
        terms = [term - multiple * part for term, part in zip(terms, chebyshev[:-1])]
    if len(terms) == TAYLOR_TERMS:
        raise ValueError(f"{series.name} needs more terms")
    return [Fraction(term, unit) / series.end ** k for k, term in enumerate(terms)]


def economized_above_zero(series: Series, bits: int) -> list[Fraction]:
    """The same with the true value at 0, so that exp(0) is 1."""
    rest = series._replace(term=lambda k: series.term(k + 1) * series.end)
    return [series.term(0), *(term / series.end for term in economized(rest, bits))]


def function(kind: str, series: Series, steps: Iterator[str]) -> str:
    body = "".join(f"    {line}\n" for line in (f"{kind} sum;", *steps, "return sum;"))
    return f"{kind} {series.name}({kind} z)\n{{\n{body}}}"


def words(value: Fraction, count: int) -> list[str]:
    """The first words after the point, the highest first."""
    if not 0 <= value < 1:
        raise ValueError("a constant does not fit its words")
    return [f"{int(value * 2 ** (32 * i + 32)) & 0xFFFFFFFF:#010x}u" for i in range(count)]


def vector(value: Fraction, count: int) -> str:
    return f"uvec{count}({', '.join(reversed(words(value, count)))})"


def split(value: Fraction) -> tuple[Fraction, int]:
    """A number from 1 to 2, and an exponent."""
    exponent = int(value * 2 ** 64).bit_length() - 65
    return value / Fraction(2) ** exponent, exponent


def turn_table() -> str:
    bits = words(1 / (2 * pi(32 * TURN_WORDS)) / 2 ** TURN_LEADING_ZEROS, TURN_WORDS)
    return f"const uint TURNS_PER_RADIAN[] = uint[]({', '.join(bits)});"


# ---- In fixed point ----


def fixed_steps(series: Series, bits: int) -> Iterator[str]:
    """Horner's rule on magnitudes. One word is enough as long as the sum is tiny."""
    terms = economized(series, bits)
    terms[0] = min(terms[0], 1 - Fraction(1, 2 ** 63) - sum(terms[1:]))  # keeps values below 1
    sizes = [abs(term) for term in terms]
    adds = [low * high > 0 for low, high in zip(terms, terms[1:])]
    if any(not add and low <= high * series.end for add, low, high in zip(adds, sizes, sizes[1:])):
        raise ValueError(f"a sum of {series.name} may be negative")
    lift = min(bits - 31, 31)
    degree = len(terms) - 1
    first_short = next(k for k in range(degree + 1) if sum(sizes[k:]) * 2 ** lift < 1)
    yield f"uint tail = {words(sizes[degree] * 2 ** lift, 1)[0]};"
    for k in reversed(range(first_short, degree)):
        yield f"tail = {words(sizes[k] * 2 ** lift, 1)[0]} {'-+'[adds[k]]} highWord(z.y, tail);"
    product = f"shiftRight(uvec2(0, highWord(z.y, tail)), {lift})"
    for k in reversed(range(first_short)):
        yield f"sum = {'add' if adds[k] else 'subtract'}({vector(sizes[k], 2)}, {product});"
        product = "highHalf(z, sum)"


def fixed_source() -> Iterator[str]:
    yield turn_table()
    for name, value in REALS.items():
        significand, exponent = split(value)
        yield f"const Real {name} = Real({vector(significand / 2, 2)}, {exponent});"
    yield f"const Long LOG2_E = Long({vector(1 / LN_2 / 2, 3)}, 0);"
    for series, bits in ((EXP, 57), (SINE, 58), (ATAN, 57), (LOG, 58), (LOG_TAIL, 61)):
        yield function("Fixed", series, fixed_steps(series, bits))


# ---- In pairs of doubles or floats ----


class Pairs(NamedTuple):
    """How to write code for one kind of pair."""
    part: str
    part_bits: int
    literal: Callable[[Fraction], str]
    pair_literal: Callable[[Fraction], str]
    plain_z: str
    product: str


def pair_steps(terms: list[Fraction], end: Fraction, bits: int, of: Pairs) -> Iterator[str]:
    """Horner's rule. One part is enough as long as its rounding errors do not show."""
    degree = len(terms) - 1
    first_short = next(k for k in range(degree + 1)
                       if abs(terms[k]) * end ** k * 2 ** (bits - of.part_bits) < 1)
    yield f"precise {of.part} plain = {of.plain_z}, tail = {of.literal(terms[degree])};"
    for k in reversed(range(first_short, degree)):
        yield f"tail = fma(tail, plain, {of.literal(terms[k])});"
    yield "tail *= plain;"
    smaller = "tail"
    for k in reversed(range(first_short)):
        yield f"sum = plusSmaller({of.pair_literal(terms[k])}, {smaller});"
        smaller = f"{of.product}(sum, z)"


def double(value: Fraction) -> str:
    return f"{float(value)!r}lf"


def double_pair(value: Fraction) -> str:
    return f"Pair({double(value)}, {double(value - Fraction(float(value)))})"


def single(value: Fraction) -> str:
    return repr(struct.unpack("f", struct.pack("f", float(value)))[0])


def float_pair(value: Fraction) -> str:
    """The head, and its excess."""
    return f"vec2({single(value)}, {single(Fraction(float(single(value))) - value)})"


DOUBLES = Pairs("double", 53, double, double_pair, "valueOf(z)", "times")
FLOATS = Pairs("float", 24, single, float_pair, "z.x", "looseProduct")


def native_source() -> Iterator[str]:
    yield turn_table()
    for name, value in {**REALS, "LOG2_E": 1 / LN_2}.items():
        yield f"const Real {name} = Real({double_pair(value)}, 0);"
    for series, bits in ((EXP, 57), (SINE, 57), (ATAN, 57), (LOG, 57),
                         (LOG._replace(name="preciseLogSeries"), 68)):
        steps = pair_steps(economized(series, bits), series.end, bits, DOUBLES)
        yield function("Fixed", series, steps)


def pair_source() -> Iterator[str]:
    yield turn_table()
    for name, value in {**REALS, "LOG2_E": 1 / LN_2}.items():
        yield f"const vec2 {name} = {float_pair(value)};"
    # The first two have 16 bits, so that their products with an exponent are exact.
    high, middle = (Fraction(int(LN_2 * 2 ** bits), 2 ** bits) for bits in (16, 32))
    parts = ", ".join(single(part) for part in (high, middle - high, LN_2 - middle))
    yield f"const vec3 LN_2_PARTS = vec3({parts});"
    for series in PAIR_SERIES:
        steps = pair_steps(economized_above_zero(series, PAIR_BITS), series.end, PAIR_BITS, FLOATS)
        yield function("vec2", series, steps)


def main() -> None:
    for name, lines in (("fixed", fixed_source()), ("native", native_source()),
                        ("pair", pair_source())):
        text = "\n".join(["// Generated by coefficients.py.", *lines, ""])
        Path(sys.argv[1], f"{name}_constants.glsl").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
