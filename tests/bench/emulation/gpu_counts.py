"""Counts the instructions that a GPU's compiler makes of each kernel, now and in release 0.1.1.

Usage: gpu_counts.py TOOLCHAIN_PREFIX
"""
import math
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import testbed

ROOT = Path(__file__).resolve().parents[3]
RELEASE, COMMIT = "0.1.1", "16ca980"
SKIPPED = 77
GPU = {"apple": "M1", "adreno": "Adreno"}[testbed.DRIVER]
FFT = "VkFFT pass"
KERNELS = ("Mandelbrot", "n-body", "matrix product", "dmat4 times vector", "polynomial",
           "dot product", FFT)
CHAINS = {"addition": "y + z", "multiplication": "y * z", "fma": "fma(y, z, w)",
          "division": "y / z", "square root": "sqrt(y)"}
SHORT_CHAIN, LONG_CHAIN = 4, 12


def row(table, measure, figure, unit, detail, peer="", must="", aim=""):
    print(table, measure, peer, figure, unit, must, aim, detail, sep="\t")


def build_release():
    """Gives the release's tool, which is built once from the repository's history."""
    folder = testbed.BUILD_DIR / "release" / RELEASE
    tool = folder / "build/bin/vkrefit"
    if tool.exists():
        return tool
    archive = subprocess.run(["git", "-C", ROOT, "archive", COMMIT], capture_output=True)
    if archive.returncode:
        print(f"Cannot compare with {RELEASE}: this copy's history lacks commit {COMMIT}."
              " Use a full clone, or run `git fetch --unshallow`.", file=sys.stderr)
        sys.exit(SKIPPED)
    print(f"Building {RELEASE}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    testbed.call("cmake", "-S", folder, "-B", folder / "build", "-DCMAKE_BUILD_TYPE=Debug",
                 f"-DCMAKE_PREFIX_PATH={sys.argv[1]}")
    testbed.call("cmake", "--build", folder / "build", "--target", "vkrefit", "--parallel", "2")
    return tool


def write_kernels(folder):
    testbed.call("write_kernels", folder)
    dumps = folder / "dumps"
    testbed.call(testbed.BUILD_DIR / "tests/with-driver", "lavapipe", "vkfft",
                 f"precision=f32 dump_dir={dumps}", "64", "1024")
    (shader,) = dumps.glob("*.in.spv")
    shader.rename(folder / f"{FFT}.spv")


def both_rewrites(release, source, precision):
    """The release's output and ours, with every routine inlined."""
    old = source.with_suffix(".old")
    testbed.call(release, "rewrite", "--fp64", precision, source, "-o", old)
    return old.read_bytes(), testbed.rewrite(source.read_bytes(), "--fp64", precision, "--target",
                                             testbed.DRIVER, "--compact", "never")


def check_same_results(name, modules):
    """Nothing executes on the GPU's compiler, so the very modules that it counted run elsewhere."""
    generator = random.Random(1)
    inputs = b"".join(struct.pack("d", generator.uniform(-0.5, 0.5)) for _ in range(4096))
    with testbed.Device(native=True, validation="off", driver="lavapipe") as device:
        old, new = (device.run(code, [inputs, bytes(2048)], push=struct.pack("I", 8))[1]
                    for code in modules)
    if old != new or not any(new):
        sys.exit(f"{name}: the results are not those of {RELEASE}")


def describe(cost):
    return f"{cost.registers} registers, {cost.spills} spills"


def count_kernels(device, release, folder, precision):
    ratios = []
    for name in KERNELS:
        print(f"{name}, {precision}, {GPU}", file=sys.stderr)
        modules = both_rewrites(release, folder / f"{name}.spv", precision)
        if precision == "exact" and name != FFT:
            check_same_results(name, modules)
        old, new = map(device.create, modules)
        ratios.append(new.instructions / old.instructions)
        detail = f"{describe(new)}. {RELEASE}: {old.instructions:,}, {describe(old)}"
        if precision == "exact" and (mesa := folder / f"{name}.mesa.spv").exists():
            cost = device.create(mesa.read_bytes())
            detail += f". Mesa: {cost.instructions:,}, {describe(cost)}"
        row("GPU instructions of the kernels", f"{precision}, {name}, {GPU}", new.instructions,
            "instructions", detail)
    row("", f"{precision}, GPU instructions of seven kernels, {GPU}",
        math.prod(ratios) ** (1 / len(ratios)), "times as many",
        f"geometric mean; from {min(ratios):.2f} to {max(ratios):.2f}", RELEASE, "<=0.8", "<=0.6")


def count_chain(device, release, folder, precision, expression, length):
    source = folder / "chain.spv"
    source.write_bytes(testbed.compile_glsl(f"""#version 450
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data {{ double x[]; }};
        void main() {{
            uint at = gl_GlobalInvocationID.x;
            double y = x[at], z = x[at + 64], w = x[at + 128];
            {f"y = {expression};" * length}
            x[at] = y;
        }}"""))
    return [device.create(code).instructions for code in both_rewrites(release, source, precision)]


def count_operations(device, release, folder, precision):
    for name, expression in CHAINS.items():
        short, long = (count_chain(device, release, folder, precision, expression, length)
                       for length in (SHORT_CHAIN, LONG_CHAIN))
        old, new = ((more - fewer) / (LONG_CHAIN - SHORT_CHAIN) for fewer, more in zip(short, long))
        has_target = (GPU, precision, name) == ("M1", "fast", "multiplication")
        row("GPU instructions of one more operation", f"{precision}, one more {name}, {GPU}",
            round(new), "instructions", f"{RELEASE}: {old:.0f}",
            **({"must": "<=10", "aim": "<=6"} if has_target else {}))


def main():
    release = build_release()
    with tempfile.TemporaryDirectory() as name, \
            testbed.Device(native=True, validation="off") as device:
        write_kernels(Path(name))
        for precision in ("exact", "fast"):
            count_kernels(device, release, Path(name), precision)
            count_operations(device, release, Path(name), precision)


if __name__ == "__main__":
    main()
