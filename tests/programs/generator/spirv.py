"""Compiles and optimizes within this process: starting glslang takes longer than a whole test."""
import array
import ctypes
import functools
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p

# The options of spirv-opt that give each form.
FORMS = {
    "glslang": [],
    "optimized": ["-O"],
    "ssa": ["--scalar-replacement", "--ssa-rewrite", "--eliminate-dead-code-aggressive"],
    "merged": ["--eliminate-dead-branches", "--merge-return", "--ssa-rewrite", "--merge-blocks",
               "--eliminate-dead-code-aggressive"],
}

GLSLANG_COMPUTE, GLSLANG_RULES = 5, 8 | 16
SPV_ENV_VULKAN_1_3 = 25

OP_EXT_INST, OP_TYPE_FLOAT, OP_TYPE_VECTOR, OP_TYPE_MATRIX, OP_DECORATE = 12, 22, 23, 24, 71
TYPE_OPCODES = range(19, 40)
ARITHMETIC_OPCODES = {OP_EXT_INST, *range(127, 149)}
NO_CONTRACTION = 42


class GlslangInput(ctypes.Structure):
    _fields_ = [("language", c_int), ("stage", c_int), ("client", c_int), ("client_version", c_int),
                ("target", c_int), ("target_version", c_int), ("code", c_char_p),
                ("default_version", c_int), ("default_profile", c_int), ("forced", c_int),
                ("forward_compatible", c_int), ("messages", c_int), ("resource", c_void_p),
                ("callbacks", c_void_p * 4)]


class Binary(ctypes.Structure):
    _fields_ = [("words", c_void_p), ("count", c_size_t)]


@functools.cache
def _library(name):
    library = ctypes.CDLL(f"lib{name}.so")
    if name == "glslang":
        library.glslang_initialize_process()
    return library


def _call(library, name, result, *arguments):
    function = getattr(_library(library), name)
    function.restype = result
    value = function(*arguments)
    return c_void_p(value) if result is c_void_p else value


def _glslang(name, result, *arguments):
    return _call("glslang", "glslang_" + name, result, *arguments)


def compile_compute(text, env="vulkan1.1"):
    minor = int(env[-1])
    vulkan, spirv = 1 << 22 | minor << 12, 1 << 16 | (0, 3, 5, 6)[minor] << 8
    limits = _call("glslang-default-resource-limits", "glslang_default_resource", c_void_p)
    source = GlslangInput(0, GLSLANG_COMPUTE, 1, vulkan, 1, spirv, text.encode(), 450, 1, 0, 0,
                          GLSLANG_RULES, limits)
    shader = _glslang("shader_create", c_void_p, byref(source))
    program = _glslang("program_create", c_void_p)
    try:
        _glslang("program_add_shader", None, program, shader)
        if not (_glslang("shader_preprocess", c_int, shader, byref(source)) and
                _glslang("shader_parse", c_int, shader, byref(source)) and
                _glslang("program_link", c_int, program, GLSLANG_RULES)):
            raise SyntaxError(_glslang("shader_get_info_log", c_char_p, shader).decode() + text)
        _glslang("program_SPIRV_generate", None, program, GLSLANG_COMPUTE)
        return ctypes.string_at(_glslang("program_SPIRV_get_ptr", c_void_p, program),
                                4 * _glslang("program_SPIRV_get_size", c_size_t, program))
    finally:
        _glslang("program_delete", None, program)
        _glslang("shader_delete", None, shader)


def optimized(code, flags, validate=True):
    """As `spirv-opt FLAGS`."""
    tools = functools.partial(_call, "SPIRV-Tools-opt")
    optimizer = tools("spvOptimizerCreate", c_void_p, SPV_ENV_VULKAN_1_3)
    options = tools("spvOptimizerOptionsCreate", c_void_p)
    tools("spvOptimizerOptionsSetRunValidator", None, options, validate)
    result = POINTER(Binary)()
    try:
        for flag in map(str.encode, flags):
            assert tools("spvOptimizerRegisterPassFromFlag", ctypes.c_bool, optimizer, flag)
        if tools("spvOptimizerRun", c_int, optimizer, code, c_size_t(len(code) // 4), byref(result),
                 options):
            raise SyntaxError("spirv-opt refuses what glslang wrote")
        return ctypes.string_at(result.contents.words, 4 * result.contents.count)
    finally:
        tools("spvBinaryDestroy", None, result)
        tools("spvOptimizerOptionsDestroy", None, options)
        tools("spvOptimizerDestroy", None, optimizer)


def instructions(code):
    """Each one's position, opcode and operands."""
    words, at = array.array("I", code), 5
    while at < len(words):
        yield at, words[at] & 0xffff, words[at + 1:at + (words[at] >> 16)]
        at += words[at] >> 16


def without_contraction(code, widths):
    """Decorates all arithmetic on floats of these widths. GLSL's `precise` cannot: it reaches
    neither conditions nor callees."""
    types, decorations, first_type = set(), array.array("I"), 0
    for at, opcode, operands in instructions(code):
        first_type = first_type or (at if opcode in TYPE_OPCODES else 0)
        if (opcode == OP_TYPE_FLOAT and operands[1] in widths or
                opcode in (OP_TYPE_VECTOR, OP_TYPE_MATRIX) and operands[1] in types):
            types.add(operands[0])
        elif opcode in ARITHMETIC_OPCODES and operands[0] in types:
            decorations.extend([3 << 16 | OP_DECORATE, operands[1], NO_CONTRACTION])
    return code[:4 * first_type] + decorations.tobytes() + code[4 * first_type:]


def module(text, form, precise):
    code = without_contraction(compile_compute(text), (32, 64) if precise else (32,))
    return optimized(code, FORMS[form]) if FORMS[form] else code
