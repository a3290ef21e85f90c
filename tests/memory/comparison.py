"""Runs a shader with lavapipe's native 64-bit types and with ours, and compares every byte.

lavapipe is no oracle for arithmetic, so the shaders move values, or compute with small integers.
"""
import random
import struct
import unittest

from testbed import Device, Uniform

PRECISIONS = ("exact", "fast", "f32")
HEADER = """#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
"""


def noise(size, seed=0):
    """Bytes that make doubles of every kind, so that no rounding goes unseen."""
    return random.Random(seed).randbytes(size)


def doubles(values):
    values = list(values)
    return struct.pack(f"{len(values)}d", *values)


def ints(*values):
    return struct.pack(f"{len(values)}i", *values)


def replaced(data, offset, part):
    return data[:offset] + part + data[offset + len(part):]


def first_difference(actual, expected):
    at = next(i for i, (a, b) in enumerate(zip(actual, expected)) if a != b) // 8 * 8
    return f"at byte {at}: {actual[at:at + 8].hex()} instead of {expected[at:at + 8].hex()}"


def flatten(buffers):
    return [each for item in buffers for each in (item if isinstance(item, list) else [item])]


class Comparison(unittest.TestCase):
    extensions = "all"

    @classmethod
    def setUpClass(cls):
        cls.native = Device(native=True, extensions=cls.extensions, validation="off",
                            driver="lavapipe")
        cls.addClassCleanup(cls.native.close)
        cls.devices = {}
        for precision in PRECISIONS:
            # The integers stay native beside exact doubles, where the driver has them.
            int64 = "auto" if precision == "exact" else "force"
            cls.devices[precision] = Device(f"precision={precision} int64={int64}",
                                            extensions=cls.extensions)
            cls.addClassCleanup(cls.devices[precision].close)

    def expect_runs(self, run, expected, precisions=PRECISIONS):
        """`run` takes a device and gives its buffers."""
        for precision in precisions:
            with self.subTest(precision=precision):
                device = self.devices[precision]
                for index, (ours, theirs) in enumerate(zip(flatten(run(device)), expected)):
                    if ours != theirs:
                        self.fail(f"buffer {index} {first_difference(ours, theirs)}")
                device.check_dumps(text=False)

    def expect(self, code, bindings, expected):
        self.expect_runs(lambda device: device.run(code, bindings), expected)

    def compare_runs(self, run, before, precisions=PRECISIONS):
        expected = flatten(run(self.native))
        self.assertNotEqual(expected, flatten(before), "the shader does nothing")
        self.expect_runs(run, expected, precisions)
        return expected

    def compare(self, code, bindings, precisions=PRECISIONS, **arguments):
        before = [each.content if isinstance(each, Uniform) else each for each in bindings]
        return self.compare_runs(lambda device: device.run(code, bindings, **arguments), before,
                                 precisions)
