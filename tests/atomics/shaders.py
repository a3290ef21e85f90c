"""The shaders that the tests of atomics share."""
import sys
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "programs"))
from generator.spirv import compile_compute  # noqa: E402

EXTENSIONS = "VK_KHR_shader_atomic_int64 VK_EXT_shader_atomic_float VK_EXT_shader_atomic_float2"
HEADER = "#version 460\n" + "".join(f"#extension GL_{name} : enable\n" for name in """
    EXT_shader_explicit_arithmetic_types_int64 EXT_shader_atomic_int64 EXT_shader_atomic_float
    EXT_shader_atomic_float2 KHR_memory_scope_semantics EXT_buffer_reference
    EXT_nonuniform_qualifier EXT_shared_memory_block EXT_null_initializer""".split()) + """
    #define RELAXED gl_ScopeWorkgroup, 0, 0
    #define ID gl_GlobalInvocationID.x
    #define LANE gl_LocalInvocationIndex
    """
GROUP, COUNTERS = 256, 3


@cache
def shader(text, env="vulkan1.1"):
    return compile_compute(HEADER + text, env)


def contending(kind, is_shared, adds_only=False):
    """Each invocation adds `step` to one of a few counters, keeps the old value, and reads the next
    counter. In shared memory each workgroup has its own, which end up in `totals`."""
    counter = "own" if is_shared else "totals"
    add = f"atomicAdd({counter}[ID % {COUNTERS}], step)"
    return shader(f"""
        layout(local_size_x = {GROUP}) in;
        layout(binding = 0) buffer Totals {{ {kind} step, start, totals[]; }};
        layout(binding = 1) buffer Seen {{ {kind} seen[][2]; }};
        shared {kind} own[{COUNTERS}];
        void main() {{
            {f"if (LANE < {COUNTERS}) own[LANE] = start; barrier();" if is_shared else ""}
            {f"{add};" if adds_only else f'''seen[ID][0] = {add};
             seen[ID][1] = atomicLoad({counter}[(ID + 1) % {COUNTERS}], gl_ScopeDevice, 0, 0);'''}
            {f'''barrier();
             if (LANE < {COUNTERS}) totals[gl_WorkGroupID.x * {COUNTERS} + LANE] = own[LANE];'''
             if is_shared else ""}
        }}""")


def adding_floats(beside=""):
    return shader(f"""
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data {{ vec2 sums[2]; {"double wide;" * bool(beside)} }};
        layout(binding = 1) buffer Olds {{ float olds[]; }};
        void main() {{ olds[ID] = atomicAdd(sums[ID & 1].y, 1.0); {beside} }}""")


INTEGER_OPERATIONS = {
    "add": "atomicAdd(@, b)", "and": "atomicAnd(@, b)", "or": "atomicOr(@, b)",
    "xor": "atomicXor(@, b)", "min": "atomicMin(@, b)", "max": "atomicMax(@, b)",
    "exchange": "atomicExchange(@, b)", "swap": "atomicCompSwap(@, c, b)",
    "load": "atomicLoad(@, RELAXED)", "store": "(atomicStore(@, b, RELAXED), a)",
}
DOUBLE_OPERATIONS = {name: INTEGER_OPERATIONS[name]
                     for name in ("add", "min", "max", "exchange", "load", "store")}
MEMORIES = {"buffer": "cells[LANE]", "shared": "own[LANE]", "struct": "members[LANE].cell"}


def operating(kind, memory, operations):
    """Each invocation does each operation with b and c to a cell of its own that holds a, and
    writes what it gave and what it left."""
    cell = MEMORIES[memory]
    steps = "".join(f"""
        {cell} = a;
        results[ID][{i}][0] = {text.replace("@", cell)};
        results[ID][{i}][1] = {cell};""" for i, text in enumerate(operations.values()))
    return shader(f"""
        layout(local_size_x = {GROUP}) in;
        layout(binding = 0) buffer Operands {{ {kind} operands[][3]; }};
        layout(binding = 1) buffer Results {{ {kind} results[][{len(operations)}][2]; }};
        layout(binding = 2) restrict buffer Cells {{ {kind} cells[]; }};
        shared {kind} own[{GROUP}];
        struct Member {{ uint other; {kind} cell; }};
        shared Member members[{GROUP}];
        void main() {{
            {kind} a = operands[ID][0], b = operands[ID][1], c = operands[ID][2];
            {steps}
        }}""")
