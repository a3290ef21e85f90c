"""SPIR-V types, and their std430 layout."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str  # its ID in the assembly, without the %
    kind: str  # f, s, u, bool, vector, matrix, array, struct or pointer
    width: int = 0
    parts: tuple = ()
    storage: str = ""

    @property
    def scalar(self):
        return self.parts[0].scalar if self.parts else self

    def of(self, scalar):
        """The scalar or vector type of this shape with another component type."""
        return vector(scalar, len(self.parts) or 1)

    @property
    def alignment(self):
        if self.kind == "vector":
            return self.scalar.size * (2 if len(self.parts) == 2 else 4)
        return self.parts[0].alignment if self.parts else self.size

    @property
    def stride(self):
        """From one part of a vector or a matrix to the next."""
        return self.parts[0].alignment

    @property
    def size(self):
        return self.stride * len(self.parts) if self.parts else self.width // 8

    def build(self, make_scalar):
        """A value of this type, as nested lists."""
        if self.parts:
            return [part.build(make_scalar) for part in self.parts]
        return make_scalar(self)

    def scalars(self, value, offset=0):
        """Each scalar of a value with its offset. None is a value that is undefined as a whole."""
        if not self.parts:
            yield offset, value
        for i, part in enumerate(self.parts):
            yield from part.scalars(value and value[i], offset + i * self.stride)


def _scalars(kind, *widths):
    return (Type(f"{kind}{width}", kind, width) for width in widths)


F16, F32, F64 = _scalars("f", 16, 32, 64)
S8, S16, S32, S64 = _scalars("s", 8, 16, 32, 64)
U8, U16, U32, U64 = _scalars("u", 8, 16, 32, 64)
BOOL = Type("bool", "bool")


def vector(scalar, count):
    if count == 1:
        return scalar
    return Type(f"v{count}{scalar.name}", "vector", parts=(scalar,) * count)


def matrix(columns, rows):
    return Type(f"m{columns}v{rows}f64", "matrix", parts=(vector(F64, rows),) * columns)


def array(element, count, tag=""):
    """A tag makes a second type of the same shape."""
    return Type(f"a{count}{element.name}{tag}", "array", parts=(element,) * count)


def struct(name, *members):
    return Type(name, "struct", parts=members)


def pointer(storage, pointee):
    return Type(f"{storage}_{pointee.name}", "pointer", parts=(pointee,), storage=storage)


DVEC2, DVEC3, DVEC4 = (vector(F64, count) for count in (2, 3, 4))
