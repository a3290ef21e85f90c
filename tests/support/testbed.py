"""Shader tools and a compute device, for tests that run under build/tests/with-driver.

Every failure is an AssertionError that carries the tool's or the driver's own words.
"""
import os
import struct
import subprocess
import tempfile
import threading
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence, Union

DRIVER = os.environ["TEST_DRIVER"]
BUILD_DIR = Path(os.environ["TEST_BUILD_DIR"])
DEPS_DIR = Path(os.environ["TEST_DEPS_DIR"])
CURRENT_TOOLCHAIN = os.environ["TEST_CURRENT"] == "ON"

Argument = Union[str, Path]


def call(*command: Argument, env: Optional[Mapping[str, str]] = None, status: int = 0,
         timeout: float = 300) -> str:
    """Runs a program, with `env` added to ours. Returns its output and error text together."""
    done = subprocess.run(command, env={**os.environ, **(env or {})}, timeout=timeout,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode != status:
        raise AssertionError(f"{' '.join(map(str, command))} ended with status {done.returncode}:"
                             f"\n{done.stdout}")
    return done.stdout


def layer_env(foreign: bool = False, validate: bool = False, **settings: object) -> dict[str, str]:
    """Variables that turn the layer on in another program.

    foreign: the program is not of this build, so it lacks any sanitizer's runtime.
    validate: put the validation layer below ours; it prints its messages on standard output.
    """
    env = {f"VKREFIT_{key.upper()}": str(value) for key, value in settings.items()}
    env["VKREFIT_ENABLE"] = "1"
    if validate:
        env["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
    if foreign and os.environ["TEST_PRELOAD"]:
        env.update(LD_PRELOAD=os.environ["TEST_PRELOAD"], ASAN_OPTIONS="detect_leaks=0")
    return env


def checked_dumps(folder: Path) -> list[str]:
    """Validates what the layer gave the driver, and returns each module's disassembly."""
    modules = [path.read_bytes() for path in sorted(folder.glob("*.out.spv"))]
    for code in modules:
        validate(code)
    return [disassemble(code) for code in modules]


def _filter(data: bytes, *command: str, output: bool = True) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in"), Path(folder, "out")
        source.write_bytes(data)
        call(*command, source, *(["-o", str(result)] if output else []))
        return result.read_bytes() if output else b""


def _offer_as_seed(code: bytes) -> bytes:
    """The fuzzers and the GPU compilers get the tests' shaders this way."""
    if folder := os.environ.get("TEST_SAVE_SHADERS"):
        Path(folder, f"{zlib.crc32(code):08x}.spv").write_bytes(code)
    return code


def compile_glsl(text: str, stage: str = "comp", env: str = "vulkan1.1",
                 flags: Sequence[str] = ()) -> bytes:
    return _offer_as_seed(
        _filter(text.encode(), "glslangValidator", "-S", stage, "--target-env", env, *flags))


def assemble(text: str, env: str = "vulkan1.1", flags: Sequence[str] = ()) -> bytes:
    return _offer_as_seed(_filter(text.encode(), "spirv-as", "--target-env", env, *flags))


def disassemble(code: bytes, flags: Sequence[str] = ()) -> str:
    return _filter(code, "spirv-dis", "--no-indent", *flags).decode(errors="replace")


def validate(code: bytes, env: Optional[str] = None, flags: Sequence[str] = ()) -> None:
    """spirv-val; by default in the oldest Vulkan that takes the module's version."""
    env = env or "vulkan1." + "0111223"[code[5]]
    _filter(code, "spirv-val", "--target-env", env, *flags, output=False)


def rewrite(code: bytes, *options: str) -> bytes:
    """`vkrefit rewrite OPTIONS`."""
    return _filter(code, "vkrefit", "rewrite", "--verify", *options)


@dataclass
class Buffer:
    """A buffer that lasts until it is freed or its device closes."""
    device: "Device"
    slot: int
    address: int

    def read(self) -> bytes:
        return self.device.request(b"r", self.slot)

    def write(self, data: bytes) -> None:
        self.device.request(b"w", self.slot, data)

    def free(self) -> None:
        self.device.request(b"f", self.slot)
        self.device.slots.discard(self.slot)


@dataclass
class Uniform:
    """Binds its content, which is what any other binding may be, as uniform buffers."""
    content: Any


@dataclass
class Cost:
    """test_cost in testbed.h."""
    cpu_seconds: float
    peak_bytes: int
    instructions: int
    registers: int
    spills: int
    statistics: dict[str, float]


class Device:
    """A device in a process of its own; the arguments are test_device_params in testbed.h.

    After a failure or a crash, the next request opens a new one, without the old buffers.
    """

    def __init__(self, settings: str = "", native: bool = False, extensions: str = "",
                 validation: str = "below", robust: bool = False, timeout: float = 120,
                 driver: Optional[str] = None) -> None:
        order = ["below", "above", "off"].index(validation)
        self._command = ["launch", "compute-runner", f"{native:d}", str(order), f"{robust:d}",
                         settings, extensions]
        if driver:  # another than the test's own, as an oracle
            self._command[:0] = [str(BUILD_DIR / "tests/with-driver"), driver]
        self._timeout = timeout
        self._process: Optional[subprocess.Popen[bytes]] = None
        self._log = Path(tempfile.mkdtemp(), "log")
        self.slots: set[int] = set()
        self.creation_seconds = self.dispatch_seconds = 0.0  # of the last run

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def log(self) -> str:
        """What the layers and the driver have printed."""
        return self._log.read_text(errors="replace")

    def close(self) -> None:
        """Also checks validation messages and dumps."""
        process, self._process = self._process, None
        self.slots.clear()
        if process:
            process.communicate()
            if process.returncode:
                raise AssertionError(f"{DRIVER}: status {process.returncode}:\n{self.log()}")

    def request(self, kind: bytes, *fields: Union[int, bytes]) -> bytes:
        if not self._process:
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE,
                                                 stdout=subprocess.PIPE, stderr=log)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        watchdog = threading.Timer(self._timeout, self._process.kill)
        watchdog.start()
        try:
            requests.write(kind + b"".join(
                struct.pack("Q", field) if isinstance(field, int)
                else struct.pack("Q", len(field)) + field for field in fields))
            requests.flush()
            return replies.read(*struct.unpack("Q", replies.read(8)))
        except (BrokenPipeError, struct.error):
            pass
        finally:
            watchdog.cancel()
        self.close()
        raise AssertionError(f"{DRIVER}: the runner ended early:\n{self.log()}")

    def has_extension(self, name: str) -> bool:
        return bool(self.request(b"e", name.encode()))

    def check_dumps(self, text: bool = True) -> str:
        """Checks what the driver has got since the last check, and returns its disassembly."""
        return self.request(b"d", int(text)).decode(errors="replace")

    def buffer(self, data: bytes) -> Buffer:
        slot = min(set(range(len(self.slots) + 1)) - self.slots)
        (address,) = struct.unpack("Q", self.request(b"w", slot, data))
        self.slots.add(slot)
        return Buffer(self, slot, address)

    def run(self, code: bytes, bindings: Sequence[Any] = (), groups: Sequence[int] = (1,),
            push: bytes = b"", spec: Optional[Mapping[int, bytes]] = None,
            entry: str = "main") -> list[Any]:
        """Runs a compute shader, and returns each binding's bytes (a list of them for an array).

        bindings[i] is binding i of set 0: bytes, a Buffer, a list of these, Uniform(...) or None.
        """
        times, results = self._send_shader(b"x", code, bindings, groups, push, spec, entry)
        self.creation_seconds, self.dispatch_seconds = struct.unpack("dd", times)
        return results

    def create(self, code: bytes, bindings: Sequence[Any] = (),
               spec: Optional[Mapping[int, bytes]] = None, entry: str = "main") -> Cost:
        """Only creates the pipeline. Bindings that are not given are storage buffers."""
        reply, _ = self._send_shader(b"c", code, bindings, (), b"", spec, entry)
        figures = struct.Struct("d4Q")
        seconds, peak, instructions, registers, spills = figures.unpack_from(reply)
        lines = (line.rpartition("=") for line in reply[figures.size:].decode().splitlines())
        return Cost(seconds, peak, instructions, registers, spills,
                    {name: float(value) for name, _, value in lines})

    def _send_shader(self, kind: bytes, code: bytes, bindings: Sequence[Any], groups: Sequence[int],
                     push: bytes, spec: Optional[Mapping[int, bytes]],
                     entry: str) -> tuple[bytes, list[Any]]:
        entries, values = b"", b""
        for constant, value in (spec or {}).items():
            entries += struct.pack("IIN", constant, len(values), len(value))
            values += value

        contents = [each.content if isinstance(each, Uniform) else each for each in bindings]
        given = [each if isinstance(each, list) else [each] if each else [] for each in contents]
        bound = [[each if isinstance(each, Buffer) else self.buffer(each) for each in array]
                 for array in given]
        layout = [len(bindings)]
        for binding, array in zip(bindings, bound):
            layout += [isinstance(binding, Uniform), len(array), *(each.slot for each in array)]

        reply = self.request(kind, code, entry.encode(), push, entries, values,
                             *[*groups, 1, 1, 1][:3], *layout)

        results = [[each.read() for each in array] for array in bound]
        for original, buffer in zip(sum(given, []), sum(bound, [])):
            if buffer is not original:
                buffer.free()
        return reply, [result if isinstance(content, list) else result[0] if result else None
                       for content, result in zip(contents, results)]
