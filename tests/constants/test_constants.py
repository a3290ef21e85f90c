"""Runs each emulated operation with some or all of its operands constant.

The operations and the host's results are those of tests/instructions. Each result must also have
the bits that the same precision gives when the same operands come from a buffer."""
import argparse
import fnmatch
import functools
import itertools
import math
import os
import random
import struct
import sys
import tempfile
from collections import Counter, namedtuple
from dataclasses import dataclass
from pathlib import Path

sys.path += [str(Path(__file__).parents[1] / suite) for suite in ("instructions", "programs")]

from cases import arithmetic, conversions, geometry, integers  # noqa: E402
from cases.operands import LANES  # noqa: E402
from cases.oracle import FORMATS, rounded  # noqa: E402
from cases.shader import Constants  # noqa: E402
from generator import spirv  # noqa: E402
from test_instructions import SWIFTSHADER, Offer  # noqa: E402
from testbed import Device, assemble  # noqa: E402

FAMILIES = (arithmetic, conversions, integers, geometry)
PRECISIONS = ("exact", "fast", "f32")
# These have no operands, or operands of types whose constants they may not declare.
WITHOUT_CONSTANTS = ("int64_clock", "convert_rounding_decorations",
                     "convert_int64_and_stored_types")
ALL, SOME = (True,), [(True, False), (False, True), (False, False, True), (True, True, False)]
# Numbers that a float holds, numbers of 53 bits, and special values.
KINDS_OF_NUMBER = (range(0, 10), range(10, 22), range(22, LANES))
PASS, FAILED = "pass", "FAILED"
# lavapipe has 64-bit types of its own, so it can show what spirv-opt made of a shader.
Devices = namedtuple("Devices", "layered native")


@dataclass(frozen=True)
class Variant:
    constants: Constants
    optimized: bool  # by spirv-opt -O

    def __str__(self):
        return (f"{'all' if self.constants.pattern == ALL else 'some'} "
                f"{'specialized' if self.constants.specialized else 'literal'}"
                f"{' after spirv-opt' * self.optimized}")


def variants(chance):
    """Endless. Each eight have each form with all operands constant and with some."""
    forms = list(itertools.product((False, True), repeat=2))
    while True:
        for specialized, optimized in chance.sample(forms, len(forms)):
            for pattern in (ALL, chance.choice(SOME)):
                lane = chance.choice(chance.choice(KINDS_OF_NUMBER))
                yield Variant(Constants(pattern, lane, specialized), optimized)


@functools.lru_cache(maxsize=64)
def shaders(family, long, constants=None):
    if not constants:
        return {each.name: each for each in family.shaders(long)}
    with constants.in_new_shaders():
        return {each.name: each for each in family.shaders(long)}


def code(shader, precise, built_in="LocalInvocationId"):
    text = shader.assembly(shader.rows).replace("LocalInvocationId", built_in)
    made = assemble(text, f"spv{shader.version}")
    return spirv.without_contraction(made, (64,)) if precise else made


def outputs(device, module, of_shaders, spec=None):
    """Runs one workgroup on the input of each shader."""
    size = of_shaders[0].rows["output"].stride * LANES
    data = b"".join(each.input_bytes() for each in of_shaders)
    _, output = device.run(module, [data, b"\xA5" * size * len(of_shaders)], [len(of_shaders)],
                           spec=spec)
    return [output[start:start + size] for start in range(0, len(output), size)]


def is_same(got, wanted, scalar, precision):
    if got == wanted or scalar.kind != "f":
        return got == wanted
    x, y = (struct.unpack(FORMATS[scalar.width][2], each)[0] for each in (got, wanted))
    # In f32 the driver folds our floats as it does any others. The host's bound still holds for
    # what it makes of them, but they cannot have more bits than a float.
    is_drivers = precision == "f32" and (math.isnan(x) or rounded(x, 32) == x)
    # Only exact promises the sign of a zero, and no precision says which NaN comes out.
    return is_drivers or x == y or math.isnan(x) and math.isnan(y)


