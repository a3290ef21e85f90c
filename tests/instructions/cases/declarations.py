"""What surrounds the code: versions, execution modes, decorations, specialization and debugging."""
import math
import operator

from . import oracle
from .conversions import narrowed
from .geometry import length, matrix_times_vector
from .moves import choose, inserted, through_phi
from .operands import LANES, anything, near_ties, one_of, ordinary
from .oracle import Real, to_bytes
from .shader import Shader, Value
from .shapes import (BOOL, DVEC2, DVEC3, F32, F64, S32, S64, U32, U64, array, matrix, pointer,
                     struct, vector)

SPECIAL = [Real(x) for x in (5e-324, -2.0**-1030, 0.0, -0.0, math.inf, math.nan, 1 + 2.0**-52)]


def version(s):
    x, v, i = s.operand(F64), s.operand(DVEC2), s.operand(U64)
    s.test("OpFAdd", F64, [x, s.part(v, 1)], operator.add)
    s.test("OpIAdd", U64, [i, i], operator.add)
    s.test_each("OpSelect", DVEC2, [s.operand(vector(BOOL, 2)), v, s.operand(DVEC2)], choose)
    private = s.variable("Private", DVEC2, s.constant(DVEC2, s.draw(DVEC2)))
    s.check(s.load(private))


def special_values(s):
    """Subnormal numbers, signed zeros, infinities, NaN and ties."""
    a, b = s.operand(F64, one_of(*SPECIAL)), s.operand(F64, one_of(*SPECIAL[:4], Real(2.0**-53)))
    return [s.test(opcode, F64, [a, b], function)
            for opcode, function in (("OpFAdd", operator.add), ("OpFMul", operator.mul))]


def execution_mode(s, mode):
    s.require(mode, "SPV_KHR_float_controls")
    s.needs.add(f"shader{mode}Float64")
    s.modes.append(f"OpExecutionMode %main {mode} 64")
    for result in special_values(s):
        s.decorations.append(f"OpDecorate {result.id} NoContraction")


def fast_math_flags(s):
    s.require("FloatControls2", "SPV_KHR_float_controls2")
    s.needs.add("shaderSignedZeroInfNanPreserveFloat64")
    for type_ in (F64, F32):
        s.modes.append(f"OpExecutionModeId %main FPFastMathDefault {s.type(type_)} {s.uint(0).id}")
    special_values(s)
    a, b = s.operands(DVEC2, 2, ordinary)
    total = s.test_each("OpFAdd", DVEC2, [a, b], operator.add)
    less = s.test_each("OpFOrdLessThan", vector(BOOL, 2), [a, b], oracle.stepwise(operator.lt))
    for result in (total, less):
        s.decorations.append(f"OpDecorate {result.id} FPFastMathMode NotNaN|NotInf")


def annotations(s):
    a, b = s.operands(F64, 2, ordinary)
    s.extensions |= {"SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1"}
    s.require("GroupNonUniform")
    s.debug.append('%file = OpString "annotations.comp"')
    s.emit("OpLine %file 1 1")
    product = s.op("OpFMul", F64, [a, b], operator.mul)
    s.emit("OpNoLine")
    total = s.test("OpFAdd", F64, [product, a], operator.add)
    same = s.constant(F64, Real(0.1))
    s.check(same)
    uniform = s.check(s.operand(F64, one_of(Real(0.3))))
    pair = through_phi(s, *s.operands(struct("pair", U32, DVEC3), 2))
    s.check(pair)
    s.debug += [f'OpName {total.id} "total"', 'OpName %f64 "double"', f'OpName {same.id} "tenth"',
                'OpName %input "input"', 'OpMemberName %pair 1 "v"',
                'OpMemberName %input_row 0 "a"']
    s.decorations += [
        "OpDecorate %precise NoContraction", "%precise = OpDecorationGroup",
        f"OpGroupDecorate %precise {product.id} {total.id}",
        "OpDecorate %fixed NonWritable", "%fixed = OpDecorationGroup",
        "OpGroupMemberDecorate %fixed %input_block 0",
        f"OpDecorateId {uniform.id} UniformId {s.uint(3).id}",
        'OpDecorateString %input UserSemantic "INPUT"',
        'OpMemberDecorateString %input_row 1 UserSemantic "B"']


def non_semantic(s):
    """Debug information with a forward reference, and an unknown set that mentions anything."""
    s.extensions |= {"SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"}
    s.imports.append('%notes = OpExtInstImport "NonSemantic.Notes"')
    x, pair = s.operand(DVEC2), s.operand(struct("pair", U32, F64))
    variable, tenth = s.variable("Private", DVEC2), s.constant(F64, Real(0.1))
    s.declare("%void", "OpTypeVoid")
    s.imports.append('%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"')
    s.debug.append('%name = OpString "name"')
    zero, bits, encoding = (s.uint(i).id for i in (0, 64, 3))
    s.declare("%source", "OpExtInst %void %debug DebugSource %name")
    s.declare("%member", "OpExtInstWithForwardRefsKHR %void %debug DebugTypeMember %name %basic "
              f"%source {zero} {zero} {zero} {bits} {zero} {tenth.id}")
    s.declare("%basic", f"OpExtInst %void %debug DebugTypeBasic %name {bits} {encoding} {zero}")
    s.declare("%late", f"OpExtInst %void %notes 2 {variable.id} %v2f64 {tenth.id} %member")
    s.store(variable, x)
    s.emit(f"%note = OpExtInst %void %notes 3 {x.id} {pair.id} {variable.id} %late")
    s.check(s.load(variable))


