"""Compares one scalar that each invocation wrote with what it should be."""
import math
import struct
from dataclasses import dataclass

from .oracle import FORMATS, UNBOUNDED, ExactOnly, Real, to_bytes
from .shapes import Type

# The relative error that one operation may add. Vulkan lets a float division be 2.5 ULP off.
UNITS = {"exact": 2.0**-52, "fast": 2.0**-44, "f32": 2.0**-22}


@dataclass
class Check:
    label: str
    scalar: Type
    offset: int
    expected: tuple
    any_order: bool  # the specification leaves the order of the roundings open

    def is_approximate(self, expected, precision):
        return precision != "exact" or (self.any_order and math.isfinite(expected.value))

    def can_refuse(self, expected, precision):
        """Whether there is any wrong result."""
        if isinstance(expected, Real):
            return expected.slack != UNBOUNDED or not self.is_approximate(expected, precision)
        return not (expected is None or isinstance(expected, ExactOnly) and precision != "exact")

    def accepts(self, data, expected, precision):
        if not self.can_refuse(expected, precision) or data == to_bytes(expected, self.scalar):
            return True
        if not isinstance(expected, Real) or expected.slack is None:
            return False
        (got,) = struct.unpack("<" + FORMATS[self.scalar.width][2], data)
        if not self.is_approximate(expected, precision):
            return expected.is_nan and math.isnan(got)
        return abs(got - expected.value) <= expected.slack * UNITS[precision]

    def mismatches(self, output, stride, precision):
        """Gives the first one."""
        for lane, expected in enumerate(self.expected):
            start = lane * stride + self.offset
            data = output[start:start + self.scalar.size]
            if not self.accepts(data, expected, precision):
                yield (f"{self.label}, invocation {lane}: got {data[::-1].hex()}, expected "
                       f"{to_bytes(expected, self.scalar)[::-1].hex()} ({expected})")
                return
