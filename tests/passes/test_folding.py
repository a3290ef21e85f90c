"""Each instruction, folded at each width, gives what a driver computes from run-time operands."""
import functools
import itertools
import re
import struct
import unittest
from dataclasses import dataclass

from testbed import Device, assemble, disassemble, rewrite, validate

ENV = "vulkan1.2"
FLOAT_FORMATS = {16: "e", 32: "f", 64: "d"}
INTEGERS = [f"{sign}{width}" for sign in "us" for width in (8, 16, 32, 64)]
FLOATS = ["f16", "f32", "f64"]


@dataclass(frozen=True)
class Operation:
    name: str
    result: str  # a type: "b", or a letter and a width
    operand: str
    arity: int
    in_constants: bool  # Vulkan allows it in OpSpecConstantOp


def width(kind):
    return int(kind[1:] or 1)


def signed(bits, kind):
    return bits - (bits >> width(kind) - 1 << width(kind))


def to_float(bits, kind):
    return struct.unpack_from(FLOAT_FORMATS[width(kind)], struct.pack("Q", bits))[0]


def operations(kind):
    def each(names, result, arity, in_constants=True):
        return [Operation(name, result, kind, arity, in_constants) for name in names.split()]

    if kind == "b":
        return each("LogicalAnd LogicalOr LogicalEqual LogicalNotEqual", kind, 2) + each(
            "LogicalNot", kind, 1)
    if kind in FLOATS:
        found = each(" ".join(f"F{order}{test}" for order in ("Ord", "Unord") for test in (
            "Equal", "NotEqual", "LessThan", "GreaterThan", "LessThanEqual", "GreaterThanEqual")),
            "b", 2, False)
        found += each("IsNan IsInf", "b", 1, False) + each("FAdd FSub FMul FDiv", kind, 2, False)
        found += each("FNegate", kind, 1, False) + each("Bitcast", f"u{width(kind)}", 1, False)
        found += each("ConvertFToS", "s32", 1, False) + each("ConvertFToU", "u32", 1, False)
        found += each("QuantizeToF16", kind, 1) if kind == "f32" else []
        return found + [each("FConvert", to, 1)[0] for to in FLOATS if to != kind]
    found = each("IAdd ISub IMul SDiv SRem SMod ShiftLeftLogical ShiftRightLogical "
                 "ShiftRightArithmetic BitwiseOr BitwiseXor BitwiseAnd", kind, 2)
    found += each("UDiv UMod", kind, 2) if kind[0] == "u" else []
    found += each("SNegate Not", kind, 1) + each("IEqual INotEqual " + " ".join(
        f"{sign}{test}{equal}" for sign in "US" for test in ("LessThan", "GreaterThan")
        for equal in ("", "Equal")), "b", 2)
    for to in INTEGERS:
        if width(to) != width(kind):
            found += each("SConvert UConvert" if to[0] == "u" else "SConvert", to, 1)
        elif to != kind:
            found += each("Bitcast", to, 1, False)
    return found + each("ConvertSToF ConvertUToF", "f32", 1, False)


def hard_values(kind):
    if kind == "b":
        return [0, 1]
    if kind in FLOATS:
        numbers = (0.0, -0.0, 1.5, -3.0, 0.1, 65504.0, float("inf"), float("nan"))
        return [int.from_bytes(struct.pack(FLOAT_FORMATS[width(kind)], number), "little")
                for number in numbers]
    top = 1 << width(kind)
    return [0, 1, width(kind) - 1, top // 2 - 1, top // 2, top - 1, top - 7,
            0x9E3779B97F4A7C15 % top]


def is_defined(operation, a, b):
    name, kind = operation.name, operation.operand
    if name.startswith("Shift"):
        return b < width(kind)
    if name in ("SDiv", "SRem", "SMod"):
        return b != 0 and (signed(a, kind), signed(b, kind)) != (-(1 << width(kind) - 1), -1)
    if name.startswith("ConvertFTo"):
        return (-1e9 if name == "ConvertFToS" else -1) < to_float(a, kind) < 1e9
    return b != 0 or name not in ("UDiv", "UMod")


def must_fold(operation, a, b):
    """Float arithmetic must be left to the device unless its result is the same on any."""
    name, kind = operation.name, operation.operand
    if re.match("F(Add|Sub|Mul|Div|Negate|Convert)|Convert|Quantize", name):
        return False
    if name in ("SRem", "SMod"):  # Vulkan leaves negative operands to the device
        return min(signed(a, kind), signed(b, kind)) >= 0
    return kind not in FLOATS or all(1e-3 < abs(to_float(x, kind)) < 1e5 for x in (a, b))


