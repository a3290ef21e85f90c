"""Runs the generated programs of tests/programs under compact=always, with enough to compact.

On their own they emulate too little. So statements that count in a double are stirred in among
theirs, which cuts them into states at every kind of place, and leaves their results as they are.
Without a driver the output is translated to Metal, and on a GPU's compiler it is only created."""
import argparse
import os
import random
import re
import sys
import tempfile
from pathlib import Path

from testbed import DRIVER, call, rewrite

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("programs", "metal")]
from generator import generate, spirv  # noqa: E402
from metal import Shader, compile_all, translate  # noqa: E402
from run_programs import SUBGROUP_SIZE, Layered  # noqa: E402

COUNTING = """
layout(binding = 1) buffer Spoiled { uint spoiled[]; };
double tally, one;
uint count;
double plusOne(double x) { return (x * one + one) / one; }
void addOne(inout dvec2 pair) { pair.x = plusOne(pair.x) * pair.y; }
double plusOneSlowly(double x)
{
    for (uint round = 0; ; round++) {
        if (round == lane % 3)
            return plusOne(x - double(round)) + double(round);
        x = plusOne(x) - one;
    }
}
"""
STIRS = ["tally = plusOne(tally);", "tally = plusOneSlowly(tally);", "tally = tally * one + one;",
         "{ dvec2 pair = dvec2(tally, one); addOne(pair); tally = pair.x; }"]
MAIN = """
void main()
{
    tally = 0, count = 0, one = gl_NumWorkGroups.x;
    program();
    if (tally != count)
        spoiled[lane] = ~spoiled[lane];
}
"""
ASSIGNMENT = re.compile(r" +(?!const |for )\S.* = .*;$")
FUNCTION = re.compile(r"^\S.*\) \{$", re.MULTILINE)


def stirred(seed, subgroup_size):
    case, rng = generate(seed, subgroup_size, size=2), random.Random(seed)
    start = FUNCTION.search(case.glsl).start()
    lines = [f"{line} count++; {rng.choice(STIRS)}"
             if ASSIGNMENT.match(line) and rng.random() < 0.6 else line
             for line in case.glsl[start:].replace("void main(", "void program(").splitlines()]
    case.glsl = case.glsl[:start] + COUNTING + "\n".join(lines) + MAIN
    case.code = spirv.module(case.glsl, case.program.form, precise=True)
    return case


def becomes_machine(case):
    folder = Path(tempfile.mkdtemp())
    (folder / "in").write_bytes(case.code)
    return ": machines:" in call("vkrefit", "rewrite", "--fp64", "exact", "--compact", "always",
                                 "--trace", folder, folder / "in", "-o", folder / "out")


def faults_in_metal(cases):
    shaders = []
    for case in cases:
        seed = case.program.seed
        options = ["--fp64", ("exact", "fast", "f32")[seed % 3], "--int64", "exact", "--target",
                   "moltenvk", "--compact", "always", *["--table-address", "4096"] * (seed % 2)]
        shaders.append(Shader(f"seed {seed}", rewrite(case.code, *options), rewrite(case.code)))
        translate(shaders[-1])
        if "Metal doesn't support" in (shaders[-1].fault or ""):
            inlined = Shader("", rewrite(case.code, *options[:6], "--compact", "never"),
                             shaders[-1].original)
            translate(inlined)
            if inlined.fault == shaders[-1].fault:
                print(f"seed {seed} is left out: without compaction it is also {inlined.fault}")
                shaders.pop()
    compile_all(shaders)
    return [f"{shader.name}: {shader.fault}" for shader in shaders if shader.fault]


def faults_on_driver(layered, cases):
    for case in cases:
        try:
            if DRIVER in ("apple", "adreno"):
                layered.device.create(case.code, spec=case.spec)
            elif wrong := case.wrong(layered.run(case)):
                yield f"seed {case.program.seed}: {list(wrong.items())[:4]}\n{case.glsl}"
        except AssertionError as error:
            yield f"seed {case.program.seed}: {error}"
    layered.device.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    count = -(-options.count // 3) if os.environ["TEST_PRELOAD"] else options.count
    layered, subgroup_size = Layered("compact=always"), 4
    if DRIVER.startswith(("swiftshader", "lavapipe")):
        size = layered.device.run(spirv.compile_compute(SUBGROUP_SIZE), [bytes(4)])[0]
        subgroup_size = int.from_bytes(size, sys.byteorder)
    cases = [stirred(seed, subgroup_size) for seed in range(options.seed, options.seed + count)]
    faults = faults_in_metal(cases) if DRIVER == "none" else list(faults_on_driver(layered, cases))
    machines = sum(map(becomes_machine, cases))
    print(*faults, f"{DRIVER}: {count} programs, {machines} with machines, {len(faults)} faults",
          sep="\n")
    return bool(faults) or machines < count / 3


if __name__ == "__main__":
    sys.exit(main())
