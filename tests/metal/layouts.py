"""Reads the layouts of a module's blocks."""
import array
from collections import defaultdict

(OP_NAME, OP_INT, OP_FLOAT, OP_VECTOR, OP_MATRIX, OP_ARRAY, OP_RUNTIME_ARRAY, OP_STRUCT, OP_POINTER,
 OP_CONSTANT, OP_SPEC_CONSTANT, OP_VARIABLE, OP_DECORATE,
 OP_MEMBER_DECORATE) = 5, 21, 22, 23, 24, 28, 29, 30, 32, 43, 50, 59, 71, 72
OP_ENTRY_POINT, OP_CAPABILITY = 15, 17
BLOCK, BUFFER_BLOCK, ROW_MAJOR, ARRAY_STRIDE, MATRIX_STRIDE, BINDING, SET, OFFSET = (
    2, 3, 4, 6, 7, 33, 34, 35)
BUFFER_STORAGE = {2, 9, 12}  # Uniform, PushConstant, StorageBuffer
ARRAYS = (OP_ARRAY, OP_RUNTIME_ARRAY)


class Module:
    def __init__(self, code):
        words, at = array.array("I", code), 5
        self.header, self.instructions = words[:5], []
        self.types, self.constants, self.variables = {}, {}, []
        self.notes = defaultdict(dict)  # by ID, or by (ID, member)
        while at < len(words):
            op, operands = words[at] & 0xffff, words[at + 1:at + (words[at] >> 16)]
            at += 1 + len(operands)
            self.instructions.append((op, operands))
            if OP_INT <= op <= OP_POINTER:
                self.types[operands[0]] = (op, *operands[1:])
            elif op in (OP_CONSTANT, OP_SPEC_CONSTANT):
                self.constants[operands[1]] = operands[2]
            elif op == OP_VARIABLE and operands[2] in BUFFER_STORAGE:
                self.variables.append(operands)
            elif op == OP_DECORATE:
                self.notes[operands[0]][operands[1]] = operands[-1]
            elif op == OP_MEMBER_DECORATE:
                self.notes[operands[0], operands[1]][operands[2]] = operands[-1]

    def has_wide_types(self):
        return any(op in (OP_INT, OP_FLOAT) and rest[0] == 64 for op, *rest in self.types.values())

    def capabilities(self):
        return {operands[0] for op, operands in self.instructions if op == OP_CAPABILITY}

    def stages(self):
        return {operands[0] for op, operands in self.instructions if op == OP_ENTRY_POINT}

    def innermost(self, type):
        while self.types[type][0] in ARRAYS:
            type = self.types[type][1]
        return type

    def length(self, type):
        """Two elements stand for those of a runtime array."""
        op, _, *length = self.types[type]
        return self.constants[length[0]] if op == OP_ARRAY else 2

    def members(self, type):
        """Each one's type and decorations, in the order of memory."""
        members = [(each, self.notes[type, i]) for i, each in enumerate(self.types[type][1:])]
        return sorted(members, key=lambda member: member[1][OFFSET])

    def blocks(self):
        """The structs with offsets that are not part of another."""
        return [id for id, (op, *_) in self.types.items()
                if self.notes[id].keys() & {BLOCK, BUFFER_BLOCK} and OFFSET in self.notes[id, 0]]

    def bound_blocks(self):
        """Where each buffer is bound, and its struct."""
        return [((self.notes[id].get(SET), self.notes[id].get(BINDING)),
                 self.innermost(self.types[pointer][2])) for pointer, id, *_ in self.variables]

    def pieces(self, type, offset=0, member=None):
        """The offset, size and opcode of each scalar, in the order of memory."""
        op, *operands = self.types[type]
        if op == OP_STRUCT:
            parts = [(part, notes[OFFSET], notes) for part, notes in self.members(type)]
        elif op in ARRAYS:
            stride = self.notes[type][ARRAY_STRIDE]
            parts = [(operands[0], i * stride, member) for i in range(self.length(type))]
        elif op == OP_MATRIX:
            _, scalar, rows = self.types[operands[0]]
            lines, count = (rows, operands[1]) if ROW_MAJOR in member else (operands[1], rows)
            parts = [(scalar, line * member[MATRIX_STRIDE] + i * self.types[scalar][1] // 8, None)
                     for line in range(lines) for i in range(count)]
        elif op == OP_VECTOR:
            parts = [(operands[0], i * self.types[operands[0]][1] // 8, None)
                     for i in range(operands[1])]
        else:
            return [(offset, 8 if op == OP_POINTER else operands[0] // 8, op)]
        return [piece for part, at, notes in parts
                for piece in self.pieces(part, offset + at, notes)]

    def words(self, type):
        """As pieces, without their kinds, and with a 64-bit scalar in two."""
        return [(start, min(size, 4)) for offset, size, _ in self.pieces(type)
                for start in range(offset, offset + size, 4)]

    def with_names(self, names):
        """The code, in which these IDs have other names."""
        words = array.array("I", self.header)
        pending = names
        for op, operands in self.instructions:
            if op in (OP_DECORATE, OP_MEMBER_DECORATE, OP_NAME):
                for id, name in pending.items():
                    text = name.encode().ljust(len(name) // 4 * 4 + 4, b"\0")
                    words.extend([2 + len(text) // 4 << 16 | OP_NAME, id])
                    words.frombytes(text)
                pending = {}
            if op != OP_NAME or operands[0] not in names:
                words.extend([1 + len(operands) << 16 | op, *operands])
        return words.tobytes()


def moved_blocks(original, lowered):
    """The bindings of `lowered` whose scalars are not where those of `original` are."""
    before = [(binding, original.words(block)) for binding, block in original.bound_blocks()]
    return [binding for binding, block in lowered.bound_blocks()
            if (binding, lowered.words(block)) not in before]
