"""Writes a program as GLSL."""
from .operations import OPERATIONS
from .shapes import BOOL, DOUBLE, FLOAT, INT, INT64, UINT, UINT64
from .tree import LANES, PER_LANE

SUFFIXES = {INT: "", UINT: "u", INT64: "l", UINT64: "ul", FLOAT: "", DOUBLE: "lf"}
QUALIFIERS = {"given": "", "made": "out ", "changed": "inout "}


def constant(value, type):
    if type.parts:
        return f"{type.name}({', '.join(map(constant, value, type.parts))})"
    if type is BOOL:
        return str(value).lower()
    if type.kind == "int" and value == -1 << type.bits - 1:
        return f"({constant(value + 1, type)} - 1)"
    text = repr(value) + SUFFIXES[type]
    return f"({text})" if text[0] == "-" else text


def indented(lines):
    return ["    " + line for line in lines]


def bare(text):
    """Without parentheses around the whole."""
    depth = 0
    for letter in text[:-1]:
        depth += (letter == "(") - (letter == ")")
        if not depth:
            return text
    return text[1:-1] or text


def is_constant(node):
    if node.kind == "variable":
        return node.storage == "SPEC"
    return all(map(is_constant, node.children))


def is_specializable(node):
    """Whether glslang can be trusted to write it with OpSpecConstantOp."""
    if node.kind == "apply":
        return node.type in (INT, UINT) and node.detail in ("+", "-", "*", "&", "|", "^", "%") \
            and all(map(is_specializable, node.children))
    return node.kind != "element"


class FunctionPrinter:
    def __init__(self):
        self.constants = []

    def hidden(self, node):
        """A constant by way of a local variable, or glslang would fold what is done to it."""
        name = f"k{len(self.constants)}"
        self.constants.append("")
        self.constants[int(name[1:])] = f"{node.type.name} {name} = {self.value(node)};"
        return name

    def is_folded(self, node):
        """Whether glslang takes what `expression` writes for a constant."""
        if node.kind == "apply":
            return is_constant(node) and is_specializable(node)
        return node.kind != "element" and is_constant(node)

    def expression(self, node):
        if node.kind == "literal":
            return constant(node.detail, node.type)
        if node.kind == "variable":
            return node.detail + "[lane]" * (node.storage in PER_LANE)
        if node.kind == "element":
            return self.element(*node.children)
        hides = all(map(self.is_folded, node.children)) and not self.is_folded(node)
        operands = [self.hidden(child) if hides and not index else self.expression(child)
                    for index, child in enumerate(node.children)]
        return OPERATIONS[node.detail].glsl.format(
            *operands, T=node.type.name, top=node.type.bits - 1, all=", ".join(map(bare, operands)),
            reverse="xyzw"[:len(node.type.parts)][::-1])

    def element(self, composite, index):
        base = self.hidden(composite) if self.is_folded(composite) else self.expression(composite)
        if composite.type.kind == "struct":
            return f"{base}.m{index.detail}"
        if composite.type.kind == "vector" and index.kind == "literal":
            return f"{base}.{'xyzw'[index.detail]}"
        return f"{base}[{self.value(index)}]"

    def value(self, node):
        return bare(self.expression(node))

    def values(self, nodes):
        return ", ".join(map(self.value, nodes))

    def block(self, node):
        return indented(line for child in node.children for line in self.statement(child))

    def loop(self, kind, condition, body, step):
        test = self.value(condition)
        if kind == "for":
            steps = ", ".join(line.strip(" ;") for line in self.block(step))
            return [f"for (; {test}; {steps}) {{", *self.block(body), "}"]
        inside = self.block(step) + self.block(body)
        if kind == "while":
            return [f"while ({test}) {{", *inside, "}"]
        return ["do {", *inside, f"}} while ({test});"]

    def statement(self, node):
        children = node.children
        match node.kind:
            case "assign":
                return [f"{self.value(children[0])} = {self.value(children[1])};"]
            case "if":
                other = self.block(children[2])
                return [f"if ({self.value(children[0])}) {{", *self.block(children[1]),
                        *["} else {"] * bool(other), *other, "}"]
            case "switch":
                lines = [f"switch ({self.value(children[0])}) {{"]
                for label, body in zip(node.detail, children[1:]):
                    lines += ["default:" if label is None else
                              f"case {constant(label, children[0].type)}:", *self.block(body)]
                return lines + ["    break;"] * (not children[-1].children) + ["}"]
            case "loop":
                return self.loop(node.detail, *children)
            case "call" | "subgroup":
                name = "subgroup" * (node.kind == "subgroup") + node.detail
                return [f"{self.value(children[0])} = {name}({self.values(children[1:])});"]
            case "exchange":
                place, value, shared, lane = children
                return [f"{self.value(shared)} = {self.value(value)}; barrier();",
                        f"{self.value(place)} = {shared.detail}[{self.value(lane)}]; barrier();"]
        return [f"{node.kind} {self.values(children)}".strip() + ";"]

    def function(self, node):
        *parameters, body = node.children
        declared = [f"{QUALIFIERS[each.storage]}{each.type.name} {each.detail}"
                    for each in parameters]
        by_type = {}
        for name, each in body.variables().items():
            if each.storage in ("v", "i"):
                by_type.setdefault(each.type.name, []).append(name)
        lines = self.block(body)
        result = node.type.name if node.type else "void"
        return [f"{result} {node.detail}({', '.join(declared)}) {{",
                *indented(f"{type} {', '.join(names)};" for type, names in by_type.items()),
                *indented(reversed(self.constants)), *lines, "}"]


def structures(type):
    for part in set(type.parts) if type.kind != "struct" else type.parts:
        yield from structures(part)
    if type.kind == "struct":
        members = " ".join(f"{part.name} m{index};" for index, part in enumerate(type.parts))
        yield f"struct {type.name} {{ {members} }};"


def glsl(program):
    nodes = [node for _, node in program.functions.walk()]
    lines = ["#version 450"]
    if program.scalars() & {INT64, UINT64}:
        lines.append("#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require")
    if any(node.kind == "subgroup" for node in nodes):
        lines += [f"#extension GL_KHR_shader_subgroup_{name} : require"
                  for name in ("arithmetic", "ballot", "shuffle", "vote")]
        lines.append("#extension GL_EXT_shader_subgroup_extended_types_int64 : require")
    lines += [f"layout(local_size_x = {LANES}) in;", "#define lane gl_LocalInvocationIndex"]
    lines += dict.fromkeys(line for node in nodes if node.type for line in structures(node.type))
    for binding, (storage, block) in enumerate([("inp", "readonly buffer Inputs"),
                                                ("res", "buffer Results")]):
        members = [f"{each.type.name} {each.detail}[{LANES}];"
                   for each in program.variables(storage)]
        if members:
            lines.append(f"layout(binding = {binding}) {block} {{ {' '.join(members)} }};")
    lines += [f"layout(constant_id = {each.detail[4:]}) const {each.type.name} {each.detail} = "
              f"{constant(program.data[each.detail][0], each.type)};"
              for each in program.variables("SPEC")]
    lines += [f"shared {x.type.name} {x.detail}[{LANES}];" for x in program.variables("sh")]
    lines += [f"{each.type.name} {each.detail};" for each in program.variables("glob")]
    for function in program.functions.children:
        lines += FunctionPrinter().function(function)
    return "\n".join(lines) + "\n"
