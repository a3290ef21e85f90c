"""Instructions that take pointers to doubles, and 64-bit integers that become pointers."""
from .moves import choose, through_phi
from .operands import LANES, one_of
from .shader import Shader, Value
from .shapes import BOOL, DVEC2, F64, S32, S64, U32, U64, pointer, vector

PHYSICAL = "PhysicalStorageBuffer"


def row_pointer(s, row):
    result = s.fresh()
    s.emit(f"{result} = OpAccessChain %row_pointer %input {s.uint(0).id} {row}")
    return result


def variable_pointers(s):
    """The rows fill their 32 bytes, as lavapipe takes differences by size and not by stride."""
    s.require("VariablePointersStorageBuffer")
    a, b, _ = (s.input(F64) for _ in range(3))
    condition = s.operand(BOOL)
    either = s.op("OpSelect", a.type, [condition, a, b], choose)
    s.check(s.load(either))
    s.check(s.load(through_phi(s, a, b)))
    s.check(s.load(s.op("OpCopyObject", a.type, [b], lambda x: x)))
    s.check(s.value("OpPtrEqual", BOOL, [either, a], condition.lanes))
    s.check(s.value("OpPtrNotEqual", BOOL, [either, b], condition.lanes))
    s.declare_later.append("%row_pointer = OpTypePointer StorageBuffer %input_row")
    s.decorations.append("OpDecorate %row_pointer ArrayStride 32")
    first, own, stepped = row_pointer(s, s.uint(0).id), row_pointer(s, "%lane"), s.fresh()
    s.emit(f"{stepped} = OpPtrAccessChain %row_pointer {first} %lane")
    s.check(s.load(s.value("OpAccessChain", b.type, [stepped, s.uint(1)], b.lanes)))
    s.check(s.value("OpPtrDiff", S32, [own, first], list(range(LANES))))
    s.check(s.value("OpPtrDiff", S64, [first, own], [-lane for lane in range(LANES)]))
    s.check(s.value("OpArrayLength", U32, ["%input", 0], [LANES] * LANES))
    assert s.rows["input"].stride == 32


def addresses(s):
    """The test stores each input row's own address at its start."""
    s.require("PhysicalStorageBufferAddresses")
    s.addressing = "PhysicalStorageBuffer64"
    address, x, y = s.operand(U64), s.input(F64), s.input(F64)
    type_ = pointer(PHYSICAL, F64)
    s.decorations.append(f"OpDecorate {s.type(type_)} ArrayStride 8")
    s.globals.insert(0, f"OpTypeForwardPointer %row_address {PHYSICAL}")
    s.declare_later.append(f"%row_address = OpTypePointer {PHYSICAL} %input_row")

    def offset(by):
        return s.value("OpIAdd", U64, [address, s.constant(U64, by)], [])

    to_x = s.value("OpConvertUToPtr", type_, [offset(8)], x.lanes)
    to_y = s.value("OpBitcast", type_, [offset(16)], y.lanes)
    back = s.value("OpPtrAccessChain", type_, [to_y, s.operand(S64, one_of(-1))], x.lanes)
    words = s.value("OpBitcast", vector(U32, 2), [to_y], [])
    s.emit(f"%row = OpConvertUToPtr %row_address {address.id}")
    for source in (to_x, to_y, back, s.value("OpBitcast", type_, [words], y.lanes),
                   s.value("OpAccessChain", type_, ["%row", s.uint(2)], y.lanes)):
        s.check(s.load(source, "Aligned 8"))
    for opcode in ("OpConvertPtrToU", "OpBitcast"):
        integer = s.value(opcode, U64, [to_y], [])
        distance = s.value("OpISub", U64, [integer, address], [16] * LANES)
        distance.label = integer.label
        s.check(distance)
    return to_x


def pointer_casts(s):
    to_double = addresses(s)
    bits = s.load(s.value("OpBitcast", pointer(PHYSICAL, S64), [to_double], []), "Aligned 8")
    s.check(s.value("OpBitcast", F64, [bits], to_double.lanes))


def untyped_pointers(s):
    s.require("UntypedPointersKHR", "SPV_KHR_untyped_pointers")
    s.require("VariablePointersStorageBuffer")
    v, x = s.input(DVEC2), s.input(F64)
    s.declare("%untyped", "OpTypeUntypedPointerKHR StorageBuffer")
    s.declare_later.append("%view = OpUntypedVariableKHR %untyped StorageBuffer %input_block")
    s.interface.append("%view")
    s.decorations += ["OpDecorate %view DescriptorSet 0", "OpDecorate %view Binding 0",
                      "OpDecorate %untyped ArrayStride 32"]
    zero, one = s.uint(0).id, s.uint(1).id

    def chain(kind, type_, lanes, operands):
        name = s.fresh()
        s.emit(f"{name} = OpUntyped{kind}AccessChainKHR %untyped {operands}")
        loaded = s.load(Value(name, pointer("StorageBuffer", type_), lanes))
        loaded.label = f"OpUntyped{kind}AccessChainKHR"
        s.check(loaded)
        return name

    to_v = chain("", DVEC2, v.lanes, f"%input_block %view {zero} %lane {zero}")
    to_x = chain("InBounds", F64, x.lanes, f"%input_block %view {zero} %lane {one}")
    chain("", F64, s.part(s.load(v), 1).lanes, f"%v2f64 {to_v} {one}")
    first = chain("", DVEC2, [v.lanes[0]] * LANES, f"%input_block %view {zero} {zero}")
    chain("Ptr", F64, x.lanes, f"%input_row {first} %lane {one}")
    s.check(s.value("OpUntypedArrayLengthKHR", U32, ["%input_block %view 0"], [LANES] * LANES))
    copied = s.output(Value("", F64, x.lanes, "OpCopyMemorySized"))
    s.emit(f"OpCopyMemorySized {copied.id} {to_x} {s.uint(8).id}")
    assert s.rows["input"].stride == 32


def shaders(_long):
    for function in (variable_pointers, addresses, pointer_casts, untyped_pointers):
        s = Shader(function.__name__, "1.5")
        function(s)
        yield s
