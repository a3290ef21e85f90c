"""Whole shaders translate to Metal in each precision, compile and keep their offsets."""
import argparse
import collections
import re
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
# Faults that need not be the lowering's, and the one that is; see docs/devices.md.
EXCUSES = {
    "Metal lacks an instruction of theirs":
        r"Cannot resolve expression type|Metal doesn't support|'debugPrintfEXT'",
    "they point to a wide vector or matrix, a known gap":
        r"'(const )?metal::uint2 \*'|reinterpret_cast from scalar 'unsigned long' to vector",
}
# SPIRV-Cross mistranslates float shaders that use these.
EXCUSED_CAPABILITIES = {4428: "explicit layouts in shared memory", 4441: "variable pointers",
                        4442: "variable pointers", 4448: "structs that end in odd bytes"}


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


def twin_excuse(shader):
    twin = shader_sets.float_twin(int(shader.name.split("-")[1]))
    if not twin:
        return None
    twin = Shader("twin", twin, twin)
    translate(twin)
    compile_all([twin])
    return twin.fault and "their float twins fail too"


def excuse(shader):
    """Why a fault is no failure, or None."""
    original = Shader(shader.name, shader.original, shader.original)
    translate(original)
    if original.fault == shader.fault:
        return "SPIRV-Cross says the same of the original"
    for reason, pattern in EXCUSES.items():
        if re.search(pattern, shader.fault):
            return reason
    for capability in Module(shader.original).capabilities() & EXCUSED_CAPABILITIES.keys():
        return f"they have {EXCUSED_CAPABILITIES[capability]}"
    return None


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
            if shader.fault and (reason := (twin_excuse if name == "programs" else excuse)(shader)):
                counts[f"skipped, as {reason}"] += 1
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
