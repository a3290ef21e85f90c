"""Whole shaders translate to Metal in each precision, compile and keep their offsets."""
import argparse
import collections
import sys
from pathlib import Path

import shader_sets
from layouts import Module
from metal import Shader, compile_all, translate
from testbed import rewrite, validate

PRECISIONS = ("exact", "fast", "f32")
BATCH = 24
# Vertex, tessellation, fragment and compute.
MOLTENVK_STAGES = {0, 1, 2, 4, 5}


def lowered(path, precisions, counts):
    code = path.read_bytes()
    try:
        validate(code, flags=["--scalar-block-layout"])
        original = rewrite(code)  # which gives arrays their lengths
        module = Module(original)
        if not module.has_wide_types() or module.stages() - MOLTENVK_STAGES:
            reason = "are of other stages" if module.has_wide_types() else "have no 64-bit type"
            counts[f"skipped, as they {reason}"] += len(precisions)
            return []
        return [Shader(f"{path.stem}-{precision}",
                       rewrite(code, "--fp64", precision, "--int64", "exact"), original)
                for precision in precisions]
    except AssertionError:
        counts["skipped, as they are meant to be refused"] += len(precisions)
        return []


def is_refused_anyway(shader):
    """Whether SPIRV-Cross says the same of the original. Of doubles it would say something else."""
    original = Shader(shader.name, shader.original, shader.original)
    translate(original)
    return original.fault == shader.fault


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    shader_sets.add_options(parser)
    parser.add_argument("--every-precision", action="store_true", help="else they take turns")
    parser.add_argument("--save", type=Path, help="a folder for the Metal source of failures")
    options = parser.parse_args()
    failed = False
    for name, paths in shader_sets.chosen(options).items():
        counts = collections.Counter()
        shaders = [shader for turn, path in enumerate(paths) for shader in lowered(
            path, PRECISIONS if options.every_precision else [PRECISIONS[turn % 3]], counts)]
        for shader in shaders:
            translate(shader)
        for start in range(0, len(shaders), BATCH):
            compile_all(shaders[start:start + BATCH])
        for shader in shaders:
            if shader.fault and is_refused_anyway(shader):
                counts[f"skipped, as the original too is {shader.fault}"] += 1
                continue
            if shader.fault:
                print(shader.name, shader.fault)
                if options.save:
                    (options.save / f"{shader.name}.metal").write_text(shader.source)
            counts["FAILED" if shader.fault else "right"] += 1
        for verdict, count in sorted(counts.items()):
            print(f"{name}: {count} {verdict}")
        failed |= bool(counts["FAILED"] or not counts["right"])
    return failed


if __name__ == "__main__":
    sys.exit(main())
