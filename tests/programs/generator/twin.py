"""The twin of a program: floats in place of doubles, and 32-bit integers in place of wider ones.

A driver can run it by itself, and so show whether a fault is its own."""
import ctypes
import functools
import random
from dataclasses import replace

from .case import repaired
from .expressions import u32
from .operations import OPERATIONS
from .shapes import FLOAT, flat, make_value, narrowed, wrapped
from .tree import apply, element


def narrow_value(value, type):
    numbers = iter(flat(value))

    def narrow(scalar):
        x = next(numbers)
        if scalar is FLOAT:
            return ctypes.c_float(x).value if 1e-9 < abs(x) < 1e9 else 0.0 if x == 0 else 1.5
        return x if scalar.kind == "bool" else wrapped(x, scalar)
    return make_value(narrowed(type), narrow)


def stand_in(type, operands):
    """Depends on the same operands as an operation whose 32-bit form has no one result."""
    terms = []
    for each in operands:
        while each.type.parts:
            each = element(each, u32(0))
        if each.type.kind != type.scalar.kind:
            each = (apply("&", each.type, each, apply("convert", each.type, u32(255)))
                    if type.scalar is FLOAT else apply("abs", each.type, each))
            each = apply("convert", type.scalar, each)
        terms.append(each)
    total = functools.reduce(lambda a, b: apply("+", type.scalar, a, b), terms)

    def filled(type):
        return apply("construct", type, *map(filled, type.parts)) if type.parts else total
    return filled(type)


def narrow_node(node):
    children = tuple(map(narrow_node, node.children))
    type, detail = node.type and narrowed(node.type), node.detail
    if node.kind == "literal":
        detail = narrow_value(detail, node.type)
    elif node.kind == "apply" and not OPERATIONS[detail].narrows:
        return stand_in(type, children)
    elif node.kind == "subgroup" and children[1].type.scalar is FLOAT:
        detail = detail.replace("Add", "Max").replace("Mul", "Max")  # these have no set order
    return node._replace(type=type, detail=detail, children=children)


def twin(case):
    """None if it has no defined results."""
    program = case.program
    data = {name: tuple(None if x is None else narrow_value(x, each.type)
                        for x in program.data[name])
            for name, each in program.functions.variables().items() if name in program.data}
    return repaired(replace(program, functions=narrow_node(program.functions), data=data),
                    case.subgroup_size, random.Random(program.seed))
