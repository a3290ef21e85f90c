"""The list of functions, and shaders that call them through vkrefit_math.glsl."""
import math
import re
import struct
from pathlib import Path

import testbed

HERE = Path(__file__).parent
# By name: the number in GLSL.std.450, and a call on x and y.
FUNCTIONS = {name: (int(number), call) for number, name, call in re.findall(
    r"^FUNCTION\((\d+), (\w+), (\w+\(.*?\))", (HERE / "functions.def").read_text(), re.M)}


def compile_math(text):
    header = ('#version 450\n#extension GL_GOOGLE_include_directive : require\n'
              '#include "vkrefit_math.glsl"\n')
    return testbed.compile_glsl(header + text, flags=[f"-I{testbed.BUILD_DIR}/share/vkrefit/glsl"])


def on_host(name, x, y):
    function = getattr(math, name)
    return function(x, y) if name in ("atan2", "pow") else function(x)


def doubles(values):
    return struct.pack(f"{len(values)}d", *values)


def values_of(data):
    return struct.unpack(f"{len(data) // 8}d", data)
