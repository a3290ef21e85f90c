"""Runs a program on the host, all lanes in step. This is the oracle."""
import functools
from dataclasses import dataclass, field

from .operations import COMBINERS, Undefined, apply, require
from .shapes import flat, make_value
from .tree import LANES

MOST_ROUNDS = 200


@dataclass
class Exits:
    """The lanes that have left, by how."""
    broke: list = field(default_factory=list)
    continued: list = field(default_factory=list)
    returned: dict = field(default_factory=dict)


def updated(whole, indices, value):
    if not indices:
        return value
    index = indices[0]
    return (*whole[:index], updated(whole[index], indices[1:], value), *whole[index + 1:])


class Evaluation:
    """`results` has each result variable's value in each lane. Raises Undefined."""

    def __init__(self, program, subgroup_size):
        self.subgroup_size = subgroup_size
        self.functions = {each.detail: each for each in program.functions.children}
        self.rounds = 0
        self.has_divergent_exit = False  # whether lanes left a loop at different times
        # Names are unique and nothing recurses, so one table holds every variable.
        self.memory = {"lane": list(range(LANES))}
        for name, node in program.functions.variables().items():
            if node.storage == "SPEC":
                default, given = program.data[name]
                self.memory[name] = [default if given is None else given] * LANES
            elif node.storage in ("inp", "res"):
                self.memory[name] = list(program.data[name])
            elif name != "lane":
                self.forget(node, range(LANES))
        self.locals = {name: [each for each in function.variables().values()
                              if each.storage in ("v", "i", "made")]
                       for name, function in self.functions.items()}
        self.run(self.functions["main"].children[-1], list(range(LANES)), Exits())
        self.results = {each.detail: tuple(self.memory[each.detail])
                        for each in program.variables("res")}

    def forget(self, variable, lanes):
        values = self.memory.setdefault(variable.detail, [None] * LANES)
        for lane in lanes:
            values[lane] = make_value(variable.type, lambda _: None)

    def index(self, node, lane):
        index = self.value(node.children[1], lane)
        require(index < len(node.children[0].type.parts))
        return index

    def peek(self, node, lane):
        """Like `value`, but parts of it may never have been written."""
        if node.kind == "variable":
            return self.memory[node.detail][lane]
        if node.kind == "element":
            return self.peek(node.children[0], lane)[self.index(node, lane)]
        return self.value(node, lane)

    def value(self, node, lane):
        if node.kind == "literal":
            return node.detail
        try:
            if node.kind == "apply":
                return apply(node.detail, node.type, [self.value(x, lane) for x in node.children])
            value = self.peek(node, lane)
            require(None not in flat(value))
            return value
        except Undefined as error:
            error.node = error.node or node
            raise

    def store(self, place, lane, value):
        indices = []
        while place.kind == "element":
            indices.insert(0, self.index(place, lane))
            place = place.children[0]
        values = self.memory[place.detail]
        values[lane] = updated(values[lane], indices, value)

    def split(self, condition, lanes):
        taken = [lane for lane in lanes if self.value(condition, lane)]
        return taken, [lane for lane in lanes if lane not in taken]

    def run(self, node, lanes, exits):
        """Returns the lanes that reach the statement's end."""
        return getattr(self, "run_" + node.kind)(node, lanes, exits) if lanes else []

    def run_block(self, node, lanes, exits):
        for child in node.children:
            lanes = self.run(child, lanes, exits)
        return lanes

    def run_assign(self, node, lanes, _):
        for lane in lanes:
            self.store(node.children[0], lane, self.value(node.children[1], lane))
        return lanes

    def run_if(self, node, lanes, exits):
        taken, others = self.split(node.children[0], lanes)
        return self.run(node.children[1], taken, exits) + self.run(node.children[2], others, exits)

    def run_switch(self, node, lanes, exits):
        chosen = {lane: self.value(node.children[0], lane) for lane in lanes}
        chosen = {lane: x if x in node.detail else None for lane, x in chosen.items()}
        inside, going = Exits([], exits.continued, exits.returned), []
        for label, body in zip(node.detail, node.children[1:]):
            going = self.run(body, going + [x for x in lanes if chosen[x] == label], inside)
        return going + inside.broke + [x for x in lanes if chosen[x] not in node.detail]

    def run_loop(self, node, lanes, exits):
        condition, body, step = node.children
        done, entered, tests = [], len(lanes), node.detail != "do"
        while lanes:
            self.rounds += 1
            require(self.rounds < MOST_ROUNDS)
            inside = Exits(done, [], exits.returned)
            if tests:
                lanes, leaving = self.split(condition, lanes)
                done += leaving
            tests = True
            self.has_divergent_exit |= 0 < len(lanes) < entered
            if node.detail != "for":
                self.run(step, lanes, inside)
            lanes = self.run(body, lanes, inside) + inside.continued
            if node.detail == "for":
                self.run(step, lanes, inside)
            self.has_divergent_exit |= 0 < len(lanes) < entered
        return done

    def run_break(self, _, lanes, exits):
        exits.broke += lanes
        return []

    def run_continue(self, _, lanes, exits):
        exits.continued += lanes
        return []

    def run_return(self, node, lanes, exits):
        for lane in lanes:
            exits.returned[lane] = self.value(node.children[0], lane) if node.children else None
        return []

    def run_call(self, node, lanes, _):
        *parameters, body = self.functions[node.detail].children
        pairs = list(zip(parameters, node.children[1:]))
        for variable in self.locals[node.detail]:
            self.forget(variable, lanes)
        for lane in lanes:
            for parameter, argument in pairs:
                if parameter.storage != "made":
                    self.store(parameter, lane, self.value(argument, lane))
        exits = Exits()
        self.run(body, lanes, exits)
        require(len(exits.returned) == len(lanes))
        for lane in lanes:
            for parameter, argument in pairs:
                if parameter.storage != "given":
                    self.store(argument, lane, self.value(parameter, lane))
            self.store(node.children[0], lane, exits.returned[lane])
        return lanes

    def across(self, node, values, lane):
        """A subgroup operation, given the value of each active lane of the subgroup in order."""
        name, type = node.detail, node.children[1].type
        if name in ("Shuffle", "ShuffleXor"):
            start, operand = lane - lane % self.subgroup_size, self.value(node.children[2], lane)
            source = start + operand if name == "Shuffle" else lane ^ operand
            require(source in values)
            return values[source]
        terms = [x for other, x in values.items() if other <= lane or "Inclusive" not in name]
        if name == "BroadcastFirst":
            return terms[0]
        if name == "AllEqual":
            require(len(terms) > 1 or flat(terms[0]) == [x for x in flat(terms[0]) if x == x])
            return all(x == y for term in terms for x, y in zip(flat(term), flat(terms[0])))
        if name in ("Any", "All"):
            return (any if name == "Any" else all)(terms)
        combiner = COMBINERS[name.removeprefix("Inclusive")]
        return functools.reduce(lambda a, b: apply(combiner, type, [a, b]), terms)

    def run_subgroup(self, node, lanes, _):
        values = {lane: self.value(node.children[1], lane) for lane in sorted(lanes)}
        size = self.subgroup_size
        results = [self.across(node, {other: x for other, x in values.items()
                                      if other // size == lane // size}, lane) for lane in lanes]
        for lane, result in zip(lanes, results):
            self.store(node.children[0], lane, result)
        return lanes

    def run_exchange(self, node, lanes, _):
        place, value, shared, source = node.children
        require(len(lanes) == LANES)
        for lane in lanes:
            self.store(shared, lane, self.value(value, lane))
        for lane in lanes:
            index = self.value(source, lane)
            require(index < LANES)
            self.store(place, lane, self.memory[shared.detail][index])
        return lanes
