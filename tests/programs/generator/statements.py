"""Chooses the statements and functions of one program."""
from dataclasses import dataclass, replace

from .expressions import LANE, Expressions, below, holds, u32
from .shapes import BOOL, DOUBLE, FLOAT, UINT
from .tree import LANES, Node, apply, block, literal, statement

DEEPEST = 3


@dataclass(frozen=True)
class Position:
    """What a statement may do where it stands."""
    depth: int = 0
    jumps: tuple = ()
    is_uniform: bool = False  # every lane gets here, at once
    # The active lanes are sure to be together: at most one branch from uniform control flow.
    is_converged: bool = False


def assign(place, value):
    return statement("assign", place, value)


def root(place):
    return root(place.children[0]) if place.kind == "element" else place


class Statements(Expressions):
    def __init__(self, chance, wide, budget):
        super().__init__(chance, wide, budget)
        self.callees = []  # each with its cost
        self.shared_state = []  # variables that every function may write
        self.writable = []
        self.result_type = None
        self.left = 0  # statements

    def place(self, type=None, fixed=False, avoid=()):
        """Somewhere to write, of that type or of any; None if there is none."""
        wholes = [each for each in self.writable
                  if each not in avoid and (not type or holds(each.type, type))]
        if not wholes:
            return None
        whole = self.pick(*wholes)
        if not type:
            type = whole.type
            while type.parts and self.happens(0.4 if type.kind == "vector" else 0.8):
                type = self.pick(*type.parts)
        return self.part(whole, type, fixed)

    def place_or_result(self, type, **options):
        return self.place(type, **options) or self.declare("res", type)

    def written(self, place):
        """Has what follows prefer to read it."""
        if root(place) in self.readable:
            self.readable.remove(root(place))
            self.readable.append(root(place))

    def assignment(self):
        place = self.place()
        made = assign(place, self.value(place.type, self.pick(0, 1, 1, 2, 2, 3)))
        self.written(place)
        return [made]

    def chain(self):
        """Steps that each take the result of the last."""
        place = self.place(self.pick(DOUBLE, self.scalar()), fixed=True)
        if not place:
            return self.assignment()
        names = ("+", "-", "*", "*", "/") if place.type is DOUBLE else ("+", "-", "*")
        made, value = [], place
        for name in self.chance.choices(names, k=self.pick(2, 3, 5, 12)):
            if self.afford_operation(name, place.type):
                operands = [value, self.pick(self.leaf(place.type), self.leaf(place.type), place)]
                value = apply(name, place.type, *self.chance.sample(operands, 2))
                if self.happens(0.5):
                    made, value = made + [assign(place, value)], place
        self.written(place)
        return made + [assign(place, value)] * (value is not place)

    def observation(self):
        type = self.arithmetic_type()
        return [assign(self.declare("res", type), self.value(type))]

    def call(self):
        function, cost = self.pick(*self.callees)
        if not self.afford(cost):
            return self.assignment()
        # What the call writes lies apart, and out of the callee's own reach.
        taken, places = list(self.shared_state), []
        for each in (function, *function.children[:-1]):
            if each.storage == "given":
                places.append(self.pick(self.constant(each.type), self.value(each.type, 1)))
            else:
                places.append(self.place_or_result(each.type, fixed=True, avoid=taken))
                taken.append(root(places[-1]))
        self.written(places[0])
        return [statement("call", *places, detail=function.detail)]

    def subgroup(self, position):
        type = self.pick(self.arithmetic_type(), self.arithmetic_type(), BOOL)
        names = ["Any", "All"] if type is BOOL else ["BroadcastFirst", "AllEqual"]
        if type is not BOOL and position.is_uniform:
            names += ["Shuffle", "ShuffleXor"]
        if type is not BOOL and self.afford_operation("fma", type):
            combiners = ["Min", "Max"] + ["Add", "Add", "Mul"] * (type.scalar is not FLOAT)
            combiners += ["And", "Or", "Xor"] * (type.scalar.kind != "float")
            names += [self.pick("", "Inclusive") + each for each in combiners]
        name = self.pick(*names)
        operands = [self.value(type, 1)]
        if name.startswith("Shuffle"):
            operands.append(u32(self.pick(1, 3)) if "Xor" in name else below(self.leaf(UINT), 4))
        place = self.place(BOOL if name == "AllEqual" else type, fixed=True)
        if not place and (name == "AllEqual" or type is BOOL):
            return []
        return [statement("subgroup", place or self.declare("res", type), *operands, detail=name)]

    def exchange(self):
        type = self.place().type
        if type is BOOL:
            return []
        source = below(apply(self.pick("+", "^"), UINT, LANE, self.leaf(UINT)), LANES)
        return [statement("exchange", self.place(type), self.value(type, 1),
                          self.declare("sh", type), source)]

    def jump(self, position):
        kind = self.pick(*position.jumps)
        if kind == "return" and self.result_type:
            return statement(kind, self.value(self.result_type, 1))
        return statement(kind)

    def block(self, position, least=0):
        position = replace(position, depth=position.depth + 1)
        outer = {*self.readable, *self.writable}
        # A variable that only this block uses has no value on the way in.
        made = [self.introduce(self.declare("v", self.type()))] if self.happens(0.1) else []
        for _ in range(self.chance.randint(least, 3)):
            made += self.any(position)
        self.readable = [each for each in self.readable if each in outer]
        self.writable = [each for each in self.writable if each in outer]
        return made

    def branch(self, position):
        inside = replace(position, is_uniform=False, is_converged=position.is_uniform)
        condition = self.condition()
        arms = [self.block(inside, 1), self.block(inside) if self.happens(0.4) else []]
        if position.jumps and self.happens(0.3):
            self.pick(*arms).append(self.jump(position))
        return [statement("if", condition, *(block(*arm) for arm in arms))]

    def escape(self, position):
        return [statement("if", self.condition(), block(self.jump(position)), block())]

    def switch(self, position):
        labels = tuple(self.chance.sample([0, 1, 2, 3, None], self.chance.randint(1, 4)))
        selector = below(self.constant(UINT) if self.happens(self.constant_flow)
                         else self.value(UINT, 1), 4)
        inside = Position(position.depth, (*position.jumps, "break"))
        cases = [block(*self.block(inside, 1), *[statement("break")] * self.happens(0.7))
                 for _ in labels]
        return [statement("switch", selector, *cases, detail=labels)]

    def loop(self, position):
        counter = self.declare("i", UINT)
        is_uniform = position.is_uniform and self.happens(0.3)
        if is_uniform:
            bound, inside = below(self.constant(UINT), 4), replace(position, jumps=())
        else:
            bound = below(self.constant(UINT) if self.happens(self.constant_flow) else
                          self.pick(self.leaf(UINT), self.some("inp", UINT), LANE), self.pick(3, 4))
            jumps = ("break", "break", "continue", *["return"] * ("return" in position.jumps))
            inside = Position(position.depth, jumps)
        condition = apply(self.pick("<", "<="), BOOL, counter, bound)
        if not is_uniform and self.happens(0.2):
            condition = apply("&&", BOOL, condition, self.condition(0))
        self.readable.append(counter)
        step = [assign(counter, apply("+", UINT, counter, u32(1)))]
        step += self.assignment() if self.happens(0.15) else []
        body = self.block(inside, 1)
        if inside.jumps and self.happens(0.1):
            body.append(self.jump(inside))
        elif self.happens(0.05):
            condition = literal(BOOL, False)
        elif self.happens(0.25):  # the only ways out are in the body
            leave = statement("if", apply("!", BOOL, condition), block(statement("break")), block())
            continues = any(node.kind == "continue" for _, node in block(*body).walk())
            body = [leave, *body] if continues or self.happens(0.3) else [*body, leave]
            condition = literal(BOOL, True)
        return [assign(counter, u32(0)),
                statement("loop", condition, block(*body), block(*step),
                          detail=self.pick("for", "while", "do"))]

    def any(self, position):
        self.left -= 1
        nests = self.left > 0 and position.depth < DEEPEST
        kinds = [(self.assignment, 10), (self.chain, 2), (self.observation, 2),
                 (self.call, 4 * bool(self.callees)), (self.exchange, 2 * position.is_uniform),
                 (lambda: self.subgroup(position), 3 * position.is_converged),
                 (lambda: self.escape(position), 2 * bool(position.jumps and position.depth)),
                 (lambda: self.branch(position), 4 * nests),
                 (lambda: self.switch(position), 1.5 * nests),
                 (lambda: self.loop(position), 6 * nests / (1 + position.depth))]
        return self.chance.choices(*zip(*kinds))[0]()

    def introduce(self, variable):
        made = assign(variable, self.value(variable.type, self.pick(0, 0, 1)))
        self.readable.append(variable)
        self.writable.append(variable)
        return made

    def body(self, position, size, variables):
        types = [self.type() for _ in range(variables)] + [BOOL] * self.happens(0.4)
        made = [self.introduce(self.declare("v", type)) for type in types]
        self.left = size
        while self.left > 0:
            made += self.any(position)
        return made

    def helper(self):
        self.result_type = self.pick(self.arithmetic_type(), self.arithmetic_type(), self.type())
        parameters = [self.declare(self.pick("given", "given", "made", "changed"),
                                   self.pick(self.arithmetic_type(), self.type()))
                      for _ in range(self.chance.randint(1, 3))]
        self.readable = [each for each in parameters if each.storage != "made"] + self.shared_state
        self.writable = list(self.readable)
        # It is paid for at each call.
        whole, self.budget = self.budget, self.budget / 3
        body = [self.introduce(each) for each in parameters if each.storage == "made"]
        body += self.body(Position(1, ("return",)), self.pick(0, 1, 2, 4), self.pick(0, 1))
        body.append(statement("return", self.value(self.result_type)))
        name = f"f{len(self.callees)}"
        made = Node("function", self.result_type, name, (*parameters, block(*body)))
        self.callees.append((made, whole / 3 - self.budget))
        self.budget = whole

    def functions(self, size):
        self.shared_state = [self.declare(self.pick("glob", "glob", "sh", "res"), self.type())
                             for _ in range(self.pick(0, 0, 1, 1, 2))]
        for _ in range(self.pick(0, 1, 1, 2)):
            self.helper()
        self.readable, self.writable, self.result_type = [], [], None
        # A lane that had returned would be missing at a barrier.
        position = self.pick(Position(is_uniform=True, is_converged=True), Position(),
                             Position(jumps=("return",)))
        body = [self.introduce(each) for each in self.shared_state]
        body += self.body(position, size, self.pick(2, 3, 4))
        for variable in self.writable:
            if variable.type is BOOL:
                value = apply("convert", UINT, variable)
                body.append(assign(self.declare("res", UINT), value))
            elif self.happens(0.9):  # the rest leave dead stores
                parts = [self.part(variable, self.pick(*variable.type.leaves)) for _ in range(2)]
                body += [assign(self.declare("res", value.type), value)
                         for value in (parts if variable.type.parts and self.happens(0.5)
                                       else [variable])]
        main = Node("function", None, "main", (block(*body),))
        return block(*(function for function, _ in self.callees), main)
