"""The shaders that other compilers are tried on: the suite's own, and generated programs."""
import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path
from typing import Optional

from testbed import BUILD_DIR, call


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--programs", type=int, default=0, metavar="N", help="N generated programs")
    parser.add_argument("--built", type=int, default=0, metavar="N",
                        help="every Nth shader that the build has compiled")
    parser.add_argument("--suite", action="store_true",
                        help="runs the suite, for the shaders that its tests compile")
    parser.add_argument("--folder", type=Path, help="the .spv files in a folder, in place of that")


def generated_programs(count: int) -> list[Path]:
    sys.path.append(str(Path(__file__).parents[1] / "programs"))
    generate = importlib.import_module("generator").generate
    folder = tempfile.mkdtemp()
    paths = [Path(folder, f"program-{seed}.spv") for seed in range(count)]
    for seed, path in enumerate(paths):
        path.write_bytes(generate(seed).code)
    return paths


def float_twin(seed: int) -> Optional[bytes]:
    """Of a program that generated_programs has made."""
    case = importlib.import_module("generator").generate(seed)
    twin = importlib.import_module("generator.twin").twin(case)
    return twin.code if twin else None


def built_shaders() -> list[Path]:
    return sorted(path for folder in ("tests", "samples")
                  for path in (BUILD_DIR / folder).rglob("*.spv"))


def collect_from_suite() -> Path:
    folder = tempfile.mkdtemp()
    call("ctest", "--test-dir", BUILD_DIR, "-j", str(os.cpu_count()), "-E", "^(gpu|metal|programs)",
         env={"TEST_SAVE_SHADERS": folder}, timeout=3600)
    return Path(folder)


def chosen(options: argparse.Namespace) -> dict[str, list[Path]]:
    sets = {}
    if options.programs:
        sets["programs"] = generated_programs(options.programs)
    if options.built:
        sets["built shaders"] = built_shaders()[::options.built]
    if options.folder or options.suite:
        sets["tests' shaders"] = sorted((options.folder or collect_from_suite()).glob("*.spv"))
    return sets
