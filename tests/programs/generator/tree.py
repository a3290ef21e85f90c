"""A program as a tree of one kind of node, so that it can be printed, evaluated and cut down.

kind      detail                   children
literal   the value
variable  the name
element                            a composite, an index
apply     a key of OPERATIONS      the operands
block                              statements
assign                             a place, a value
if                                 a condition, a block, a block
switch    the labels; None is      the selector, and a block for each label, which may fall through
          the default
loop      for, while or do         a condition, a block, a block that steps
break, continue
return                             a value, except in main
call      the function's name      a place for the result, the arguments
subgroup  a name after "subgroup"  a place for the result, a value, perhaps a lane or a mask
exchange                           a place, a value, a shared variable, the lane to read it from
function  the name                 the parameters, a block

A variable's name, without its number, says what it is. See STORAGE.
"""
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Optional

from .shapes import Type

LANES = 8
# Each of these has one element per lane, and `lane` stands for the invocation's index.
PER_LANE = ("inp", "res", "sh")
STORAGE = {"inp": "a buffer's member that is only read", "res": "a buffer's member for results",
           "sh": "shared", "glob": "private", "SPEC": "a specialization constant",
           "given": "an in parameter", "made": "an out parameter", "changed": "an inout parameter",
           "v": "local", "i": "a local that counts a loop's rounds"}


class Node(NamedTuple):
    kind: str
    type: Optional[Type] = None  # of an expression, or of a function's result
    detail: Any = None
    children: tuple = ()

    @property
    def storage(self):
        return self.detail.rstrip("0123456789")

    def walk(self, path=()):
        """Each node with its path, parents first."""
        yield path, self
        for index, child in enumerate(self.children):
            yield from child.walk((*path, index))

    def at(self, path):
        return self.children[path[0]].at(path[1:]) if path else self

    def replaced(self, path, *nodes):
        """With any number of nodes in place of one."""
        index, old = path[0], self.children
        if path[1:]:
            nodes = (old[index].replaced(path[1:], *nodes),)
        return self._replace(children=old[:index] + nodes + old[index + 1:])

    def variables(self):
        return {node.detail: node for _, node in self.walk() if node.kind == "variable"}


def literal(type, value):
    return Node("literal", type, value)


def apply(name, type, *operands):
    return Node("apply", type, name, operands)


def element(composite, index):
    part = index.detail if composite.type.kind == "struct" else 0
    return Node("element", composite.type.parts[part], None, (composite, index))


def statement(kind, *children, detail=None):
    return Node(kind, None, detail, children)


def block(*statements):
    return statement("block", *statements)


@dataclass(frozen=True)
class Program:
    seed: int
    functions: Node  # a block; main is last
    # By name, the first value of a buffer's member in each lane, or a specialization constant's
    # default and the value that the pipeline gives it, if any.
    data: dict
    form: str  # a key of FORMS in spirv.py
    precise: bool  # whether doubles are NoContraction, as floats always are

    def with_functions(self, functions):
        """Keeps those that main can reach."""
        kept, called = [], {"main"}
        for function in reversed(functions.children):
            if function.detail in called:
                kept.insert(0, function)
                called |= {node.detail for _, node in function.walk() if node.kind == "call"}
        return replace(self, functions=block(*kept))

    def variables(self, storage):
        found = self.functions.variables()
        return [found[name] for name in sorted(found) if found[name].storage == storage]

    def scalars(self):
        return {leaf for _, node in self.functions.walk() if node.type for leaf in node.type.leaves}
