"""Runs piglit's 64-bit shader tests through Zink and the layer.

A test that fails is run again without the layer, and counts against the layer only if it then
passes. On SwiftShader, Zink's own emulation of doubles takes the place of native ones.
"""
import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

from testbed import DRIVER, layer_env, validate

FLOAT64, INT64 = 10, 11  # SPIR-V capabilities
SUITES = {"fp64": ("arb_gpu_shader_fp64", FLOAT64),
          "attributes": ("arb_vertex_attrib_64bit", FLOAT64),
          "int64": ("arb_gpu_shader_int64", INT64)}
ON_SWIFTSHADER = DRIVER.startswith("swiftshader")
ZINK = {"PIGLIT_PLATFORM": "surfaceless_egl", "LIBGL_ALWAYS_SOFTWARE": "1",
        "GALLIUM_DRIVER": "zink", "MESA_LOADER_DRIVER_OVERRIDE": "zink"}
if ON_SWIFTSHADER:
    ZINK.update(MESA_GL_VERSION_OVERRIDE="4.5", MESA_GLSL_VERSION_OVERRIDE="450")


def find_tests(runner, suite, sample=None, pattern=""):
    tests = sorted(path for path in runner.parents[1].glob(
        f"*tests/spec/{SUITES[suite][0]}/**/*.shader_test")
        if path.parent.name != "linker" and re.search(pattern, str(path)))
    if ON_SWIFTSHADER:
        tests = [path for path in tests
                 if not re.search(rb"^\[(geometry|tessellation) ", path.read_bytes(), re.M)]
    return random.Random(1).sample(tests, min(sample or len(tests), len(tests)))


def run_test(runner, test, env):
    """Returns piglit's verdict, or "crash" or "timeout", and the output."""
    try:
        done = subprocess.run([runner, test, "-auto", "-fbo"], env={**os.environ, **ZINK, **env},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace",
                              timeout=900)
    except subprocess.TimeoutExpired:
        return "timeout", ""
    verdict = re.search(r'PIGLIT: {"result": "(\w+)"', done.stdout)
    return verdict[1] if verdict and done.returncode >= 0 else "crash", done.stdout


def declares(path, capability):
    words, op_capability = memoryview(path.read_bytes()).cast("I"), 0x20011
    declarations = takewhile(lambda pair: pair[0] == op_capability, zip(words[5::2], words[6::2]))
    return (op_capability, capability) in declarations


def spirv_fault(path):
    try:
        validate(path.read_bytes(), flags=["--scalar-block-layout"])
    except AssertionError as error:
        return str(error)
    return None


def check_dumps(folder, capability):
    """Returns whether Zink sent the 64-bit type, and what is wrong with what the driver got."""
    sent = False
    for original in folder.glob("*.in.spv"):
        rewritten = original.with_name(original.name.replace(".in.", ".out."))
        if not declares(original, capability):
            continue
        sent = True
        if not rewritten.exists() or declares(rewritten, capability):
            return sent, "a module was not lowered"
        if (fault := spirv_fault(rewritten)) and not spirv_fault(original):
            return sent, fault
    return sent, None


def judge(runner, test, capability):
    """Returns the outcome, and what went wrong."""
    forced = {} if ON_SWIFTSHADER else {"fp64" if capability == FLOAT64 else "int64": "force"}
    with tempfile.TemporaryDirectory() as dumps:
        verdict, output = run_test(runner, test, layer_env(foreign=True, dump_dir=dumps, **forced))
        sent, fault = check_dumps(Path(dumps), capability)
    if fault:
        return "FAIL", f"{fault}\n{output}"
    if verdict == "pass":
        return "pass" if sent else "pass without sending the type", ""
    without, _ = run_test(runner, test, {})
    if without == "pass":
        return "FAIL", f"{verdict}\n{output}"
    if verdict == without == "skip":
        return "skip", ""
    return "fail without the layer too", f"{verdict} with it, {without} without"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path, help="piglit's shader_runner")
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--sample", type=int, help="run this many tests, always the same ones")
    parser.add_argument("--only", default="", help="run the tests whose path has this pattern")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    tests = find_tests(options.runner, options.suite, options.sample, options.only)
    extension, capability = SUITES[options.suite]

    os.environ.setdefault("GALLIVM_PERF", "nopt")  # halves the time that lavapipe spends in LLVM
    outcomes = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda test: judge(options.runner, test, capability), tests)
        for done, (test, (outcome, detail)) in enumerate(zip(tests, results), 1):
            outcomes[outcome] += 1
            if detail:
                print(f"{outcome}: {str(test).partition(extension)[2][1:]}: {detail[:1000]}")
            if done % 50 == 0 or done == len(tests):
                print(f"[{done}/{len(tests)}] {extension}:",
                      ", ".join(f"{count} {name}" for name, count in outcomes.most_common()))
    if not outcomes["pass"]:
        sys.exit("No test passed with an emulated type, so this run shows nothing.")
    sys.exit(outcomes["FAIL"] > 0)


if __name__ == "__main__":
    main()
