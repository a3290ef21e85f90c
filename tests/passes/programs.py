"""Seeded structured programs in GLSL. Each ends, and does nothing that is undefined."""
import random
from dataclasses import dataclass, replace

BOOLEANS, NUMBERS = range(0, 4), range(4, 8)  # constant IDs
INVOCATIONS = 4
INPUTS = 4  # words for each invocation

PRELUDE = f"""#version 450
layout(local_size_x = {INVOCATIONS}) in;
layout(binding = 0) readonly buffer Inputs {{ uint inputs[]; }};
layout(binding = 1) buffer Results {{ uint results[]; }};
layout(constant_id = 0) const bool B0 = true;
layout(constant_id = 1) const bool B1 = false;
layout(constant_id = 2) const bool B2 = true;
layout(constant_id = 3) const bool B3 = false;
layout(constant_id = 4) const uint N0 = 0u;
layout(constant_id = 5) const uint N1 = 1u;
layout(constant_id = 6) const uint N2 = 2u;
layout(constant_id = 7) const uint N3 = 3u;
struct Record {{ uint a; uvec2 b; uint c[2]; }};
uint slot, global;
void trace(uint x) {{ results[slot] = results[slot] * 31u + x; }}
"""

LOCALS = """uint x = {}, y = {}, z = {}; bool flag = {};
uint array[2] = uint[]({}, 5u); Record record = Record(1u, uvec2({}, 3u), array);
"""


@dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""
    depth: int
    can_break: bool = False
    can_continue: bool = False
    counters: tuple[str, ...] = ()