def module(interface, decorations, declarations, body):
    types = ["%b = OpTypeBool"] + [f"%{kind} = OpTypeFloat {width(kind)}" for kind in FLOATS]
    types += [f"%{kind} = OpTypeInt {width(kind)} {int(kind[0] == 's')}" for kind in INTEGERS]
    return assemble("\n".join([
        *(f"OpCapability {name}" for name in "Shader Int8 Int16 Int64 Float16 Float64".split()),
        "OpMemoryModel Logical GLSL450", f'OpEntryPoint GLCompute %main "main" {interface}',
        "OpExecutionMode %main LocalSize 1 1 1", *decorations, "%void = OpTypeVoid",
        "%entry = OpTypeFunction %void", *types, *declarations,
        "%main = OpFunction %void None %entry", "%start = OpLabel", *body, "OpReturn",
        "OpFunctionEnd"]), ENV)


def from_bits(name, kind, bits):
    if kind == "b":
        return [f"{name} = OpINotEqual %b {bits} %long0"]
    narrow = "OpCopyObject" if width(kind) == 64 else "OpUConvert"
    retype = "OpCopyObject" if kind[0] == "u" else "OpBitcast"
    return [f"{name}_ = {narrow} %u{width(kind)} {bits}", f"{name} = {retype} %{kind} {name}_"]


def to_bits(name, kind, value):
    if kind == "b":
        return [f"{name} = OpSelect %u64 {value} %long1 %long0"]
    retype = "OpCopyObject" if kind[0] == "u" else "OpBitcast"
    widen = "OpCopyObject" if width(kind) == 64 else "OpUConvert"
    return [f"{name}_ = {retype} %u{width(kind)} {value}", f"{name} = {widen} %u64 {name}_"]


@functools.cache
def driver_results(kind):
    """By operation and operands. Each workgroup has a row: two operands, then the results."""
    listed = operations(kind)
    row = 2 + len(listed)
    body = ["%ids = OpLoad %ids_t %group", "%id = OpCompositeExtract %u32 %ids 0"]
    body += [f"%at{i} = OpAccessChain %cell %table %i0 %id %i{i}" for i in range(row)]
    for i in (0, 1):
        body += [f"%in{i} = OpLoad %u64 %at{i}", *from_bits(f"%x{i}", kind, f"%in{i}")]
    for i, each in enumerate(listed, 2):
        body += [f"%r{i} = Op{each.name} %{each.result} %x0 {'%x1' * (each.arity - 1)}",
                 *to_bits(f"%out{i}", each.result, f"%r{i}"), f"OpStore %at{i} %out{i}"]
    code = module("%group %table", [
        "OpDecorate %group BuiltIn WorkgroupId", "OpDecorate %row ArrayStride 8",
        f"OpDecorate %rows ArrayStride {8 * row}", "OpDecorate %block Block",
        "OpMemberDecorate %block 0 Offset 0", "OpDecorate %table DescriptorSet 0",
        "OpDecorate %table Binding 0"], [
        *(f"%i{i} = OpConstant %u32 {i}" for i in range(row + 1)), "%long0 = OpConstant %u64 0",
        "%long1 = OpConstant %u64 1", f"%row = OpTypeArray %u64 %i{row}",
        "%rows = OpTypeRuntimeArray %row", "%block = OpTypeStruct %rows",
        "%block_p = OpTypePointer StorageBuffer %block", "%cell = OpTypePointer StorageBuffer %u64",
        "%table = OpVariable %block_p StorageBuffer", "%ids_t = OpTypeVector %u32 3",
        "%ids_p = OpTypePointer Input %ids_t", "%group = OpVariable %ids_p Input"], body)
    pairs = list(itertools.product(hard_values(kind), repeat=2))
    table = b"".join(struct.pack(f"QQ{8 * len(listed)}x", *pair) for pair in pairs)
    (table,) = DEVICE.run(code, [table], groups=[len(pairs)])
    return {(each, a, b): result for a, b, *results in struct.iter_unpack(f"{row}Q", table)
            for each, result in zip(listed, results)
            if is_defined(each, a, b) and (each.arity == 2 or a == b)}


def literal(bits, kind):
    """As raw words, so that no float is parsed."""
    bits = signed(bits, kind) % 2 ** 64 if kind[0] == "s" else bits
    return f"!{bits % 2 ** 32}" + (f" !{bits >> 32}" if width(kind) == 64 else "")


