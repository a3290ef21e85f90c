"""Translates modules to Metal as MoltenVK does, and compiles and runs the result with clang."""
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from layouts import (ARRAY_STRIDE, ARRAYS, MATRIX_STRIDE, OFFSET, OP_MATRIX, OP_STRUCT, Module,
                     moved_blocks)

HERE = Path(__file__).parent
CLANG = ["clang++", "-std=c++17", "-w", "-fno-exceptions", "-fno-rtti", "-ffp-contract=off",
         "-Xclang", "-cl-single-precision-constant",  # Metal reads 1.0 as a float
         "-Wno-c++11-narrowing", "-include", str(HERE / "metal_stdlib"), "-xc++", "-"]

STRUCT = re.compile(r"^struct (\w+)\n\{\n(.*?)^\};", re.M | re.S)
MEMBER = re.compile(r"^ +(?:\w+ )*?([\w<>, ]+?)\** (\w+)(?:\[.*\])?;$", re.M)
PADDING = re.compile(r"_m\d+_(pad|final_padding)")
BUFFER = re.compile(r"(\w+)& \w+ \[\[buffer\((\d+)\)\]\]")
CONSTRUCTOR = re.compile(r"\b((?:u?(?:char|short|int|long)|float|half|bool)[234])\(")
# Without address spaces, these would be the same function again.
OVERLOAD = re.compile(
    r"^    [^\n]*\) (?:const )?(?:device|constant|threadgroup)\n    \{\n.*?^    \}\n", re.M | re.S)


@dataclass
class Shader:
    """Each step fills in more, or `fault`."""
    name: str
    code: bytes
    original: bytes
    source: str = ""
    assertions: str = ""
    fault: Optional[str] = None


def layout_assertions(module, source, names):
    """That each Metal struct has the offsets and strides of the module's."""
    structs = {name: [member for member in MEMBER.findall(body) if not PADDING.fullmatch(member[1])]
               for name, body in STRUCT.findall(source)}
    pending = [(block, name) for block, name in names.items() if name in structs]
    seen, facts = set(pending), []
    while pending:
        type, struct = pending.pop()
        members = module.members(type)
        assert len(members) == len(structs[struct]), f"{struct} is misread:\n{source}"
        for (part, notes), (part_name, name) in zip(members, structs[struct]):
            facts.append(f"__builtin_offsetof({struct}, {name}) == {notes[OFFSET]}")
            element = f"(({struct} *)0)->{name}"
            while module.types[part][0] in ARRAYS:
                element += "[0]"
                if module.length(part) > 1:
                    facts.append(f"sizeof({element}) == {module.notes[part][ARRAY_STRIDE]}")
                part = module.types[part][1]
            if module.types[part][0] == OP_MATRIX:
                facts.append(f"sizeof({element}[0]) == {notes[MATRIX_STRIDE]}")
            elif module.types[part][0] == OP_STRUCT and (part, part_name) not in seen:
                seen.add((part, part_name))
                pending.append((part, part_name))
    return "".join(f"static_assert({fact});\n" for fact in facts)


def translate(shader, *options):
    module = Module(shader.code)
    names = {block: f"Block{block}" for block in module.blocks()}
    done = subprocess.run(["spirv-cross", "-", "--msl", "--msl-version", "30000", *options],
                          input=module.with_names(names), capture_output=True, timeout=120)
    if done.returncode:
        shader.fault = "refused: " + done.stderr.decode(errors="replace").strip()
        return
    shader.source = done.stdout.decode(errors="replace")
    shader.assertions = layout_assertions(module, shader.source, names)
    if moved := moved_blocks(Module(shader.original), module):
        shader.fault = f"the lowering has moved members at {moved}"


def as_cpp(shader, index):
    text = re.sub(r"^#include .*|\[\[threadgroup\(\d+\)\]\]", "", shader.source, flags=re.M)
    text = re.sub(r"\[\[function_constant\(\d+\)\]\]", "= {}", text)
    text = OVERLOAD.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = CONSTRUCTOR.sub(r"make<\1>(", text).replace("vec<bool, ", "bool_vec<")
    return f'namespace shader{index} {{\n#line 1 "{shader.name}"\n{text}{shader.assertions}}}\n'


def clang(shaders, options, ending=lambda shaders: ""):
    """Compiles all that have no fault at once, for speed, and returns those that compile."""
    def errors_in(batch, *options):
        text = "".join(as_cpp(shader, i) for i, shader in enumerate(batch)) + ending(batch)
        done = subprocess.run([*CLANG, *options], input=text, capture_output=True, text=True,
                              timeout=600)
        return done.stderr if done.returncode else None

    shaders = [shader for shader in shaders if not shader.fault]
    if shaders and (errors := errors_in(shaders, *options)):
        for shader in shaders:
            if own := errors_in([shader], *options, "-fsyntax-only"):
                kind = "wrong layout" if "static_assert" in own else "does not compile"
                shader.fault = f"{kind}: {own[:1500]}"
        assert any(shader.fault for shader in shaders), errors
        return clang(shaders, options, ending)
    return shaders


def compile_all(shaders):
    clang(shaders, ["-fsyntax-only", "--target=arm64-apple-macos"])


def run_all(shaders, buffers):
    """Runs each as one invocation on the host. Yields it with the buffers that it leaves.

    Shaders must be translated with --msl-decoration-binding, and take only buffers."""
    size = max(map(len, buffers))

    def main(batch):
        calls = ""
        for i, shader in enumerate(batch):
            arguments = ", ".join(f"*(shader{i}::{type} *)buffers[{binding}]"
                                  for type, binding in BUFFER.findall(shader.source))
            calls += f"if (chosen == {i}) shader{i}::main0({arguments});\n"
        return f"""
            extern "C" long read(int, void *, size_t), write(int, const void *, size_t);
            extern "C" int atoi(const char *);
            alignas(64) char buffers[{len(buffers)}][{size}];
            int main(int, char **argv)
            {{
                long got = 0, more, chosen = atoi(argv[1]);
                while ((more = read(0, (char *)buffers + got, sizeof buffers - got)) > 0)
                    got += more;
                {calls}
                return write(1, buffers, sizeof buffers) < 0;
            }}"""

    data = b"".join(buffer.ljust(size, b"\0") for buffer in buffers)
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/program"
        for index, shader in enumerate(clang(shaders, ["-o", program], main)):
            done = subprocess.run([program, str(index)], input=data, capture_output=True,
                                  timeout=60)
            if done.returncode:
                shader.fault = f"crashes: status {done.returncode}"
            else:
                yield shader, [done.stdout[i * size:][:len(old)] for i, old in enumerate(buffers)]
