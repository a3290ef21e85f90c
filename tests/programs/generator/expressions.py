"""Chooses the types, variables and expressions of one program."""
from .numbers import EXTREMES, NOT_FINITE, number, power_of_two
from .shapes import (BOOL, DOUBLE, FLOAT, INT, INT64, UINT, UINT64, array, make_value, matrix,
                     record, vector)
from .tree import LANES, Node, apply, element, literal

LANE = Node("variable", UINT, "lane")

# Operations whose operands have the result's type: name, operands, and how often it is chosen.
ON_INTEGERS = [("+", 2, 4), ("-", 2, 3), ("*", 2, 4), ("&", 2, 1), ("|", 2, 1), ("^", 2, 2),
               ("~", 1, 1), ("min", 2, 1), ("max", 2, 1), ("quotient", 2, 1), ("<<", 1, 1),
               (">>", 1, 1)]
ON_FLOATS = [("+", 2, 8), ("-", 2, 6), ("*", 2, 10), ("negate", 1, 2), ("abs", 1, 1), ("min", 2, 1),
             ("max", 2, 1), ("floor", 1, 1)]
ON_DOUBLES = ON_FLOATS + [("/", 2, 4), ("sqrt", 1, 2), ("fma", 3, 2), ("ldexp", 1, 1)] + [
    (name, arity, 0.4) for name, arity in [
        ("ceil", 1), ("trunc", 1), ("roundEven", 1), ("sign", 1), ("fract", 1), ("step", 2),
        ("inversesqrt", 1), ("mod", 2), ("mix", 3), ("clamp", 1), ("smoothstep", 1)]]
SIGNED = ON_INTEGERS + [("negate", 1, 1), ("abs", 1, 1), ("sign", 1, 0.5)]
UNSIGNED = ON_INTEGERS + [("remainder", 2, 1)]
CHOICES = {INT: SIGNED, INT64: SIGNED, UINT: UNSIGNED, UINT64: UNSIGNED, FLOAT: ON_FLOATS,
           DOUBLE: ON_DOUBLES}

# What an emulated operation costs a driver's compiler, in additions of doubles. Others cost 0.2.
COSTS = {DOUBLE: {"+": 1, "-": 1, "*": 1, "/": 1.5, "sqrt": 1.5, "fma": 2.5, "fract": 1.3, "mod": 4,
                  "inversesqrt": 3, "mix": 4, "smoothstep": 7, "ldexp": 0.6, "convert": 0.4},
         INT64: {"*": 0.4, "quotient": 3}, UINT64: {"*": 0.4, "quotient": 3, "remainder": 3}}


def u32(value):
    return literal(UINT, value)


def below(value, limit):
    """An unsigned value brought below a limit."""
    if limit & limit - 1:
        return apply("%", UINT, value, u32(limit))
    return apply("&", UINT, value, u32(limit - 1))


