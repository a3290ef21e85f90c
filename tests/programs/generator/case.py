"""From a seed to all that it takes to run a program and judge its results."""
import functools
import itertools
import random
from dataclasses import replace

from . import printing, spirv
from .evaluation import Evaluation
from .expressions import Expressions
from .operations import Undefined
from .shapes import DOUBLE, INT64, UINT64, array, from_bytes, is_same, record, to_bytes
from .statements import Statements
from .tree import LANES, Program

TYPES = {"none": (), "double": (DOUBLE,), "int64": (INT64, UINT64),
         "both": (DOUBLE, DOUBLE, INT64, UINT64)}
MOST_REPAIRS = 12


class Case:
    """Run `code` with `buffers` and `spec` as one workgroup, and give binding 1 to `wrong`."""

    def __init__(self, program, subgroup_size):
        self.program, self.subgroup_size = program, subgroup_size
        self.evaluation = Evaluation(program, subgroup_size)
        self.expected = self.evaluation.results
        self.is_wide = any(each.bits == 64 for each in program.scalars())

    @functools.cached_property
    def glsl(self):
        return printing.glsl(self.program)

    @functools.cached_property
    def code(self):
        return spirv.module(self.glsl, self.program.form, self.program.precise)

    def _block(self, storage):
        members = self.program.variables(storage)
        return members, record(*(array(each.type, LANES) for each in members))

    @functools.cached_property
    def buffers(self):
        return [to_bytes(tuple(self.program.data[each.detail] for each in members), type)
                if members else bytes(4) for members, type in map(self._block, ("inp", "res"))]

    @functools.cached_property
    def spec(self):
        """By constant ID."""
        return {int(each.detail[4:]): to_bytes(given, each.type)
                for each in self.program.variables("SPEC")
                if (given := self.program.data[each.detail][1]) is not None}

    def results(self, data):
        """Binding 1 in the form of `expected`."""
        members, type = self._block("res")
        values = from_bytes(data, type) if members else ()
        return {each.detail: value for each, value in zip(members, values)}

    def wrong(self, data, expected=None):
        """By variable and lane, each value that differs, and what it should be."""
        got, expected = self.results(data), expected or self.expected
        return {(each.detail, lane): pair for each in self.program.variables("res")
                for lane, pair in enumerate(zip(got[each.detail], expected[each.detail]))
                if not is_same(*pair, each.type)}


def repaired(program, subgroup_size, chance):
    """Puts literals in place of expressions that are undefined. None if that does not help."""
    for _ in range(MOST_REPAIRS):
        try:
            return Case(program, subgroup_size)
        except Undefined as error:
            if not error.node:
                break
            path = next(path for path, node in program.functions.walk() if node is error.node)
            stand_in = Expressions(chance, (), 0).literal(error.node.type)
            program = program.with_functions(program.functions.replaced(path, stand_in))
    return None


def generate(seed, subgroup_size=4, types=None, form=None, size=1, precise=False):
    """The program of a seed, which also chooses `types`, a key of TYPES, and `form`, of FORMS.

    `size` multiplies the statements and the emulated operations. `precise` makes doubles
    NoContraction even where the seed would not."""
    for attempt in itertools.count():
        chance = random.Random(f"{seed} {attempt}")
        own_types = chance.choice(["none"] * 3 + ["double"] * 4 + ["int64", "both", "both"])
        own_form = chance.choices(list(spirv.FORMS), (6, 2, 1, 1))[0]
        budget = size * chance.choices((2, 4, 8, 20), (8, 8, 3, 1))[0]
        writer = Statements(chance, TYPES[types or own_types], budget)
        functions = writer.functions(size * chance.choice((4, 6, 8, 12, 16)))
        program = Program(seed, functions, writer.data, form or own_form, chance.random() < 0.3)
        # Otherwise spirv-opt reorders and fuses.
        program = replace(program, precise=precise or program.precise or program.form != "glslang")
        case = repaired(program.with_functions(functions), subgroup_size, chance)
        if case and case.expected:
            return case
