"""Benchmark rows from real clients: bench.py vkfft, or bench.py piglit SHADER_RUNNER DRIVER."""
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import piglit
from testbed import DRIVER, call, layer_env

PIGLIT_SAMPLE = 16
FFT_ERRORS = {"native": 1e-15, "exact": 1e-15, "fast": 1e-12, "f32": 1e-6}


def row(table, measure, peer, figure, unit, detail, must="", aim=""):
    print(table, measure, peer, f"{figure:.3g}", unit, must, aim, detail, sep="\t")


def time_vkfft():
    modes = list(FFT_ERRORS)[DRIVER == "swiftshader":]
    peer, peer_seconds = "native doubles" if modes[0] == "native" else "exact", None
    for mode in modes:
        print(f"VkFFT, {mode}, {DRIVER}", file=sys.stderr)
        # Short transforms, because longer ones take the drivers minutes to compile in exact.
        output = call("vkfft", mode if mode == "native" else f"precision={mode}", "64", "1024",
                      timeout=900)
        error, planning, seconds = map(float, output.split()[-3:])
        if not error < FFT_ERRORS[mode]:
            sys.exit(f"VkFFT, {mode}: relative error {error}")
        peer_seconds = peer_seconds or seconds
        row("VkFFT", f"{mode}, 1,024 transforms of 64 points, {DRIVER}", peer,
            seconds / peer_seconds, "times the time",
            f"{seconds * 1e3:.1f} ms; first result in {planning:.1f} s; relative error {error:.1e}")


def hide_fp64(wrapper):
    """Variables that put no_fp64_driver.c around the driver."""
    manifest = json.loads(Path(os.environ["VK_DRIVER_FILES"]).read_text())
    wrapped, manifest["ICD"]["library_path"] = manifest["ICD"]["library_path"], wrapper
    path = Path(tempfile.mkdtemp(), "driver.json")
    path.write_text(json.dumps(manifest))
    return {"VK_DRIVER_FILES": str(path), "WRAPPED_DRIVER": wrapped}


def time_piglit(runner, wrapper):
    hidden = hide_fp64(wrapper)
    ways = {"native": {}, "zink": hidden, "ours": {**hidden, **layer_env(log="info")}}
    totals, counted, emulated = dict.fromkeys(ways, 0.0), 0, 0
    for test in piglit.find_tests(runner, "fp64", PIGLIT_SAMPLE):
        print(f"piglit {test.name}", file=sys.stderr)
        seconds, verdicts, logs = {}, {}, {}
        for way, env in ways.items():
            start = time.monotonic()
            verdicts[way], logs[way] = piglit.run_test(runner, test, env)
            seconds[way] = time.monotonic() - start
        if verdicts["native"] == "pass" != verdicts["ours"]:
            sys.exit(f"{test.name} fails with the layer")
        if set(verdicts.values()) == {"pass"}:
            totals = {way: totals[way] + seconds[way] for way in ways}
            counted += 1
            emulated += " ms, fp64 exact" in logs["ours"]
    if not emulated:
        sys.exit("the layer emulated nothing")
    detail = (f"{counted} tests: {totals['ours']:.1f} s; Zink's {totals['zink']:.1f} s; "
              f"native {totals['native']:.1f} s")
    measure = "piglit sample through Zink, wall time"
    row("piglit", measure, "Zink's own soft-fp64", totals["zink"] / totals["ours"], "times as fast",
        detail, must=">=3")
    row("piglit", measure, "native doubles", totals["ours"] / totals["native"], "times the time",
        detail, aim="<=2")


if __name__ == "__main__":
    if sys.argv[1] == "vkfft":
        time_vkfft()
    else:
        time_piglit(Path(sys.argv[2]), sys.argv[3])