class Expressions:
    def __init__(self, chance, wide, budget):
        self.chance = chance
        self.budget = budget  # see COSTS
        self.scalars = [UINT, UINT, INT, FLOAT, *wide * (6 // max(1, len(wide)))]
        self.extremes = EXTREMES if chance.random() < 0.25 else ()
        # How often constants alone decide a branch. Often, where dead branches are the subject.
        self.constant_flow = chance.choice((0.05, 0.05, 0.5))
        self.data = {}
        self.declared = []  # every variable of the program
        self.readable = []  # those that the current function has written
        self.is_constant = False  # while an expression is made of constants alone
        self.divisors = []

    def pick(self, *choices):
        return self.chance.choice(choices)

    def happens(self, probability):
        return self.chance.random() < probability

    def afford(self, cost):
        if self.is_constant:
            cost /= 4  # it should be folded
        if cost > self.budget:
            return False
        self.budget -= cost
        return True

    def afford_operation(self, name, type):
        costs = COSTS.get(type.scalar)
        return not costs or self.afford(costs.get(name, 0.2) * len(type.leaves))

    def scalar(self):
        return self.pick(*self.scalars)

    def arithmetic_type(self):
        return vector(self.scalar(), self.pick(2, 2, 3, 4)) if self.happens(0.2) else self.scalar()

    def type(self):
        kind = self.chance.randrange(20)
        if kind < 11:
            return self.arithmetic_type()
        if kind < 16:
            return array(self.arithmetic_type(), self.pick(2, 3, 4))
        if kind == 16 and DOUBLE in self.scalars:
            return matrix(DOUBLE, self.pick(2, 2, 3, 4))
        members = [self.arithmetic_type(), self.scalar(), array(self.scalar(), 2)]
        made = record(*self.chance.sample(members, self.pick(2, 3)))
        return array(made, 2) if self.happens(0.15) else made

    def literal(self, type):
        return literal(type, make_value(type, lambda x: number(self.chance, x, self.extremes)))

    def declare(self, storage, type):
        made = Node("variable", type, f"{storage}{len(self.declared)}")
        self.declared.append(made)
        if storage in ("inp", "res"):
            extremes = self.extremes and self.extremes + NOT_FINITE
            self.data[made.detail] = tuple(
                make_value(type, lambda x: number(self.chance, x, extremes)) for _ in range(LANES))
        elif storage == "SPEC":
            self.data[made.detail] = (self.literal(type).detail,
                                      self.pick(None, self.literal(type).detail))
        return made

    def some(self, storage, type):
        """A variable that every function sees, old or new."""
        old = [each for each in self.declared if each.storage == storage and each.type is type]
        return self.pick(*old) if old and self.happens(0.6) else self.declare(storage, type)

    def constant(self, type):
        if not type.parts and self.happens(0.3):
            return self.some("SPEC", type)
        return self.literal(type)

    def part(self, whole, type, fixed=False):
        """An element of that type, at any depth. `fixed`: by constant indices."""
        while whole.type is not type:
            parts = whole.type.parts
            index = u32(self.pick(*[i for i, part in enumerate(parts) if holds(part, type)]))
            if whole.type.kind != "struct" and not fixed and self.happens(0.25):
                index = below(self.value(UINT, 0) if self.happens(0.6) else LANE, len(parts))
            whole = element(whole, index)
        return whole

    def leaf(self, type):
        if self.is_constant:
            return self.constant(type)
        known = [each for each in self.readable if holds(each.type, type)]
        if known and self.happens(0.65):
            # What was written last is the likeliest to be read.
            return self.part(self.pick(self.pick(*known), known[-1]), type)
        if type is BOOL or self.happens(0.35):
            return self.constant(type)
        return self.some("inp", type)

    def value(self, type, depth=2):
        if type is BOOL:
            return self.condition(depth)
        if depth <= 0 or self.happens(0.15):
            return self.leaf(type)
        if not self.is_constant and self.happens(0.1):
            self.is_constant = True
            made = self.value(type, depth)
            self.is_constant = False
            return made
        kind = self.chance.randrange(20)
        if kind == 0:
            test, a, b = self.condition(0), self.value(type, depth - 1), self.value(type, depth - 1)
            # glslang makes invalid code of a choice between an array and itself.
            return a if a == b else apply("?:", type, test, a, b)
        if type.kind == "matrix" and kind < 14:
            return self.matrix(type, depth - 1)
        if type.parts and (type.kind != "vector" or kind < 5):
            return apply("construct", type, *(self.value(x, depth - 2) for x in type.parts))
        made = (self.conversion if kind < 5 else self.special if kind < 9 else self.operation)(
            type, depth - 1)
        return made or self.leaf(type)

    def operation(self, type, depth):
        choices = CHOICES[type.scalar]
        (name, arity, _), = self.chance.choices(choices, [weight for *_, weight in choices])
        if not self.afford_operation(name, type):
            return None
        operands = [self.value(type, depth) for _ in range(arity)]
        if name in ("<<", ">>"):
            operands.append(self.value(UINT, 0))
        elif name == "ldexp":
            exponent = apply("convert", INT, below(self.value(UINT, 0), 64))
            exponent = apply("-", INT, exponent, literal(INT, self.pick(8, 32, 1060)))
            operands.append(apply("convert", like(type, INT), exponent) if type.parts else exponent)
        elif name in ("clamp", "smoothstep"):
            edges = [literal(DOUBLE, x) for x in (self.pick(-3.5, 0.0, 0.1), self.pick(1.0, 7.3))]
            operands = operands + edges if name == "clamp" else edges + operands
        elif name in ("sqrt", "inversesqrt") and self.happens(0.9):
            operands = [apply("abs", type, *operands)]
        elif name == "/":
            self.divisors.append(operands[1])
        return apply(name, type, *operands)

    def conversion(self, type, depth):
        source = like(type, self.pick(*[x for x in self.scalars if x is not type.scalar]))
        if not self.afford_operation("convert", source if source.bits > type.bits else type):
            return None
        value = self.value(source, depth)
        if source.scalar.kind == "float" and type.scalar.kind == "uint":
            value = apply("abs", source, value)
        elif source.scalar.kind != "float" and type.scalar is FLOAT:
            value = apply(">>", source, value, u32(source.bits - 20))  # now it is exact
        return apply("convert", type, value)

    def special(self, type, depth):
        """Shapes that an optimizer looks for, and operations between types."""
        kind = self.chance.randrange(6)
        if kind == 0 and self.afford_operation("*", type):
            x = self.leaf(type)
            return apply(self.pick("*", "*", "+"), type, x, x)
        if kind == 1 and type.scalar is DOUBLE and self.afford_operation("ldexp", type):
            return apply(self.pick("*", "/"), type, self.value(type, depth),
                         literal(DOUBLE, power_of_two(self.chance)))
        known = {each.detail for each in self.readable}
        divisors = [each for each in self.divisors if each.type is type and each.kind != "apply" and
                    all(x.detail in known or x.storage in ("inp", "SPEC", "lane")
                        for x in each.variables().values())]
        if kind < 4 and divisors and not self.is_constant and self.afford_operation("/", type):
            return apply("/", type, self.value(type, depth), divisors[-1])
        if kind == 2 and type.kind == "vector":
            return apply("reverse", type, self.value(type, depth))
        if kind == 3 and self.afford_operation("*", type):
            return apply("*", type, self.value(type, depth), self.value(type.scalar, depth))
        if kind == 4 and type.scalar is DOUBLE:
            return self.geometry(type, depth)
        return self.bitcast(type, depth) if kind == 5 else self.operation(type, depth)

    def geometry(self, type, depth):
        count = len(type.parts)
        if count:
            return self.afford(3 * count) and apply(
                "transform", type, self.leaf(matrix(DOUBLE, count)), self.value(type, depth))
        name, arity = self.pick(("dot", 2), ("length", 1))
        operand = vector(DOUBLE, self.pick(2, 3))
        return self.afford(2 * len(operand.parts)) and apply(
            name, type, *(self.value(operand, depth) for _ in range(arity)))

    def matrix(self, type, depth):
        if self.afford(len(type.parts) * 3):  # the larger products become loops
            name = self.pick("product", "product", "+")
            return apply(name, type, self.leaf(type), self.leaf(type))
        return apply("transpose", type, self.value(type, depth))

    def bitcast(self, type, depth):
        words = vector(UINT, 2)
        casts = [(name, source) for name, result, source in [
            ("packDouble2x32", DOUBLE, words), ("unpackDouble2x32", words, DOUBLE),
            ("packUint2x32", UINT64, words), ("unpackUint2x32", words, UINT64),
            ("doubleBitsToUint64", UINT64, DOUBLE), ("uint64BitsToDouble", DOUBLE, UINT64)]
            if holds(result, type) and source.scalar in self.scalars]
        if not casts:
            return None
        name, source = self.pick(*casts)
        cast = apply(name, words if name.startswith("unpack") else type, self.value(source, depth))
        return self.part(cast, type)

    def condition(self, depth=1):
        kind = self.chance.randrange(10 if depth > 0 else 8)
        if kind < 8 and self.happens(self.constant_flow):
            return self.pick(self.some("SPEC", BOOL), self.constant(BOOL),
                             apply("<", BOOL, below(self.some("SPEC", UINT), 4), u32(2)))
        if kind == 0:
            return self.leaf(BOOL)
        if kind == 8:
            return apply(self.pick("&&", "||"), BOOL, self.condition(0), self.condition(0))
        if kind == 9:
            return apply("!", BOOL, self.condition(0))
        relation, type = self.pick("<", "<=", ">", ">=", "==", "!="), self.scalar()
        if kind < 4 or not self.afford_operation(relation, type):
            return apply(relation, BOOL, below(self.leaf(UINT), 4), u32(self.pick(1, 2)))
        if type is DOUBLE and self.extremes and self.happens(0.3):
            return apply(self.pick("isnan", "isinf"), BOOL, self.value(type, depth))
        return apply(relation, BOOL, self.value(type, depth), self.leaf(type))


def like(type, scalar):
    """A scalar or a vector of the same size."""
    return vector(scalar, len(type.parts)) if type.parts else scalar


def holds(whole, type):
    return whole is type or any(holds(part, type) for part in set(whole.parts))