def differences(shader, variant, output, at_run_time, precision):
    """The first invocation in which each result is not what a buffer's operands give."""
    stride = shader.rows["output"].stride
    for check in shader.checks:
        for lane, expected in enumerate(check.expected):
            start = lane * stride + check.offset
            got, wanted = (each[start:start + check.scalar.size] for each in (output, at_run_time))
            # What spirv-opt folds has full precision.
            if not (expected is None or is_same(got, wanted, check.scalar, precision) or
                    variant.optimized and check.accepts(got, expected, "exact")):
                yield (f"{check.label}, invocation {lane}: got {got[::-1].hex()}, but "
                       f"{wanted[::-1].hex()} from a buffer ({expected})")
                break


def judge(devices, precision, variant, shader, at_run_time):
    # Without NoContraction spirv-opt would reorder and fuse, as Vulkan allows.
    module = code(shader, precise=variant.optimized)
    if variant.optimized:
        module = spirv.optimized(module, ["-O"], validate=False)
    try:
        output, = outputs(devices.layered, module, [shader], shader.specialization)
    except AssertionError as error:
        return FAILED, [str(error)]
    problems = shader.mismatches(output, precision)
    if problems and variant.optimized:
        native, = outputs(devices.native, module, [shader], shader.specialization)
        if set(problems) <= set(shader.mismatches(native, precision)):
            return "spoiled by spirv-opt", []
    if at_run_time:
        problems += differences(shader, variant, output, at_run_time, precision)
    return FAILED if problems else PASS, problems


def from_buffers(device, plain, made):
    """The output of each variant when no operand is constant."""
    results = {}
    for optimized in {variant.optimized for variant in made}:
        alike = [variant for variant in made if variant.optimized == optimized]
        module = code(plain, precise=optimized, built_in="GlobalInvocationId")
        results.update(zip(alike, outputs(device, module, [made[each] for each in alike])))
    return results


def check(devices, precision, plain, made):
    """`made` has the same shader in each variant. Gives a verdict on each."""
    # In exact, the host's results leave no freedom.
    baselines = {} if precision == "exact" else from_buffers(devices.layered, plain, made)
    for variant, shader in made.items():
        at_run_time = baselines.get(variant)
        verdict, problems = judge(devices, precision, variant, shader, at_run_time)
        if problems:
            print(f"{verdict} {shader.name}, {precision}, {variant}:", *problems[:6], sep="\n    ")
        yield verdict


def plan(options, precision):
    """Each shader with its variants."""
    stream = variants(random.Random(f"{options.seed} {precision} {SWIFTSHADER}"))
    for family in FAMILIES:
        chosen = list(itertools.islice(stream, options.variants))
        for name, plain in shaders(family, options.long).items():
            if (name not in WITHOUT_CONSTANTS and
                    (precision == "exact" or "Float64" in plain.capabilities) and
                    any(fnmatch.fnmatch(name, pattern) for pattern in options.patterns)):
                yield plain, {each: shaders(family, options.long, each.constants)[name]
                              for each in chosen}


def run(options, precision):
    settings = f"precision={precision} int64=force {options.settings}"
    offer, counts = Offer(settings), Counter()
    # With a folder of our own for dumps, only the validation layer checks each module.
    with (Device(f"{settings} dump_dir={tempfile.mkdtemp()}", extensions="all") as layered,
          Device(native=True, validation="off", extensions="all", driver="lavapipe") as native):
        for plain, made in plan(options, precision):
            counts.update(["not supported by the driver"] * len(made) if offer.lacks(plain) else
                          check(Devices(layered, native), precision, plain, made))
    print(f"{precision}:", ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="every shape of vector and matrix")
    parser.add_argument("--variants", type=int, default=8, help="of each shader in each precision")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--precision", choices=PRECISIONS, action="append")
    parser.add_argument("--settings", default="", help="more of the layer's")
    parser.add_argument("patterns", nargs="*", default=["*"], help="only these shaders")
    options = parser.parse_args()
    if os.environ["TEST_PRELOAD"]:
        options.variants = 2
    os.environ.setdefault("GALLIVM_PERF", "nopt")
    counts = sum((run(options, each) for each in options.precision or PRECISIONS), Counter())
    return counts[FAILED] > 0 or not counts[PASS]


if __name__ == "__main__":
    sys.exit(main())
