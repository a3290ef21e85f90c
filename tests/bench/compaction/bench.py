"""The rows of docs/compaction.md, for one driver. BENCH_LARGE_MODULE may name a compute shader's
SPIR-V that uses only the first eight storage buffers and push constants; it is only created."""
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from testbed import DRIVER, call, compile_glsl, rewrite

sys.path += [str(Path(__file__).parents[1]), str(Path(__file__).parents[2] / "compact")]
import kernels  # noqa: E402
from rows import Row  # noqa: E402

EXECUTES = DRIVER in ("swiftshader", "lavapipe")
FOLDER = Path(tempfile.mkdtemp())
GROUPS, CHECKED_BYTES, LONGEST = 64, 32 * 64, 100
ROUNDS = 3  # in which two contenders take turns; each counts with its best


@dataclass
class Timing:
    creation: float
    peak_bytes: int = 0
    run: float = 0
    ended: bool = True  # or it was stopped, and took longer than `creation`

    def __str__(self):
        return f"{'' if self.ended else 'over '}{self.creation:.3g} s"


def row(measure, peer, figure, unit, detail, must="", aim=""):
    print(Row("Compaction", f"{measure}, {DRIVER}", peer, figure, unit, must, aim, detail).line(),
          end="")


def time_once(settings, code, limit, kernel=None):
    """With a kernel, it also runs the code and checks the results."""
    (FOLDER / "module").write_bytes(code)
    data = kernels.inputs(GROUPS)
    (FOLDER / "input").write_bytes(data)
    running = [FOLDER / "input", FOLDER / "output", str(GROUPS)] if kernel else []
    done = subprocess.run(["launch", "compaction-timer", f"log=error {settings}", f"{limit:.2f}",
                           FOLDER / "module", *running], capture_output=True, text=True)
    if done.returncode == -signal.SIGPROF:
        return Timing(limit, ended=False)
    if done.returncode:
        sys.exit(f"{settings}: status {done.returncode}\n{done.stdout}{done.stderr}")
    if kernel and not (FOLDER / "output").read_bytes().startswith(
            kernel.expected(data[:CHECKED_BYTES])):
        sys.exit(f"{settings}: wrong results")
    creation, peak_bytes, run = done.stdout.split()[-3:]
    return Timing(float(creation), int(peak_bytes), float(run))


def time_compacted(code, repeats=3):
    timings = [time_once("compact=auto", code, LONGEST) for _ in range(repeats)]
    best = min(timings, key=lambda timing: timing.creation)
    if not best.ended:
        sys.exit(f"a compacted module took {best}")
    return best


def time_inlined(code, limit):
    """The layer refuses what might crash SwiftShader when it runs, so there the tool inlines."""
    if DRIVER == "swiftshader":
        code = rewrite(code, "--fp64", "exact", "--int64", "exact", "--compact", "never",
                       "--avoid-shifts")
    return time_once("compact=never", code, limit)


def compare_creation(name, code, ours, enough, must, aim):
    """The baseline is stopped once it has taken `enough` times as long."""
    inlined = time_inlined(code, enough * ours.creation)
    row(f"Creating {name}", "compact=never", inlined.creation / ours.creation,
        "times as fast" + " or more" * (not inlined.ended), f"{ours}; {inlined} inlined", must, aim)


def time_creation():
    timings = {}
    for name, kernel in [("a chain of 1,500", kernels.chain(1500)),
                         ("48 calls", kernels.calls(48))]:
        code = compile_glsl(kernel.glsl)
        timings[name] = time_compacted(code)
        compare_creation(name, code, timings[name], 55, ">=10", ">=50")
    short = timings["a chain of 1,500"]
    long = time_compacted(compile_glsl(kernels.chain(15000).glsl))
    row("Creating a chain of 15,000", "our chain of 1,500", long.creation / short.creation,
        "times the time", f"{long}; {short}", "<=12")
    baked = time_once("", rewrite(compile_glsl(kernels.chain(1500).glsl), "--fp64", "exact",
                                  "--target", DRIVER), LONGEST)
    row("Creating a chain of 1,500 that holds its table", "", baked.creation, "s", "")


def time_runs():
    """On kernels that are small enough to inline as well."""
    for name, kernel in [("a chain of 100", kernels.chain(100)), ("6 calls", kernels.calls(6)),
                         ("30 fma", kernels.fma_chain(30))]:
        code = compile_glsl(kernel.glsl)
        ours, inlined = map(min, zip(*([time_once(f"compact={mode}", code, LONGEST, kernel).run
                                        for mode in ("always", "never")] for _ in range(ROUNDS))))
        row(f"Running {name}", "compact=never", ours / inlined, "times the time",
            f"{ours * 1e3:.1f} ms; {inlined * 1e3:.1f} ms inlined", "<=3", "<=1")


def run_vkfft(mode):
    """The seconds to the first result, and those of a run."""
    output = call("vkfft", f"compact={mode} log=error", "64", "1024")
    error, *seconds = map(float, output.split()[-3:])
    if not error < 1e-15:
        sys.exit(f"VkFFT, compact={mode}: relative error {error}")
    return seconds


def time_vkfft():
    rounds = [run_vkfft("auto") + run_vkfft("never") for _ in range(ROUNDS)]
    first, run, inlined_first, inlined_run = map(min, zip(*rounds))
    row("VkFFT of 64 points, to the first result", "compact=never", inlined_first / first,
        "times as fast", f"{first:.2f} s; {inlined_first:.2f} s inlined", ">=2")
    row("Running VkFFT of 64 points", "compact=never", run / inlined_run, "times the time",
        f"{run * 1e3:.1f} ms; {inlined_run * 1e3:.1f} ms inlined", "<=3", "<=1")


def time_large_module(path):
    code = path.read_bytes()
    ours = time_compacted(code, repeats=1)
    row(f"Memory to create {path.stem}", "", ours.peak_bytes / 2**30, "GiB", str(ours), "<=4")
    if DRIVER in ("lavapipe", "apple"):
        compare_creation(path.stem, code, ours, 3.5, ">=3", "")
    floats = time_once("precision=f32", code, LONGEST)
    row(f"Creating {path.stem}", "precision=f32", ours.creation / floats.creation, "times the time",
        f"{ours}; {floats} in f32", aim="<=3")


if __name__ == "__main__":
    time_creation()
    if EXECUTES:
        time_runs()
        if "--vkfft" in sys.argv:
            time_vkfft()
    if large := os.environ.get("BENCH_LARGE_MODULE"):
        time_large_module(Path(large))
