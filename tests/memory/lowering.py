"""Lowers a shader, validates the result and gives its disassembly."""
from comparison import HEADER
from testbed import compile_glsl, disassemble, rewrite, validate


def lowered(code, precision="exact", *options):
    result = rewrite(code, "--fp64", precision, "--int64", "exact", *options)
    validate(result)
    return disassemble(result, ["--raw-id"])


def lowered_glsl(text, precision="exact", env="vulkan1.2", flags=()):
    return lowered(compile_glsl(HEADER + text, env=env, flags=flags), precision)
