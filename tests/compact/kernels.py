"""Large kernels for the tests and the benchmark of compaction, each with its result on the host."""
import random
import struct
from dataclasses import dataclass
from fractions import Fraction
from typing import Callable, Sequence

GROUP = 32
INPUTS = "abcd"


@dataclass
class Kernel:
    """Each invocation reads four doubles near 1, and overwrites the first with `x`."""
    body: str
    evaluate: Callable[..., float]
    functions: str = ""

    @property
    def glsl(self) -> str:
        return f"""#version 450
            layout(local_size_x = {GROUP}) in;
            layout(binding = 0) buffer Data {{ dvec4 data[]; }};
            {self.functions}
            void main()
            {{
                dvec4 given = data[gl_GlobalInvocationID.x];
                double a = given.x, b = given.y, c = given.z, d = given.w, x = a;
                {self.body}
                data[gl_GlobalInvocationID.x].x = x;
            }}"""

    def expected(self, data: bytes) -> bytes:
        return b"".join(struct.pack("4d", self.evaluate(*given), *given[1:])
                        for given in struct.iter_unpack("4d", data))


def inputs(groups: int) -> bytes:
    rng = random.Random(1)
    count = 4 * GROUP * groups
    return struct.pack(f"{count}d", *(near_one(rng) for _ in range(count)))


def near_one(rng: random.Random) -> float:
    """Products of these neither grow nor shrink much, so an early error shows at the end."""
    return rng.uniform(0.99, 1.01)


def fma(a: float, b: float, c: float) -> float:
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def from_statements(lines: Sequence[str], functions: str = "", **callees: object) -> Kernel:
    """The statements are both GLSL and Python, but for the suffix of their constants."""
    code = compile("\n".join(lines).replace("lf", ""), "kernel", "exec")

    def evaluate(*given: float) -> float:
        names = {**dict(zip(INPUTS, given)), "x": given[0], "fma": fma, **callees}
        exec(code, names)
        return names["x"]
    return Kernel("".join(f"{line};\n" for line in lines), evaluate, functions)


def operand(rng: random.Random) -> str:
    return rng.choice(INPUTS) if rng.random() < 0.5 else f"{near_one(rng)!r}lf"


def chain(length: int) -> Kernel:
    """Operations in random order, half of them with a constant of their own."""
    rng = random.Random(length)
    signs = rng.choices("+-*/", weights=(25, 25, 45, 5), k=length)
    return from_statements([f"x = x {sign} {operand(rng)}" for sign in signs])


def fma_chain(length: int) -> Kernel:
    rng = random.Random(length)
    return from_statements([f"x = fma(x, {operand(rng)}, {operand(rng)})" for _ in range(length)])


def repeats(seed: int, count: int) -> Kernel:
    """One random stretch of operations, `count` times over. Its inputs, constants and signs change
    from one time to the next, and now and then a stray operation comes between."""
    rng = random.Random(seed)
    pattern = [(rng.choice("+*"), rng.randrange(3 + i), rng.randrange(3 + i))
               for i in range(rng.randint(1, 5))]
    lines, names = [], []
    for _ in range(count):
        values = [rng.choice(INPUTS), operand(rng), operand(rng)]
        for sign, left, right in pattern:
            names.append(f"v{len(names)}")
            lines.append(f"{names[-1]} = {rng.choice(INPUTS) if left == right else values[left]}"
                         f" {sign} {rng.choice(['', '-'])}{values[right]}")
            values.append(names[-1])
        lines += [f"x = x {rng.choice('+-')} {value}" for value in values[3:]]
        if rng.random() < 0.2:
            lines.append(f"x = x * {operand(rng)} - {rng.choice(names)}")
    kernel = from_statements(lines)
    kernel.body = f"double {', '.join(names)};{kernel.body}"
    return kernel


def calls(count: int, degree: int = 10) -> Kernel:
    """A polynomial, called from `count` places with some arithmetic between them."""
    rng = random.Random(count)
    polynomial = "0.5lf"
    for _ in range(degree):
        polynomial = f"({polynomial} * t + {rng.uniform(-0.1, 0.1)!r}lf)"
    lines = [f"x = x + polynomial({rng.choice(INPUTS)} - x * {rng.uniform(0.1, 0.2)!r}lf)"
             for _ in range(count)]
    return from_statements(lines, f"double polynomial(double t) {{ return {polynomial}; }}",
                           polynomial=eval(f"lambda t: {polynomial.replace('lf', '')}"))
