"""Conversions and bitcasts in which either side has 64 bits."""
import itertools
import math

from . import oracle
from .operands import any_bits, anything, between, convertible_to, near_ties, ordinary
from .oracle import Real, computed, from_bytes, rounded, stepwise, to_bytes, wrapped
from .shader import Shader
from .shapes import DVEC2, F16, F32, F64, S8, S16, S32, S64, U8, U16, U32, U64, vector


def narrowed(width, toward_zero=False):
    def convert(x):
        value = rounded(x.value, width, toward_zero)
        # An approximated double is rounded twice, so a tie may go either way.
        return computed(value, 0 if x.error == 0 else oracle.UNBOUNDED)
    return convert


def to_and_from_integer(s, real, integer):
    letter, width = integer.scalar.kind.upper(), real.scalar.width
    s.test_each(f"OpConvertFTo{letter}", integer, [s.operand(real, convertible_to(integer.scalar))],
                stepwise(math.trunc))
    s.test_each(f"OpConvert{letter}ToF", real, [s.operand(integer)],
                lambda i: computed(float(i), 0) if width == 64 else Real(rounded(i, width)))


def to_and_from_float(s, double, real):
    width = real.scalar.width
    s.test_each("OpFConvert", real, [s.operand(double, near_ties(width))], narrowed(width))
    s.test_each("OpFConvert", double, [s.operand(real)], lambda x: computed(x.value, 0))


def resize(s, source, target):
    """The instruction decides how to extend, whatever the operand's type says."""
    x = s.operand(source)
    for letter, kinds in (("S", {"s", "u"}), ("U", {"u"})):
        if target.scalar.kind in kinds:
            view = {"S": (S8, S16, S32, S64), "U": (U8, U16, U32, U64)}[letter]
            as_read = next(t for t in view if t.width == source.scalar.width)
            s.test_each(f"Op{letter}Convert", target, [x], lambda i: wrapped(i, as_read))


def reinterpret(s, source, target, instruction="OpBitcast"):
    def cast(value):
        data = b"".join(to_bytes(x, source.scalar) for _, x in source.scalars(value))
        size = target.scalar.size
        pieces = iter(data[i:i + size] for i in range(0, len(data), size))
        return target.build(lambda scalar: from_bytes(next(pieces), scalar))
    draw = anything if source.scalar == F64 else any_bits
    s.test(instruction, target, [s.operand(source, draw)], cast)


def bitcasts(s, wide_scalars, other_scalars):
    for wide, other, count in itertools.product(wide_scalars, other_scalars, (1, 2, 3, 4)):
        other_count = count * 64 // other.width
        if wide != other and other_count <= 4:
            reinterpret(s, vector(wide, count), vector(other, other_count))
            reinterpret(s, vector(other, other_count), vector(wide, count))


def doubles(s, counts):
    for count in counts:
        double = vector(F64, count)
        for integer in (S32, U32):
            to_and_from_integer(s, double, double.of(integer))
        to_and_from_float(s, double, double.of(F32))
    bitcasts(s, [F64], [U32, S32, F32])
    reinterpret(s, vector(U32, 2), F64, "PackDouble2x32")
    reinterpret(s, F64, vector(U32, 2), "UnpackDouble2x32")


def doubles_and_small_types(s, counts):
    for count in counts:
        double = vector(F64, count)
        for integer in (S8, U8, S16, U16):
            to_and_from_integer(s, double, double.of(integer))
        to_and_from_float(s, double, double.of(F16))
    bitcasts(s, [F64], [U16, S16, F16])
    s.test_each("Ldexp", DVEC2, [s.operand(DVEC2), s.operand(vector(S16, 2), between(-30, 30))],
                oracle.ldexp)


def doubles_and_int64(s, counts):
    for count, integer in itertools.product(counts, (S64, U64)):
        to_and_from_integer(s, vector(F64, count), vector(integer, count))
    bitcasts(s, [F64], [U64, S64])
    s.test("Ldexp", F64, [s.operand(F64, ordinary), s.operand(S64, between(-30, 30))], oracle.ldexp)


def int64(s, counts):
    for count, wide in itertools.product(counts, (S64, U64)):
        to_and_from_integer(s, vector(F32, count), vector(wide, count))
        for narrow in (S32, U32):
            resize(s, vector(wide, count), vector(narrow, count))
            resize(s, vector(narrow, count), vector(wide, count))
    bitcasts(s, [U64], [S64, U32, F32])


def int64_and_small_types(s, counts):
    for count, wide, narrow in zip(itertools.cycle(counts), (S64, U64) * 2, (S8, U16, S16, U8)):
        resize(s, vector(wide, count), vector(narrow, count))
        resize(s, vector(narrow, count), vector(wide, count))
    for count, wide in zip(itertools.cycle(counts), (S64, U64)):
        to_and_from_integer(s, vector(F16, count), vector(wide, count))
    bitcasts(s, [S64], [U16, F16])


def rounding_decorations(s, counts):
    """Vulkan allows them on a conversion to a half that is stored, even without Float16."""
    for count, mode in itertools.product(counts, ("RTE", "RTZ")):
        x = s.operand(vector(F64, count), near_ties(16))
        half = s.test_each("OpFConvert", x.type.of(F16), [x], narrowed(16, mode == "RTZ"))
        s.decorations.append(f"OpDecorate {half.id} FPRoundingMode {mode}")
    s.test_each("OpFConvert", DVEC2, [s.operand(vector(F16, 2))], lambda x: computed(x.value, 0))
    s.capabilities.remove("Float16")


def int64_and_stored_types(s, counts):
    """Types that a shader may only load, convert and store."""
    for count, narrow in itertools.product(counts, (S16, U8)):
        resize(s, vector(U64, count), vector(narrow, count))
        resize(s, vector(narrow, count), vector(U64, count))
    s.capabilities -= {"Int8", "Int16"}


def shaders(long):
    for function in (doubles, doubles_and_small_types, doubles_and_int64, int64,
                     int64_and_small_types, rounding_decorations, int64_and_stored_types):
        s = Shader(f"convert_{function.__name__}")
        function(s, (1, 2, 3, 4) if long else (1, 2))
        yield s
