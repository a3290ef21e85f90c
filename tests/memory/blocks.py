"""Generates shaders that copy parts of a random struct between blocks of random layouts."""
import random
from dataclasses import dataclass

from comparison import HEADER

# Binding 2 holds these, so that indices are not known before the shader runs.
INDICES = (0, 1, 2, 3)
MAX_SCALARS = 64
# No layout needs more for a scalar than std140 does for one in an array, after a dvec4's padding.
BUFFER_BYTES = 2 * MAX_SCALARS * 48


@dataclass
class Type:
    name: str  # without array dimensions
    parts: list  # (selector, Type); a selector is a member's name or an index
    dimensions: str = ""

    def scalars(self):
        return sum(part.scalars() for _, part in self.parts) or 1

    def declare(self, name):
        return f"{self.name} {name}{self.dimensions};"


def repeat(name, element, count, dimensions=""):
    return Type(name, [(index, element) for index in range(count)], dimensions)


def vector(scalar, prefix, count):
    single = Type(scalar, [])
    return repeat(f"{prefix}vec{count}", single, count) if count > 1 else single


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.structs = []

    def numeric(self):
        scalar, prefix = self.random.choices(
            [("double", "d"), ("float", ""), ("uint", "u"), ("int64_t", "i64")], [6, 1, 1, 1])[0]
        if scalar in ("double", "float") and self.random.random() < 0.35:
            columns, rows = self.random.randint(2, 4), self.random.randint(2, 4)
            return repeat(f"{prefix}mat{columns}x{rows}", vector(scalar, prefix, rows), columns)
        return vector(scalar, prefix, self.random.choice([1, 1, 2, 3, 3, 4]))

    def member(self, depth):
        result = self.struct(depth - 1) if depth and self.random.random() < 0.3 else self.numeric()
        while self.random.random() < 0.3:
            count = self.random.choice([1, 2, 3, 7])
            result = repeat(result.name, result, count, f"[{count}]{result.dimensions}")
        return result

    def struct(self, depth):
        members, room = [], MAX_SCALARS
        while not members or self.random.random() < (0.85 if depth == 2 else 0.6):
            member = self.member(depth)
            if member.scalars() <= room:
                room -= member.scalars()
                members.append((f"m{len(members)}", member))
        name = f"S{len(self.structs)}"
        body = " ".join(member.declare(field) for field, member in members)
        self.structs.append(f"struct {name} {{ {body} }};")
        return Type(name, members)

    def path(self, whole):
        """Selectors that lead to a random part, and its type."""
        text = ""
        while whole.parts and self.random.random() < 0.8:
            selector, whole = self.random.choice(whole.parts)
            if isinstance(selector, str):
                text += f".{selector}"
            elif selector in INDICES and self.random.random() < 0.5:
                text += f"[indices[{selector}]]"
            else:
                text += f"[{selector}]"
        return text, whole

    def statement(self, root):
        path, part = self.path(root)
        source = self.random.choice(["stored", "constant"]) + path
        target = f"results[{self.random.randint(0, 1)}]{path}"
        other = f"stored{path}" if source.startswith("constant") else f"constant{path}"
        return self.random.choice([
            f"{target} = {source};",
            f"{target} = {source};",
            f"{{ {part.declare('copy')} copy = {source}; {target} = copy; }}",
            f"grouped{path} = {source}; {target} = grouped{path};",
            f"private_copy{path} = {source}; {target} = private_copy{path};",
            f"{target} = indices[1] == 1 ? {source} : {other};",
        ])

    def layout(self, packings):
        order = self.random.choice(["row_major", "column_major"])
        return f"{self.random.choice(packings)}, {order}"

    def shader(self):
        root = self.struct(2)
        packings = ["std140", "std430", "scalar"]
        structs = "\n".join(self.structs)
        statements = "\n    ".join(self.statement(root) for _ in range(6))
        return f"""{HEADER}{structs}
layout(binding = 0, {self.layout(packings)}) buffer Stored {{ float lead; {root.name} stored; }};
layout(binding = 1, {self.layout(packings)}) uniform Constant {{ {root.name} constant; }};
layout(binding = 2) buffer Indices {{ int indices[4]; double moved[2]; }};
layout(binding = 3, {self.layout(packings)}) buffer Results {{ {root.name} results[]; }};
shared {root.name} grouped;
{root.name} private_copy;
void main()
{{
    moved[0] = moved[1];
    {statements}
}}
"""
