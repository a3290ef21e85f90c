"""Runs seeded programs through the layer, and compares their results with the host's.

A wrong program is cut down to a few lines and printed. A fault that the driver also has without the
layer is counted apart."""
import argparse
import collections
import os
import resource
import struct
import sys
import tempfile
from pathlib import Path

from generator import generate, spirv
from generator.case import TYPES
from generator.reduction import reduced
from generator.twin import twin
from testbed import DRIVER, Device, rewrite, validate

SUBGROUP_SIZE = """#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 0) buffer Size { uint size; };
void main() { size = gl_SubgroupSize; }"""
OP_CAPABILITY, FLOAT64, INT64 = 17, 10, 11

RIGHT, WRONG, FAILED = "right", "WRONG", "FAILED"
DRIVERS_FAULT = "wrong without the layer too"
TWINS_FAULT = "wrong with floats and without the layer too"
REFUSED = "not made valid SPIR-V by glslang or spirv-opt"


class Layered:
    """A device with the layer. The validation layer below it runs spirv-val on what we emit."""

    def __init__(self, settings):
        self.dumps = Path(tempfile.mkdtemp())
        self.device = Device(f"int64=force dump_dir={self.dumps} {settings}", timeout=60)
        self.seen = set()  # the layer dumps a shader once
        self.forbidden = {capability for capability, key in [(FLOAT64, "fp64="), (INT64, "int64=")]
                          if key not in settings or key + "force" in settings}

    def run(self, case):
        for old in self.dumps.iterdir():
            old.unlink()
        data = self.device.run(case.code, case.buffers, spec=case.spec)[1]
        outputs = [path.read_bytes() for path in self.dumps.glob("*.out.spv")]
        key = hash((case.code, *case.spec.items()))
        assert outputs or key in self.seen, "the layer did not rewrite the shader"
        self.seen.add(key)
        assert not any(opcode == OP_CAPABILITY and operands[0] in self.forbidden for code in outputs
                       for _, opcode, operands in spirv.instructions(code)), "a 64-bit type is left"
        return data


def check_partly_specialized(case):
    """The tool's output is valid too, with some constants given and the rest kept."""
    given = [f"--spec={each.detail[4:]}={str(value).lower()}"
             for each in case.program.variables("SPEC")[::2]
             if (value := case.program.data[each.detail][1]) is not None]
    validate(rewrite(case.code, "--keep-specs", "--ignore-unknown-specs", "--canonicalize", *given))


def is_valid(code):
    try:
        validate(code)
    except AssertionError:
        return False
    return True


class Judge:
    def __init__(self, settings, against):
        self.subject = Layered(settings)
        self.reference = against is not None and Layered(against)
        self.native = Device(native=True, validation="off", timeout=60)

    def close(self):
        for device in (self.subject.device, self.native, self.reference and self.reference.device):
            if device:
                device.close()

    def subgroup_size(self):
        code = spirv.compile_compute(SUBGROUP_SIZE)
        return struct.unpack("I", self.subject.device.run(code, [bytes(4)])[0])[0]

    def wrong_natively(self, case):
        return case.wrong(self.native.run(case.code, case.buffers, spec=case.spec)[1])

    def verdict(self, case):
        """With the wrong values, or the message of a failure."""
        try:
            expected = self.reference and case.results(self.reference.run(case))
            wrong = case.wrong(self.subject.run(case), expected)
            if case.program.seed % 8 == 0:
                check_partly_specialized(case)
        except AssertionError as error:
            return FAILED if is_valid(case.code) else REFUSED, str(error)
        if not wrong:
            return RIGHT, wrong
        if not case.is_wide:
            is_no_worse = wrong.keys() <= self.wrong_natively(case).keys()
            return DRIVERS_FAULT if is_no_worse else WRONG, wrong
        # The one fault of a driver's that may excuse doubles is to lose values at a loop's exit.
        narrow = case.evaluation.has_divergent_exit and twin(case)
        if narrow and {name for name, _ in wrong} <= {x for x, _ in self.wrong_natively(narrow)}:
            return TWINS_FAULT, wrong
        return WRONG, wrong


def describe(case, details):
    program = case.program
    lines = [case.glsl + f"// form: {program.form}; NoContraction on floats" +
             " and doubles" * program.precise]
    lines += [f"// {x.detail} = {program.data[x.detail]}" for x in program.variables("inp")]
    lines += [f"// {each.detail} is specialized to {given}" for each in program.variables("SPEC")
              if (given := program.data[each.detail][1]) is not None]
    if isinstance(details, str):
        return "\n".join([*lines, details])
    return "\n".join(lines + [f"// {name}[{lane}] is {got}, not {expected}"
                              for (name, lane), (got, expected) in list(details.items())[:8]])


def save(case, folder, name):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.comp").write_text(describe(case, {}) + "\n")
    (folder / f"{name}.spv").write_bytes(case.code)


def cpu_seconds():
    return sum(usage.ru_utime + usage.ru_stime for usage in
               map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=0, help="the first program's")
    add("--count", type=int, default=100)
    add("--settings", default="", help="the layer's, such as 'compact=always'")
    add("--against", metavar="SETTINGS",
        help="compare bit for bit with the results under these settings, not with the host's")
    add("--types", choices=TYPES, help="the 64-bit types; by default each seed chooses")
    add("--form", choices=spirv.FORMS, help="by default each seed chooses")
    add("--size", type=int, default=1, help="multiplies the length of the programs")
    add("--reduce", type=int, default=3, metavar="N", help="cut down the first N failures")
    add("--stop", action="store_true", help="at the first failure")
    add("--save", type=Path, metavar="FOLDER", help="for each failure's GLSL and SPIR-V")
    add("--show", action="store_true", help="print each program")
    return parser.parse_args()


def report(judge, case, verdict, details, options, reduce):
    seed = case.program.seed
    print(f"seed {seed}: {verdict}")
    if reduce:
        case = reduced(case, lambda candidate: judge.verdict(candidate)[0] == verdict)
        print(describe(case, judge.verdict(case)[1]))
    if options.save:
        save(case, options.save, seed)


def main():
    options = parse_options()
    if os.environ["TEST_PRELOAD"]:
        options.count = -(-options.count // 4)
    judge, counts = Judge(options.settings, options.against), collections.Counter()
    subgroup_size = judge.subgroup_size()
    for done, seed in enumerate(range(options.seed, options.seed + options.count), 1):
        case = generate(seed, subgroup_size, options.types, options.form, options.size,
                        precise=options.against is not None)
        if options.show:
            print(describe(case, {}))
        try:
            verdict, details = judge.verdict(case)
        except SyntaxError as error:
            verdict, details = REFUSED, str(error)
        counts[verdict] += 1
        if verdict in (WRONG, FAILED):
            report(judge, case, verdict, details, options,
                   counts[WRONG] + counts[FAILED] <= options.reduce)
            if options.stop:
                break
        elif verdict != RIGHT:
            print(f"seed {seed}: {verdict}")
        if done % 500 == 0:
            print(f"{done} of {options.count} programs")
    judge.close()
    print(f"{DRIVER}: {counts.total()} programs in {cpu_seconds():.0f} CPU seconds: " +
          ", ".join(f"{counts[each]} {each}" for each in dict.fromkeys([RIGHT, WRONG, *counts])))
    # What is counted apart must stay the exception, or the run shows little.
    return counts[WRONG] + counts[FAILED] > 0 or counts[RIGHT] < 0.9 * counts.total()


if __name__ == "__main__":
    sys.exit(main())