class Function:
    """Writes one function's body, which may call `callees`."""

    def __init__(self, chance: random.Random, callees: list[str], parameters: list[str]) -> None:
        self.chance, self.callees, self.parameters = chance, callees, parameters
        self.has_effects = chance.random() < 0.7
        self.budget = 0
        self.loops = 0

    def pick(self, *choices: str) -> str:
        return self.chance.choice(choices)

    def constant(self) -> str:
        return self.pick(f"N{self.chance.randrange(4)}", f"{self.chance.randrange(4)}u",
                         f"(N{self.chance.randrange(4)} {self.pick('+', '*', '>>', '^')} N1)")

    def input(self) -> str:
        return f"inputs[gl_LocalInvocationIndex * {INPUTS}u + {self.chance.randrange(INPUTS)}u]"

    def variable(self) -> str:
        index = self.pick("0", "1", "x & 1u", "N2 & 1u")
        return self.pick("x", "y", "z", "x", "y", "z", f"array[{index}]", "record.a", "record.b.y",
                         f"record.b[{index}]", f"record.c[{index}]", *self.parameters,
                         *["global"] * self.has_effects)

    def value(self, place: Place, depth: int = 2) -> str:
        kind = self.chance.randrange(9 if depth else 5)
        if kind < 3:
            return self.pick(self.variable(), self.variable(), *place.counters)
        if kind < 5:
            return self.pick(self.constant(), self.constant(), self.input())
        left, right = self.value(place, depth - 1), self.value(place, depth - 1)
        if kind == 5:  # glslang makes invalid code of && or || in a constant ?:
            return f"({self.condition(place, 0)} ? {left} : {right})"
        return f"({left} {self.pick('+', '-', '*', '^', '&', '|')} {right})"

    def condition(self, place: Place, depth: int = 1) -> str:
        kind = self.chance.randrange(8 if depth else 6)
        compare = self.pick("==", "!=", "<", ">=")
        if kind < 2:
            return self.pick("", "!") + self.pick("B0", "B1", "B2", "B3", "flag")
        if kind == 2:
            return f"(N{self.chance.randrange(4)} {compare} {self.constant()})"
        if kind < 6:
            return f"(({self.value(place, 0)} & 3u) {compare} {self.constant()})"
        return f"({self.condition(place, 0)} {self.pick('&&', '||')} {self.condition(place, 0)})"

    def simple(self, place: Place) -> str:
        value = self.value(place)
        choices = [f"{self.variable()} {self.pick('=', '=', '+=')} {value};"] * 4
        choices += [f"{self.variable()} = {self.constant()};", f"flag = {self.condition(place)};",
                    self.pick("array = record.c;", "record.c = array;", "record.b = record.b.yx;",
                              f"record = Record({value}, uvec2(y, N1), array);")]
        choices += [f"trace({value});"] * 3 * self.has_effects
        for callee in self.callees:
            out, both = self.chance.sample(["x", "y", "array[1]", "record.a", "record.c[0]"], 2)
            choices += [f"{self.pick('z = ', '')}{callee}({value}, {out}, {both});"] * 2
        return self.chance.choice(choices)

    def jump(self, place: Place) -> str:
        return self.pick(f"return {self.value(place, 1)};", *["break;"] * 3 * place.can_break,
                         *["continue;"] * 3 * place.can_continue)

    def block(self, place: Place) -> str:
        place = replace(place, depth=place.depth + 1)
        lines = [self.statement(place) for _ in range(self.chance.randrange(4))]
        if self.chance.random() < 0.2:
            lines.append(self.jump(place))
        return "\n".join(lines)

    def branch(self, place: Place) -> str:
        text = f"if ({self.condition(place)}) {{\n{self.block(place)}\n}}"
        return text + (f" else {{\n{self.block(place)}\n}}" if self.chance.random() < 0.5 else "")

    def switch(self, place: Place) -> str:
        labels = self.chance.sample(["case 0u", "case 1u", "case 2u", "case 3u", "default"],
                                    self.chance.randint(1, 4))
        selector = self.pick(f"N{self.chance.randrange(4)}", f"{self.value(place, 1)} & 3u")
        inside = replace(place, can_break=True)
        cases = [f"{label}: {{\n{self.block(inside)}\n}} {self.pick('break;', 'break;', '')}"
                 for label in labels]
        return f"switch ({selector}) {{\n" + "\n".join(cases) + "\n}"

    def loop(self, place: Place) -> str:
        self.loops += 1
        i, step = f"i{self.loops}", f"N{self.chance.randrange(4)}"
        bound = self.pick(f"N{self.chance.randrange(4)}", f"({self.value(place, 0)} & 3u)")
        body = self.block(Place(place.depth, True, True, (*place.counters, i)))
        more = self.pick("", f" && {self.condition(place, 0)}")
        return self.pick(
            f"for (uint {i} = 0u; {i} < {bound}{more}; {i}++) {{\n{body}\n}}",
            f"for (uint {i} = {self.constant()}; {i} < {step} * 2u; {i} += {step}) {{\n{body}\n}}",
            f"for (uint {i} = 0u; {i} < {bound}; {i}++, z += {self.value(place)}) {{\n{body}\n}}",
            f"uint {i} = 0u; while ({self.condition(place)}) {{ if (++{i} > 3u) break;\n{body}\n}}",
            f"uint {i} = 0u; do {{\n{body}\n}} while (++{i} < {bound}{more});",
            f"uint {i} = 0u; do {{\n{body}\n}} while ({self.pick('false', 'B0 && !B0')});",
            f"for (uint {i} = 0u;;) {{ if ({i}++ > 2u) break;\n{body}\n{self.pick('break;', '')}}}")

    def statement(self, place: Place) -> str:
        self.budget -= 1
        if self.budget < 0 or place.depth > 4 or self.chance.random() < 0.4:
            return self.simple(place)
        kind = self.chance.randrange(8)
        if kind < 2 and place.depth:
            return f"if ({self.condition(place)}) {self.jump(place)}"
        return (self.branch if kind < 4 else self.switch if kind < 6 else self.loop)(place)

    def body(self, size: int) -> str:
        self.budget = size
        first = [self.pick(self.constant(), self.input()) for _ in range(5)]
        lines = [LOCALS.format(*first[:3], self.pick("B0", "B1", "x > y"), *first[3:])]
        while self.budget > 0:
            lines.append(self.statement(Place(0)))
        # Reading only some of the variables leaves dead stores.
        terms = [f"{self.variable()} * {weight}u" for weight in (3, 5, 7, 11)]
        return "\n".join(lines) + f"\nreturn {' + '.join(terms)};"


def program(seed: int) -> str:
    """Defines `uint program<seed>()`."""
    chance = random.Random(seed)
    text, helpers = "", [f"helper{seed}"] * (chance.random() < 0.4)
    for name in helpers:
        body = Function(chance, [], ["given", "made", "changed"]).body(3)
        text += (f"uint {name}(uint given, out uint made, inout uint changed)\n"
                 f"{{\nmade = given + 1u;\n{body}\n}}\n")
    size = chance.choice((6, 8, 10, 16))
    return text + f"uint program{seed}()\n{{\n{Function(chance, helpers, []).body(size)}\n}}\n"


def shader(seeds: range) -> str:
    """Leaves one word for each program and invocation, in that order, in `results`."""
    calls = "".join(f"slot = {index * INVOCATIONS}u + gl_LocalInvocationIndex; global = 9u;\n"
                    f"trace(1u); trace(program{seed}()); trace(global);\n"
                    for index, seed in enumerate(seeds))
    return PRELUDE + "".join(map(program, seeds)) + f"void main()\n{{\n{calls}}}\n"
