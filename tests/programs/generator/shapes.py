"""The types of generated programs, and their values on the host.

A value is a bool, an int, a float or a tuple of values; None marks what was never written."""
import functools
import math
import struct
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Type:
    name: str
    kind: str  # bool, int, uint, float, vector, matrix, array or struct
    parts: tuple = ()
    code: str = ""  # a scalar's, for `struct`
    prefix: str = ""  # of a scalar's vectors

    @functools.cached_property
    def scalar(self):
        """The type of its first number."""
        return self.parts[0].scalar if self.parts else self

    @functools.cached_property
    def bits(self):
        return 8 * struct.calcsize(self.scalar.code)

    @functools.cached_property
    def leaves(self):
        return sum((part.leaves for part in self.parts), ()) or (self,)

    @functools.cached_property
    def alignment(self):
        """In std430."""
        if self.kind == "vector":
            return self.bits // 8 * (2 if len(self.parts) == 2 else 4)
        return max((part.alignment for part in self.parts), default=self.bits // 8)


BOOL = Type("bool", "bool", code="I", prefix="b")
INT = Type("int", "int", code="i", prefix="i")
UINT = Type("uint", "uint", code="I", prefix="u")
FLOAT = Type("float", "float", code="f")
INT64 = Type("int64_t", "int", code="q", prefix="i64")
UINT64 = Type("uint64_t", "uint", code="Q", prefix="u64")
DOUBLE = Type("double", "float", code="d", prefix="d")
NARROWER = {DOUBLE: FLOAT, INT64: INT, UINT64: UINT}


@functools.cache
def vector(scalar, count):
    return Type(f"{scalar.prefix}vec{count}", "vector", (scalar,) * count)


@functools.cache
def matrix(scalar, count):
    return Type(f"{scalar.prefix}mat{count}", "matrix", (vector(scalar, count),) * count)


@functools.cache
def array(element, count):
    return Type(f"{element.name}[{count}]", "array", (element,) * count)


@functools.cache
def record(*members):
    name = "_".join(each.name.replace("[", "x").replace("]", "") for each in members)
    return Type(f"S_{name}", "struct", members)


def narrowed(type):
    """The same type with 32 bits in place of 64."""
    if not type.parts:
        return NARROWER.get(type, type)
    if type.kind == "struct":
        return record(*map(narrowed, type.parts))
    first = type.scalar if type.kind == "matrix" else type.parts[0]
    maker = {"vector": vector, "matrix": matrix, "array": array}[type.kind]
    return maker(narrowed(first), len(type.parts))


def make_value(type, make_scalar):
    if type.parts:
        return tuple(make_value(part, make_scalar) for part in type.parts)
    return make_scalar(type)


def flat(value):
    return [x for part in value for x in flat(part)] if isinstance(value, tuple) else [value]


def wrapped(integer, scalar):
    """The integer of that type with the same low bits."""
    bias = 1 << (scalar.bits - 1) if scalar.kind == "int" else 0
    return (integer + bias) % (1 << scalar.bits) - bias


def aligned(offset, type):
    return offset + -offset % type.alignment


@functools.cache
def layout(type):
    """The std430 offset of each number, and the size."""
    offsets, end = [], 0
    for part in type.parts:
        inner, size = layout(part)
        start = aligned(end, part)
        offsets += [start + offset for offset in inner]
        end = start + size
    if not type.parts:
        return [0], type.bits // 8
    return offsets, end if type.kind == "vector" else aligned(end, type)


def to_bytes(value, type):
    offsets, size = layout(type)
    data = bytearray(size)
    for x, scalar, offset in zip(flat(value), type.leaves, offsets):
        struct.pack_into(scalar.code, data, offset, x)
    return bytes(data)


def from_bytes(data, type):
    numbers = (struct.unpack_from(scalar.code, data, offset)[0]
               for scalar, offset in zip(type.leaves, layout(type)[0]))
    return make_value(type, lambda _: next(numbers))


def is_same(a, b, type):
    """Bit for bit, but any NaN stands for another, and a driver may lose a float zero's sign."""
    return all((x == y and (scalar is not DOUBLE or math.copysign(1, x) == math.copysign(1, y)))
               or (x != x and y != y) for x, y, scalar in zip(flat(a), flat(b), type.leaves))