def spec_constant(s, type_, draw=anything, lane=LANES // 2, given=True):
    default, value = s.draw(type_, ordinary), s.draw(type_, draw, lane)
    name = s.declare_constant(type_, default, "OpSpecConstant")
    s.spec_ids += 1
    s.decorations.append(f"OpDecorate {name} SpecId {s.spec_ids}")
    if given:
        s.specialization[s.spec_ids] = to_bytes(value, U32 if type_ == BOOL else type_)
    return Value(name, type_, [value if given else default] * LANES, "OpSpecConstant")


def spec_op(s, opcode, type_, operands, function):
    words = " ".join(x.id if isinstance(x, Value) else str(x) for x in operands)
    head = "OpSpecConstantOp {} " + opcode if opcode else "OpSpecConstantComposite {}"
    name = s.declare(s.fresh(), f"{head.format(s.type(type_))} {words}")
    value = function(*(x.lanes[0] for x in operands if isinstance(x, Value)))
    return s.check(Value(name, type_, [value] * LANES, head.format(type_.name)))


def specialized_doubles(s):
    x, y = spec_constant(s, F64), spec_constant(s, F64, given=False)
    for special in SPECIAL:
        s.check(spec_constant(s, F64, one_of(special)))
    v = spec_op(s, None, DVEC3, [x, y, s.constant(F64, Real(0.1))], lambda *parts: list(parts))
    spec_op(s, None, array(DVEC3, 2), [v, v], lambda *parts: list(parts))
    spec_op(s, "CompositeExtract", F64, [v, 1], lambda a: a[1])
    spec_op(s, "CompositeInsert", DVEC3, [x, v, 2], lambda a, b: inserted(b, a, 2))
    spec_op(s, "VectorShuffle", DVEC2, [v, v, 5, 0], lambda a, b: [b[2], a[0]])
    spec_op(s, "Select", F64, [spec_constant(s, BOOL), x, y], choose)
    spec_op(s, "FConvert", F32, [spec_constant(s, F64, near_ties(32))], narrowed(32))
    spec_op(s, "FConvert", F64, [spec_constant(s, F32)], lambda a: oracle.computed(a.value, 0))
    s.test("OpFMul", F64, [s.operand(F64), x], operator.mul)


def specialized_integers(s):
    a, b = (spec_constant(s, S64, one_of(x)) for x in (-0x123456789ABCDEF, 2**32 + 3))
    for opcode, function in (("IAdd", operator.add), ("IMul", operator.mul),
                             ("SMod", operator.mod)):
        spec_op(s, opcode, S64, [a, b], function)
    spec_op(s, "SLessThan", BOOL, [a, b], operator.lt)
    spec_op(s, "SConvert", S64, [spec_constant(s, S32, one_of(-5))], lambda x: x)
    count = spec_op(s, "SConvert", S32, [b], lambda x: x % 2**32)
    s.check(spec_constant(s, U64, given=False))
    s.declare("%sized", f"OpTypeArray {s.type(S64)} {count.id}")
    s.declare("%sized_pointer", "OpTypePointer Private %sized")
    s.interface.append(s.declare("%table", "OpVariable %sized_pointer Private"))
    index = s.operand(U32, one_of(2))
    last = s.value("OpAccessChain", pointer("Private", S64), ["%table", index], [])
    s.store(last, s.operand(S64))
    s.check(s.load(last))


def debugged(s, options):
    """Mirrors debugged.comp."""
    s.glsl = ("debugged.comp", options)
    s.require("Shader", "SPV_KHR_non_semantic_info")
    m, v, x, i = (s.operand(type_, ordinary) for type_ in (matrix(2, 2), DVEC2, F64, U64))
    s.test("OpMatrixTimesVector", DVEC2, [m, v], matrix_times_vector)
    s.test("Length", F64, [x], length)
    s.test("OpCopyObject", F64, [x], lambda a: a)
    s.test("OpIAdd", U64, [i], lambda a: a + 2**32 + 1)


def shaders(_long):
    calls = [(f"version_1_{minor}", f"1.{minor}", version) for minor in range(7)]
    calls += [(f"mode_{mode}", "1.3", execution_mode, mode)
              for mode in ("DenormPreserve", "SignedZeroInfNanPreserve", "RoundingModeRTE")]
    calls += [(function.__name__, "1.4", function) for function in
              (fast_math_flags, annotations, non_semantic, specialized_doubles,
               specialized_integers)]
    calls += [("debug_lines", "1.0", debugged, ["-g"]), ("debug_info", "1.6", debugged, ["-gVS"])]
    for name, spirv_version, function, *arguments in calls:
        s = Shader(name, spirv_version)
        function(s, *arguments)
        yield s
