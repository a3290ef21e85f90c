"""Runs the benchmarks and prints their figures beside the targets.

The exit status is 1 if a benchmark failed or a figure missed what it must reach.
"""
import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from chart import chart
from rows import Row, tables

DOCS = Path(__file__).resolve().parents[2] / "docs"
SKIPPED = 77


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", action="append", metavar="NAME", help="run only this benchmark")
    parser.add_argument("--corpus", action="append", default=[], metavar="FOLDER",
                        help="also time the rewriting of these modules")
    parser.add_argument("--peer", type=Path, metavar="LIBRARY",
                        help="also time the specializer in this library; see tests/bench/peer.h")
    parser.add_argument("--page", action="store_true",
                        help="write each benchmark's latest figures into docs/performance.md")
    return parser.parse_args()


def parse_rows(text: str) -> list[Row]:
    return [row for row in map(Row.parse, text.splitlines()) if row]


def run(benchmark: Path, options: argparse.Namespace) -> tuple[int, list[Row]]:
    print(f"== {benchmark.name}", file=sys.stderr)
    corpora = options.corpus if benchmark.name == "rewrite" else []
    peer = {"BENCH_PEER": str(options.peer.resolve())} if options.peer else {}
    done = subprocess.run([benchmark, *corpora], env={**os.environ, **peer}, text=True,
                          stdout=subprocess.PIPE)
    return done.returncode, parse_rows(done.stdout)


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


def as_markdown(by_heading: dict[str, str]) -> str:
    return "".join(f"\n### {heading}\n\n{table}" for heading, table in by_heading.items())


def write_page(rows: list[Row]) -> None:
    page = DOCS / "performance.md"
    start, end = "<!-- ./dev bench --page writes from here -->\n", "\n<!-- to here -->"
    before, rest = page.read_text().split(start)
    figures = f"\nMeasured on: {describe_machine()}.\n{as_markdown(tables(rows))}"
    page.write_text(before + start + figures + rest[rest.index(end):])
    (DOCS / "images" / "performance.svg").write_text(chart(rows))


def main() -> int:
    options = parse_arguments()
    known = sorted((options.build / "tests/long/bench").iterdir(),
                   key=lambda path: (path.name != "rewrite", path.name))
    for name in options.only or []:
        if not any(name in (path.name, path.stem) for path in known):
            sys.exit(f"There is no benchmark '{name}', only: {' '.join(p.name for p in known)}")
    saved = options.build / "bench"
    saved.mkdir(exist_ok=True)
    rows, failed, skipped = [], [], []
    for benchmark in known:
        if options.only and not {benchmark.name, benchmark.stem} & set(options.only):
            continue
        status, new_rows = run(benchmark, options)
        if status:
            (skipped if status == SKIPPED else failed).append(benchmark.name)
            new_rows = []
        rows += new_rows
        (saved / benchmark.name).write_text("".join(row.line() for row in new_rows))

    print(as_markdown(dict(reversed(tables(rows).items()))))
    if skipped:
        print(f"Skipped, so their targets are unchecked: {', '.join(skipped)}")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")
    if options.page:
        files = [saved / benchmark.name for benchmark in known]
        write_page(parse_rows("".join(file.read_text() for file in files if file.exists())))
    return int(any(row.missed() for row in rows))


if __name__ == "__main__":
    sys.exit(main())
