"""Random expressions give the right bits in `exact`, those of a NaN too, whichever routines are
chosen for them and in whichever form they pass values on. Usage: test_expressions.py [COUNT]"""
import math
import random
import struct
import sys
import unittest

import testbed

COUNT = int(sys.argv.pop(1)) if sys.argv[1:] else 6
TARGETS = ("portable", "swiftshader", "lavapipe", "apple", "adreno")
INPUTS, STATEMENTS, LANES = 4, 12, 1024
SIGN, INFINITE, QUIET_NAN, LOW_WORD = 1 << 63, 0x7ff << 52, 0xfff << 51, (1 << 32) - 1
CONSTANTS = (0.0, 1.0, 2.0, 8.0, 0.25, 0.1, 0.75, 3.0, 1e10, 1e-290, 1e300, 1e-310,
             2.0 ** 1023, 2.0 ** -1022, 2.0 ** -1030)


def bits_of(number):
    return struct.unpack("Q", struct.pack("d", number))[0]


def number_of(bits):
    return struct.unpack("d", struct.pack("Q", bits))[0]


# The host gives each number. Which NaN an operation gives is as docs/precision.md says.

def add(a, b):
    small, large = sorted((a & ~SIGN, b & ~SIGN))
    if large < INFINITE:
        return bits_of(number_of(a) + number_of(b))
    sign = a & b if small == large else a if a & ~SIGN == large else b
    clashes = small >= INFINITE and (a ^ b) & SIGN
    return sign & SIGN | (QUIET_NAN | large & LOW_WORD if clashes else large)


def multiply(a, b):
    small, large = sorted((a & ~SIGN, b & ~SIGN))
    if large < INFINITE:
        return bits_of(number_of(a) * number_of(b))
    return (a ^ b) & SIGN | (large if small else QUIET_NAN | large & LOW_WORD)


def divide(a, b):
    top, bottom = a & ~SIGN, b & ~SIGN
    if max(top, bottom) > INFINITE or top == bottom in (0, INFINITE):
        return (a ^ b) & SIGN | QUIET_NAN
    return bits_of(number_of(a) / number_of(b)) if bottom else (a ^ b) & SIGN | INFINITE


def root(x):
    if x > SIGN:
        return QUIET_NAN | x & LOW_WORD
    return x if INFINITE <= x < SIGN else bits_of(math.sqrt(number_of(x)))


def widen(word):
    if word & 0x7f800000 == 0x7f800000:
        return word >> 31 << 63 | INFINITE | (word & 0x7fffff) << 29
    return bits_of(struct.unpack("f", struct.pack("I", word))[0])


def scale(x, power):
    return x if x & ~SIGN >= INFINITE else bits_of(number_of(x) * 2.0 ** power)


def statement(rng, count):
    """Its text, and its value as a function of the `count` values before it."""
    i, j = (max(rng.randrange(count), rng.randrange(count)) for _ in range(2))
    k, constant = rng.randrange(INPUTS), rng.choice(CONSTANTS) * rng.choice((1, -1))
    text, c = f"({constant!r}lf)", bits_of(constant)
    is_power = abs(math.frexp(constant)[0]) == 0.5 and abs(constant) >= sys.float_info.min
    return rng.choice([
        (f"v{i} + v{j}", lambda v: add(v[i], v[j])),
        (f"v{i} - v{j}", lambda v: add(v[i], v[j] ^ SIGN)),
        (f"v{i} * v{j}", lambda v: multiply(v[i], v[j])),
        (f"v{i} * v{j} * v{k}", lambda v: multiply(multiply(v[i], v[j]), v[k])),
        (f"v{i} * v{k} - v{j}", lambda v: add(multiply(v[i], v[k]), v[j] ^ SIGN)),
        (f"(v{i} + v{j}) * v{k}", lambda v: multiply(add(v[i], v[j]), v[k])),
        (f"v{i} + v{j} - v{k}", lambda v: add(add(v[i], v[j]), v[k] ^ SIGN)),
        (f"v{i} * v{i} + v{j} * v{j}", lambda v: add(multiply(v[i], v[i]), multiply(v[j], v[j]))),
        (f"v{i} * v{k} + {text}", lambda v: add(multiply(v[i], v[k]), c)),
        (f"(v{i} * v{k} - 1) * v{k} + {text}",
         lambda v: add(multiply(add(multiply(v[i], v[k]), bits_of(-1.0)), v[k]), c)),
        (f"({text} - v{i}) * v{k}", lambda v: multiply(add(c, v[i] ^ SIGN), v[k])),
        (f"v{i} * {text}", lambda v: multiply(v[i], c)),
        (f"{text} * (v{i} * v{k})", lambda v: multiply(c, multiply(v[i], v[k]))),
        (f"v{i} / v{j}", lambda v: divide(v[i], v[j])),
        (f"v{i} / v{j} * v{k}", lambda v: multiply(divide(v[i], v[j]), v[k])),
        (f"v{i} / {text}",
         lambda v: multiply(v[i], bits_of(1 / constant)) if is_power else divide(v[i], c)),
        (f"sqrt(v{i})", lambda v: root(v[i])),
        (f"sqrt(v{i} * v{j}) * v{k}", lambda v: multiply(root(multiply(v[i], v[j])), v[k])),
        (f"sqrt(abs(v{i}))", lambda v: root(v[i] & ~SIGN)),
        (f"ldexp(v{i}, {k * 30 - 45})", lambda v: scale(v[i], k * 30 - 45)),
        (f"double(uintBitsToFloat(unpackDouble2x32(v{k}).y)) * v{i}",
         lambda v: multiply(widen(v[k] >> 32), v[i])),
    ])


