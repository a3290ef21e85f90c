"""Random block layouts translate to Metal, compile, keep their offsets and move the right bytes."""
import argparse
import collections
import re
import sys
from pathlib import Path

from layouts import OP_FLOAT, Module
from metal import Shader, run_all, translate
from testbed import Device, Uniform, rewrite

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("memory", "programs")]
from blocks import BUFFER_BYTES, INDICES, Generator  # noqa: E402
from comparison import PRECISIONS, first_difference, ints, noise  # noqa: E402
from generator.spirv import compile_compute  # noqa: E402

BATCH = 8
RESULTS = 3  # their binding
BUFFERS = [noise(BUFFER_BYTES, 1), noise(BUFFER_BYTES, 2), ints(*INDICES) + noise(16),
           noise(BUFFER_BYTES, 3)]


def shader_text(seed):
    """SPIRV-Cross garbles a column of a row-major float matrix whose index has brackets in it."""
    text = Generator(seed).shader().replace("int indices[4]", "int index0, index1, index2, index3")
    return re.sub(r"indices\[(\d)\]", r"index\1", text)


def float_twin(text, keeps_int64):
    text = re.sub(r"\bd(vec|mat)", r"\1", text).replace("double ", "float ")
    return text if keeps_int64 else text.replace("int64_t ", "int ").replace("i64vec", "ivec")


def without_native_padding(data, code, binding):
    """Metal itself writes the padding of a float3 or of a struct, so only what follows a double
    is the lowering's to keep."""
    module, data = Module(code), bytearray(data)
    pieces = module.pieces(dict(module.bound_blocks())[0, binding])
    for (offset, size, op), (end, *_) in zip(pieces, [*pieces[1:], [len(data)]]):
        if (op, size) != (OP_FLOAT, 8):
            data[offset + size:end] = bytes(end - offset - size)
    return data


def check(shaders, device):
    """lavapipe, running the original, says which bytes are right."""
    expected = {}
    for shader in shaders:
        translate(shader, "--msl-decoration-binding")
    for shader, buffers in run_all(shaders, BUFFERS):
        if shader.original not in expected:
            bindings = [BUFFERS[0], Uniform(BUFFERS[1]), *BUFFERS[2:]]
            expected[shader.original] = device.run(shader.original, bindings)
        for index, pair in enumerate(zip(buffers, expected[shader.original])):
            ours, theirs = (without_native_padding(data, shader.original, index)
                            if index == RESULTS else data for data in pair)
            if ours != theirs:
                shader.fault = f"wrong bytes: buffer {index} {first_difference(ours, theirs)}"


def check_batch(seeds, device, options):
    """Yields each layout's verdict in each precision."""
    ours, twins = [], []
    for seed in seeds:
        text, env = shader_text(seed), f"vulkan1.{seed % 4}"
        code = compile_compute(text, env)
        int64 = ("exact", "keep")[seed // 4 % 2]
        for precision in PRECISIONS:
            lowered = rewrite(code, "--fp64", precision, "--int64", int64)
            ours.append(Shader(f"{seed}-{precision}", lowered, code))
            twins.append((precision, float_twin(text, int64 == "keep"), env))
    check(ours, device)

    tried = {}
    for shader, (precision, text, env) in zip(ours, twins):
        if shader.fault and text not in tried:
            code = compile_compute(text, env)
            tried[text] = Shader(f"{shader.name}-twin", code, code)
            check([tried[text]], device)
        if not shader.fault:
            yield precision, "right"
            continue
        twin = tried[text]
        if options.save:
            for each in (shader, twin):
                (options.save / f"{each.name}.metal").write_text(each.source)
        if not twin.fault or options.verbose:
            print(f"{shader.name} {shader.fault}\n    its twin: {twin.fault or 'right'}")
        yield precision, "as bad as the float twin" if twin.fault else "WRONG"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layouts", type=int, default=8)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--save", type=Path, help="a folder for the Metal source of failures")
    parser.add_argument("--verbose", action="store_true", help="also show what the twin fails too")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.layouts)
    counts = collections.Counter()
    with Device(native=True, validation="off") as device:
        for start in range(0, len(seeds), BATCH):
            counts.update(check_batch(seeds[start:start + BATCH], device, options))
    for (precision, verdict), count in sorted(counts.items()):
        print(f"{precision}: {count} {verdict}")
    verdicts = {verdict for _, verdict in counts}
    return "WRONG" in verdicts or "right" not in verdicts


if __name__ == "__main__":
    sys.exit(main())
