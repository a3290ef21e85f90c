"""Conversions to a narrower float obey the entry point's rounding and denormal modes."""
import struct
import unittest

from frame import PassTest, compute
from testbed import CURRENT_TOOLCHAIN, assemble, disassemble, rewrite

RTZ, FLUSH = "RoundingModeRTZ", "DenormFlushToZero"
HEAD = f"""OpCapability Float64  OpCapability Float16  OpCapability {RTZ}  OpCapability {FLUSH}
    OpExtension "SPV_KHR_float_controls" """
TYPES = "%double = OpTypeFloat 64  %half = OpTypeFloat 16  %hvec2 = OpTypeVector %half 2"

# A double, and the bits of its float: by default, toward zero, and flushed.
TO_FLOAT = [
    (0.1, 0x3DCCCCCD, 0x3DCCCCCC, 0x3DCCCCCD),
    (-0.1, 0xBDCCCCCD, 0xBDCCCCCC, 0xBDCCCCCD),
    (0.7, 0x3F333333, 0x3F333333, 0x3F333333),
    (1 - 2 ** -40, 0x3F800000, 0x3F7FFFFF, 0x3F800000),
    (-1e300, 0xFF800000, 0xFF7FFFFF, 0xFF800000),
    (float("inf"), 0x7F800000, 0x7F800000, 0x7F800000),
    (-1.75 * 2 ** -149, 0x80000002, 0x80000001, 0x80000000),
    (0.75 * 2 ** -149, 1, 0, 0),
]


def modes_of(*modes):
    return " ".join(f"OpExecutionMode %main {mode}" for mode in modes)


def constant_conversion(modes, result="%float", **rest):
    word = ("OpCopyObject %float %narrow" if result == "%float"
            else "OpCompositeConstruct %hvec2 %narrow %narrow")
    return compute(f"%word = {word}  %bits = OpBitcast %uint %word  OpStore %out %bits",
                   head=HEAD, modes=modes, **rest,
                   notes="OpDecorate %value SpecId 9", declare=f"""{TYPES}
        %value = OpSpecConstant %double 0  %narrow = OpSpecConstantOp {result} FConvert %value""")


class Modes(PassTest):
    def test_a_constant(self):
        for value, *results in TO_FLOAT:
            for mode, result in zip((f"{RTZ} 16", f"{RTZ} 32", f"{FLUSH} 32"), results):
                self.check(constant_conversion(modes_of(mode)), f"--spec 9={value}",
                           has=[f"OpStore .* %uint_{result}$"])

    def test_a_constant_of_16_bits(self):
        for value, mode, result in [(0.3, f"{RTZ} 32", 0x34CD), (0.3, f"{RTZ} 16", 0x34CC),
                                    (1e6, f"{RTZ} 16", 0x7BFF), (-1e-6, f"{FLUSH} 16", 0x8000)]:
            self.check(constant_conversion(modes_of(mode), "%half"), f"--spec 9={value}",
                       has=[f"OpStore .* %uint_{result * 0x10001}$"])

    def test_a_constant_is_left_to_entry_points_that_disagree_on_it(self):
        shader = constant_conversion("""
            OpEntryPoint GLCompute %other "other"  OpExecutionMode %other LocalSize 1 1 1
            """ + modes_of(f"{RTZ} 32"), functions="""
            %other = OpFunction %void None %action  %start = OpLabel  OpReturn OpFunctionEnd""")
        self.check(shader, "--spec 9=0.1", has=["OpSpecConstantOp %float FConvert"])
        self.check(shader, "--spec 9=0.5", lacks=["OpSpec"])
        self.check(shader, "--spec 9=0.1 --entry main", has=[f"OpStore .* %uint_{0x3DCCCCCC}$"])

    def test_an_emulated_double(self):
        """No driver here has the modes, so they are taken off once they have had their effect."""
        data = b"".join(struct.pack("d", row[0]) for row in TO_FLOAT)
        for column, mode in (2, f"{RTZ} 32"), (3, f"{FLUSH} 32"):
            code = assemble(compute("""
                %high = OpLoad %uint %out  %words = OpCompositeConstruct %uvec2 %x %high
                %wide = OpBitcast %double %words  %narrow = OpFConvert %float %wide
                %bits = OpBitcast %uint %narrow  OpStore %out %bits""",
                                    head=HEAD, modes=modes_of(mode), declare=TYPES))
            lines = disassemble(rewrite(code, "--fp64", "exact")).splitlines()
            plain = assemble("\n".join(line for line in lines if mode.split()[0] not in line))
            (rows,) = self.device.run(plain, [data], groups=[len(TO_FLOAT)])
            self.assertEqual([bits for _, bits in struct.iter_unpack("II", rows)],
                             [row[column] for row in TO_FLOAT], mode)


def with_defaults(defaults, body):
    """The constants %u0 to %u9 serve as the flags."""
    modes = " ".join(f"OpExecutionModeId %main FPFastMathDefault {each}" for each in defaults)
    return compute(f"""%a = OpConvertUToF %float %x  {body}
        %r = OpConvertFToU %uint %b  OpStore %out %r""", head="""OpCapability Float64
        OpCapability Float16  OpCapability FloatControls2
        OpExtension "SPV_KHR_float_controls2" """,
                   modes=modes, declare=TYPES, interface="%data")


@unittest.skipUnless(CURRENT_TOOLCHAIN, "the mode is newer than the toolchain")
class FastMathDefault(PassTest):
    """While an entry point has any default, a type without one gets no fast math."""
    FLOATS = "%b = OpFAdd %float %a %a"
    DOUBLES = "%c = OpFConvert %double %a  %b = OpFAdd %double %c %c"

    def expect(self, defaults, body, options, wanted):
        self.check(with_defaults(defaults, body), options, env="vulkan1.3", gives={5: 10},
                   has=[f"FPFastMathDefault {each}$" for each in wanted],
                   counts={"FPFastMathDefault": len(wanted)})

    def test_that_of_an_unused_type_stays(self):
        for options in "", "--fp64 exact":
            self.expect(["%half %u7"], self.FLOATS, options, ["%half %uint_7"])
        self.expect(["%double %u7"], self.FLOATS, "", ["%double %uint_7"])

    def test_that_of_a_lowered_type_leaves_one_for_floats(self):
        for body in self.FLOATS, self.DOUBLES:
            for precision in "exact", "fast", "f32":
                self.expect(["%double %u7"], body, f"--fp64 {precision}", ["%float %uint_0"])

    def test_that_of_a_lowered_type_goes_if_there_is_another(self):
        self.expect(["%double %u7", "%float %u3"], self.DOUBLES, "--fp64 exact", ["%float %uint_3"])


if __name__ == "__main__":
    unittest.main()
