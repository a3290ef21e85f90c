"""Checks that dependencies point one way.

Each folder of core includes only those before it in ORDER, and the layer and the tool include
nothing of core but vkrefit.h. No two files of core/lower call each other, however indirectly.
"""
import graphlib
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[1]
ORDER = ["include", "base", "module", "passes", "reshape", "audit", "atomics", "routines", "lower",
         "compact", "reflect", "."]


def included_folders(source: Path) -> Iterator[tuple[str, str]]:
    """Each header of core that the file includes, with its folder."""
    for header in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
        is_its_own = source.parts[len(ROOT.parts)] != "core" and (source.parent / header).exists()
        if (ROOT / "core" / header).exists() and not is_its_own:
            yield header, Path(header).parent.as_posix()


def wrong_includes() -> Iterator[str]:
    for source in sorted(ROOT.glob("core/**/*.[ch]")):
        own = source.parent.relative_to(ROOT / "core").as_posix()
        if own not in ORDER:
            yield f"core/{own} has no place in ORDER"
            continue
        for header, folder in included_folders(source):
            if folder in ORDER[ORDER.index(own) + 1:]:
                yield f"{source.relative_to(ROOT)} includes {header}, which is above it"
    for source in sorted([*ROOT.glob("layer/*.[ch]"), *ROOT.glob("cli/*.[ch]")]):
        for header, _ in included_folders(source):
            yield f"{source.relative_to(ROOT)} includes {header}, which is private to core"


def symbols(compiled: Path, option: str) -> set[str]:
    listing = subprocess.check_output(["nm", "--extern-only", option, compiled], text=True)
    return {line.split()[-1] for line in listing.splitlines()}


def cycles(build: Path) -> Iterator[str]:
    objects = {source.name: build / f"core/CMakeFiles/vkrefit_objects.dir/lower/{source.name}.o"
               for source in ROOT.glob("core/lower/*.c")}
    home = {symbol: name for name, compiled in objects.items()
            for symbol in symbols(compiled, "--defined-only")}
    calls = {name: {home[symbol] for symbol in symbols(compiled, "--undefined-only") & home.keys()}
             for name, compiled in objects.items()}
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        yield "core/lower has a cycle: " + " calls ".join(reversed(error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join([*wrong_includes(), *cycles(Path(sys.argv[1]))]) or None)