def constant_module(kind, cases):
    """Each case is (operation, a, b, form), and ends in a store that cannot be removed."""
    results = sorted({each.result for each, *_ in cases} | {kind})
    decorations, declarations, body = [], [], []
    for result in results:
        declarations += [f"%v{result} = OpTypeVector %{result} 2",
                         f"%p{result} = OpTypePointer Workgroup %{result}",
                         f"%sink{result} = OpVariable %p{result} Workgroup"]
    for number, bits in enumerate(hard_values(kind)):
        decorations.append(f"OpDecorate %c{bits} SpecId {number}")
        declarations.append(f"%c{bits} = OpSpecConstant{bool(bits)} %b" if kind == "b" else
                            f"%c{bits} = OpSpecConstant %{kind} {literal(bits, kind)}")
    declarations += [f"%c{a}_{b} = OpSpecConstantComposite %v{kind} %c{a} %c{b}"
                     for a, b in itertools.product(hard_values(kind), repeat=2)]
    for i, (each, a, b, form) in enumerate(cases):
        where = declarations if "constant" in form else body
        text = "OpSpecConstantOp %{1} {0} {2}" if "constant" in form else "Op{0} %{1} {2}"
        if "vector" in form:  # the other lane swaps the operands if it may
            c, d = (b, a) if is_defined(each, b, a) else (a, b)
            operands = [f"%c{c}_{a}", f"%c{d}_{b}"][:each.arity]
            where += [f"%v{i} = " + text.format(each.name, f"v{each.result}", " ".join(operands)),
                      f"%r{i} = " + text.format("CompositeExtract", each.result, f"%v{i} 1")]
        else:
            operands = [f"%c{a}", f"%c{b}"][:each.arity]
            where.append(f"%r{i} = " + text.format(each.name, each.result, " ".join(operands)))
        body.append(f"OpStore %sink{each.result} %r{i} Volatile")
    return module(" ".join(f"%sink{result}" for result in results), decorations, declarations, body)


def stored_constants(code):
    """The bits of each stored value, or None if it is no constant."""
    words = struct.unpack(f"{len(code) // 4}I", code)
    op_true, op_false, op_constant, op_null, op_store = 41, 42, 43, 46, 62
    constants, stored, at = {}, [], 5
    while at < len(words):
        op, operands = words[at] & 0xFFFF, words[at + 1:at + (words[at] >> 16)]
        if op in (op_true, op_false, op_constant, op_null):
            constants[operands[1]] = (op == op_true) + sum(
                word << 32 * i for i, word in enumerate(operands[2:]))
        elif op == op_store:
            stored.append(constants.get(operands[1]))
        at += len(operands) + 1
    return stored


def comparable(bits, kind):
    bits %= 1 << width(kind)
    return "NaN" if kind in FLOATS and to_float(bits, kind) != to_float(bits, kind) else bits


class Folding(unittest.TestCase):
    def check(self, kind):
        expected = driver_results(kind)
        # Scalars and vectors take turns.
        cases = [(*key, form + " vector" * ((turn + (form == "constant")) % 2))
                 for turn, key in enumerate(expected)
                 for form in ["instruction"] + ["constant"] * key[0].in_constants]
        output = rewrite(constant_module(kind, cases))
        validate(output)
        stored = stored_constants(output)
        self.assertEqual(len(stored), len(cases))
        faults = []
        for (each, a, b, form), got in zip(cases, stored):
            want = comparable(expected[each, a, b], each.result)
            if got is None and not ("constant" in form or must_fold(each, a, b)):
                continue
            if got is None or comparable(got, each.result) != want:
                faults.append(f"{form} {each.name} {each.result} of {a:#x}, {b:#x}:"
                              f" {got}, not {want}")
        self.assertEqual(len(faults), 0, "\n".join(["", *faults[:10]]))

    def test_each_type(self):
        for kind in ["b", *INTEGERS, *FLOATS]:
            with self.subTest(kind):
                self.check(kind)

    def test_undefined_results_do_not_stop_the_rewrite(self):
        for kind in ("u32", "s8", "s64"):
            cases = [(each, a, b, form) for each in operations(kind)
                     for a, b in itertools.product(hard_values(kind), repeat=2)
                     for form in ("instruction", "constant") if not is_defined(each, a, b)]
            output = rewrite(constant_module(kind, cases))
            validate(output)
            self.assertNotIn("SpecId", disassemble(output))


if __name__ == "__main__":
    with Device(native=True, validation="off") as DEVICE:
        unittest.main()