def operands(rng):
    """Of one invocation. They are often equal, or close enough to cancel."""
    def fresh():
        field = rng.choice((0, 0, 1, 2, 500, 511, 512, 1535, 2046, 2047, 2047))
        field = field if rng.random() < is_extreme else rng.randint(1000, 1046)
        fraction = rng.choice((0, 0, 1, (1 << 52) - 1, *[rng.getrandbits(52)] * 4))
        return field << 52 | fraction >> rng.choice((0, 0, 0, rng.randrange(52)))
    is_extreme, values = rng.choice((0, 0.2, 0.8)), []
    for _ in range(INPUTS):
        near = values and rng.random() < 0.3
        size = rng.choice(values) ^ rng.getrandbits(rng.randrange(56)) if near else fresh()
        values.append(size ^ rng.choice((0, SIGN)))
    return values


def program(seed):
    """The shader, its input, and each invocation's row of values as it should leave them."""
    rng = random.Random(seed)
    statements = [statement(rng, INPUTS + i) for i in range(STATEMENTS)]
    width = INPUTS + STATEMENTS
    # A value that is stored is packed, so some are left to their other uses.
    stored = [i for i in range(INPUTS, width) if rng.random() < 0.7]
    lines = [f"double v{i} = x[at + {i}];" for i in range(INPUTS)]
    lines += [f"precise double v{i} = {text};" for i, (text, _) in enumerate(statements, INPUTS)]
    lines += [f"x[at + {i}] = v{i};" for i in stored]
    given, wanted = [], []
    for _ in range(LANES):
        values = operands(rng)
        given += values + [0] * STATEMENTS
        for _, evaluate in statements:
            values.append(evaluate(values))
        wanted.append([value * (i < INPUTS or i in stored) for i, value in enumerate(values)])
    source = "\n".join(["#version 450", "layout(local_size_x = 64) in;",
                        "layout(binding = 0) buffer Data { double x[]; };", "void main() {",
                        f"uint at = {width} * gl_GlobalInvocationID.x;", *lines, "}"])
    return source, struct.pack(f"{len(given)}Q", *given), wanted


class Expressions(unittest.TestCase):
    def test_each_target(self):
        with testbed.Device(native=True) as device:
            for seed in range(COUNT):
                source, data, wanted = program(seed)
                target, compact = TARGETS[seed % len(TARGETS)], ("never", "always")[seed % 6 == 5]
                code = testbed.rewrite(testbed.compile_glsl(source), "--fp64", "exact",
                                       "--target", target, "--compact", compact)
                (output,) = device.run(code, [data], groups=(LANES // 64,))
                for got, row in zip(struct.iter_unpack(f"{len(wanted[0])}Q", output), wanted):
                    self.assertEqual([*map(hex, got)], [*map(hex, row)], f"seed {seed}\n{source}")


if __name__ == "__main__":
    unittest.main()
