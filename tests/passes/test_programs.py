"""Generated programs give the same results with and without the layer.

usage: test_programs.py COUNT [FIRST_SEED]
"""
import random
import struct
import sys
import tempfile
from pathlib import Path

from programs import BOOLEANS, INPUTS, INVOCATIONS, NUMBERS, shader
from testbed import Device, call, compile_glsl, rewrite, validate

PER_SHADER = 20
FORMS = {
    "load and store": [],
    "SSA": ["--scalar-replacement", "--ssa-rewrite", "--eliminate-dead-code-aggressive"],
    "SSA with merged blocks": ["--eliminate-dead-branches", "--merge-return", "--ssa-rewrite",
                               "--merge-blocks", "--eliminate-dead-code-aggressive"],
}
# Shaders take these in turn.
TURNS = ["load and store", "SSA", "load and store", "SSA with merged blocks"]


def in_form(code, passes):
    if not passes:
        return code
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code)
        call("spirv-opt", *passes, file.name, "-o", file.name)
        return Path(file.name).read_bytes()


def choose_constants(chance):
    values = {each: chance.randrange(2) for each in BOOLEANS}
    values.update({each: chance.randrange(5) for each in NUMBERS})
    return {each: value for each, value in values.items() if chance.random() < 0.8}


def check_partly_specialized(code, constants):
    options = [f"--spec={each}={value}" for each, value in list(constants.items())[::2]]
    validate(rewrite(code, "--keep-specs", "--ignore-unknown-specs", "--canonicalize", *options))


def check(seeds, form, native, layered):
    chance = random.Random(seeds[0])
    code = in_form(compile_glsl(shader(seeds)), FORMS[form])
    constants = choose_constants(chance)
    spec = {each: struct.pack("I", value) for each, value in constants.items()}
    buffers = [chance.randbytes(4 * INPUTS * INVOCATIONS), bytes(4 * INVOCATIONS * len(seeds))]

    _, expected = native.run(code, buffers, spec=spec)
    _, got = layered.run(code, buffers, spec=spec)
    given_to_driver = layered.check_dumps()
    assert "OpEntryPoint" in given_to_driver and "SpecId" not in given_to_driver
    rows = [list(struct.iter_unpack(f"{INVOCATIONS}I", each)) for each in (expected, got)]
    assert all(any(row) for row in rows[0]), "a program did not run"
    wrong = [seed for seed, left, right in zip(seeds, *rows) if left != right]
    assert not wrong, f"programs {wrong} give other results with the constants {constants}"
    check_partly_specialized(code, choose_constants(chance))


def main(count, first=0):
    failures = 0
    with Device(native=True, validation="off") as native, Device("fp64=auto") as layered:
        for start in range(first, first + count, PER_SHADER):
            seeds = range(start, start + PER_SHADER)
            form = TURNS[start // PER_SHADER % len(TURNS)]
            try:
                check(seeds, form, native, layered)
            except AssertionError as error:
                failures += 1
                print(f"FAILED in {form} form (repeat with {PER_SHADER} {start}): {error}")
            if (seeds.stop - first) % 1000 == 0:
                print(f"{seeds.stop - first} of {count} programs")
    print(f"{count} programs; {failures} shaders of {PER_SHADER} failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
