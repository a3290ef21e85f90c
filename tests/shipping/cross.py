"""cross.py PLATFORM [FOLDER]...: builds for one of cmake/toolchains, runs the core's tests there,
and compares its output with this build's on the test shaders, a sample of ggml's and FOLDERs.
"""
import os
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from testbed import BUILD_DIR, DEPS_DIR, call

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
OPTION_SETS = [
    "", "--strip --canonicalize",
    "--keep-specs --spec=0=bits:2 --spec=1=bits:1 --ignore-unknown-specs",
    "--fp64=exact --int64=exact", "--fp64=fast", "--fp64=f32"]
# Suites that reach the core through the tool on PATH. Its output runs on this machine's driver.
SUITES = ["cli/test_specs.py Values", "cli/test_reflect.py Contents", "cli/test_rewrite.py Options",
          "cli/test_inputs.py Folders Lists Reflect", "shipping/cross/test_paths.py",
          "robustness/test_malformed.py",
          *(f"passes/test_{topic}.py" for topic in
            ("specialization", "branches", "deduplication", "removal", "debug", "folding",
             "float_modes"))]
FILES_PER_CALL = 1000  # Windows limits a command line to 32 KiB


def build(platform):
    folder = BUILD_DIR / "cross" / platform
    cjson, cmocka = (
        subprocess.check_output([HERE / "debian-source", name, DEPS_DIR], text=True).strip()
        for name in ("cjson", "cmocka"))
    call("cmake", "-S", HERE / "cross", "-B", folder, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release",
         f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/toolchains/{platform}.cmake",
         f"-DVKREFIT_CJSON_SOURCE={cjson}", f"-DCMOCKA_SOURCE={cmocka}")
    call("cmake", "--build", folder, "--parallel", str(os.cpu_count()), timeout=1800)
    return folder / "launchers"


@contextmanager
def runtime(platform):
    """Wine gets a prefix and a server of its own; the latter saves seconds on each start."""
    if not platform.startswith("windows"):
        yield
        return
    os.environ.update(WINEPREFIX=tempfile.mkdtemp(), WINEDEBUG="-all", DISPLAY="", LC_ALL="C.UTF-8",
                      WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe=")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    try:
        subprocess.run(["wineboot"], timeout=600, **quiet)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)


def ggml_sample():
    """Every tenth module. Each is a data symbol of the library."""
    library = DEPS_DIR / "ggml/lib/libggml-vulkan.so"
    if not library.exists():
        return []
    address, offset = re.search(r"\.rodata +\w+ +(\w+) +\w+ +(\w+)",
                                call("objdump", "-h", library)).groups()
    content = library.read_bytes()[int(offset, 16):]
    symbols = re.findall(r"^(\w+) (\w+) R \w+_data$", call("nm", "-DS", library), re.MULTILINE)
    spans = [(int(start, 16) - int(address, 16), int(size, 16)) for start, size in symbols[::10]]
    return [content[start:start + size] for start, size in spans]


def gather(folders):
    modules = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.spv"))]
    inputs = Path(tempfile.mkdtemp())
    for number, code in enumerate(modules + ggml_sample()):
        (inputs / f"{number}.spv").write_bytes(code)
    return inputs


def results(tool, inputs, options):
    """The outputs by name, and all messages."""
    names, out, messages = sorted(os.listdir(inputs)), Path(tempfile.mkdtemp()), b""
    for first in range(0, len(names), FILES_PER_CALL):
        done = subprocess.run([tool, "rewrite", *options.split(), "--out-dir", out,
                               *names[first:first + FILES_PER_CALL]],
                              cwd=inputs, capture_output=True)
        assert done.returncode in (0, 1), done.stderr
        messages += done.stderr.replace(b"\r\n", b"\n")
    return {path.name: path.read_bytes() for path in out.iterdir()}, messages


def compare(tool, inputs):
    for options in OPTION_SETS:
        (ours, our_messages), (theirs, their_messages) = (
            results(each, inputs, options) for each in ("vkrefit", tool))
        differing = {name for name, _ in ours.items() ^ theirs.items()}
        assert not differing, f"'{options}' gives other bytes for {differing} in {inputs}"
        assert our_messages == their_messages, (our_messages, their_messages)
        assert len(ours) > len(os.listdir(inputs)) / 2, our_messages
        print(f"{len(ours)} modules, {sum(map(len, ours.values()))} bytes equal: rewrite {options}")


def run_suites(launchers):
    print(call(launchers / "test_api", BUILD_DIR / "tests/api/particles.comp.spv"), end="")
    for suite in SUITES:
        script, *cases = suite.split()
        env = {"PATH": f"{launchers}:{os.environ['PATH']}",
               "TEST_LAYER": str(next(launchers.parent.glob("vkrefit/*/*VkLayer_vkrefit.[ds]*"))),
               "TEST_BINARY_DIR": str((BUILD_DIR / "tests" / script).parent),
               "TEST_SOURCE_DIR": str((ROOT / "tests" / script).parent)}
        text = call(sys.executable, ROOT / "tests" / script, *cases, env=env, timeout=1800)
        print(suite + ":", re.search(r"Ran \d+ tests?", text)[0])


def main(platform, *folders):
    launchers = build(platform)
    with runtime(platform):
        run_suites(launchers)
        compare(launchers / "vkrefit", gather([BUILD_DIR / "tests", *map(Path, folders)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
