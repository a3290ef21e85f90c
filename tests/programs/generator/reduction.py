"""Cuts a program down while it goes on failing."""
from dataclasses import replace

from .case import Case
from .operations import Undefined
from .shapes import make_value
from .tree import literal

MOST_TRIALS = 600
# The children that are written to, or must stay as they are.
FIXED_CHILDREN = {"assign": (0,), "subgroup": (0,), "exchange": (0, 2), "call": (0,)}


def is_value(functions, path):
    """Whether any expression of its type could stand there."""
    parent, index = functions.at(path[:-1]), path[-1]
    if parent.kind == "element":
        if index:
            return parent.children[0].type.kind != "struct"
        return is_value(functions, path[:-1])
    if parent.kind == "call" and index:
        callee = next(each for each in functions.children if each.detail == parent.detail)
        return callee.children[index - 1].storage == "given"
    return parent.kind != "function" and index not in FIXED_CHILDREN.get(parent.kind, ())


def simpler(functions, path):
    """What could stand in place of a node: lists of nodes, the boldest first."""
    node = functions.at(path)
    if node.kind in ("function", "block", "literal"):
        return
    if not node.type:
        yield []
        yield from (child.children for child in node.children if child.kind == "block")
        if node.kind in ("call", "subgroup", "exchange"):
            place = node.children[0]
            yield from ([node._replace(kind="assign", detail=None, children=(place, each))]
                        for each in node.children[1:] if each.type is place.type)
    elif is_value(functions, path):
        yield from ([each] for inner, each in node.walk() if 0 < len(inner) < 3 and
                    each.type is node.type)
        for x in (1, 0) if node.type.kind == "bool" else (1,):
            yield [literal(node.type, make_value(
                node.type, lambda scalar: {"bool": bool, "float": float}.get(scalar.kind, int)(x)))]


def reduced(case, fails):
    """The smallest case found of which `fails` holds."""
    trials, tried = 0, set()

    def accept(program):
        nonlocal case, trials
        try:
            candidate = Case(program, case.subgroup_size)
            if trials >= MOST_TRIALS or (candidate.glsl, program.form) in tried:
                return False
            tried.add((candidate.glsl, program.form))
            candidate.code
        except (Undefined, SyntaxError):
            return False
        trials += 1
        if not fails(candidate):
            return False
        case = candidate
        return True

    accept(replace(case.program, form="glslang"))
    before = None
    while before is not case:
        before = case
        for wants_values in (False, True):
            # Backward, so that a change leaves the paths that are still to come as they were.
            paths = [path for path, node in case.program.functions.walk()
                     if path and bool(node.type) == wants_values]
            for path in sorted(paths, key=lambda path: [-index for index in path]):
                functions = case.program.functions
                try:
                    choices = list(simpler(functions, path))
                except IndexError:  # it went with its parent
                    continue
                any(accept(case.program.with_functions(functions.replaced(path, *nodes)))
                    for nodes in choices)
    return case
