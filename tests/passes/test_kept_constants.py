"""--keep-specs with emulation: what stays specializable, and the warnings for what cannot."""
import re
import struct
import tempfile
import unittest
from pathlib import Path

from frame import PassTest, compute
from testbed import Device, assemble, call, compile_glsl, disassemble, validate

HEADER = """#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(binding = 0) buffer Data { double o[]; };
    """
STEPS = HEADER + """layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const double STEP = 0.01lf;
    void main() { o[gl_LocalInvocationID.x] = STEP * double(gl_WorkGroupSize.x); }"""
EMULATION = [["--keep-specs", "--fp64", "exact"], ["--keep-specs", "--fp64", "fast"],
             ["--no-optimize", "--fp64", "f32"]]


def lowered(code, *options):
    """The valid output, the constant IDs that it has, and the warnings."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "in.spv"), Path(folder, "out.spv")
        source.write_bytes(code)
        said = call("vkrefit", "rewrite", "--verify", "--int64", "exact", *options, source,
                    "-o", result)
        output = result.read_bytes()
    validate(output)
    text = disassemble(output)
    assert not re.search(r"OpType(Float|Int) 64", text), text
    return (output, sorted(map(int, re.findall(r"SpecId (\d+)", text))),
            re.findall(r"warning: (.*)", said))


class Kept(PassTest):
    def doubles(self, code, count, spec):
        (data,) = self.device.run(code, [bytes(8 * count)], spec=spec)
        return list(struct.unpack(f"{count}d", data))

    def test_a_double_is_frozen_with_a_warning_that_names_it(self):
        output, kept, warnings = lowered(compile_glsl(STEPS), *EMULATION[0])
        self.assertEqual(kept, [0])
        self.assertEqual(len(warnings), 1)
        self.assertRegex(warnings[0], r"constant 1 \(STEP\) is frozen at its default")
        self.assertEqual(self.doubles(output, 32, {0: struct.pack("I", 32)}), [0.32] * 32)

    def test_a_double_that_is_given_needs_no_warning(self):
        output, kept, warnings = lowered(compile_glsl(STEPS), *EMULATION[0], "--spec", "STEP=0.5")
        self.assertEqual((kept, warnings), ([0], []))
        self.assertEqual(self.doubles(output, 32, {0: struct.pack("I", 32)}), [16] * 32)

    def test_the_layer_has_all_values_and_says_nothing(self):
        with Device("optimize=false") as device:
            (data,) = device.run(compile_glsl(STEPS), [bytes(8)], spec={0: struct.pack("I", 1)})
            self.assertEqual(struct.unpack("d", data), (0.01,))
            self.assertNotIn("frozen", device.log())

    def test_constants_of_32_bits_that_feed_wide_ones_stay(self):
        code = compile_glsl(HEADER + """
            layout(constant_id = 0) const float F = 1.5;
            layout(constant_id = 1) const int N = 3;
            layout(constant_id = 2) const bool B = false;
            const double D = double(F);
            const int64_t BIG = int64_t(N) << 40;
            const int BACK = int(BIG >> 39);
            const int64_t CHOSEN = B ? BIG : 4l;
            const i64vec2 PAIR = i64vec2(int64_t(N), 1l);
            double twice() { return D * 2.0lf; }
            void main() {
                o[0] = twice(); o[1] = double(BIG); o[2] = double(CHOSEN);
                for (int i = 0; i < BACK; i++) o[3] += double(PAIR[i & 1]);
            }""")
        self.assertIn("OpSpecConstantOp %double", disassemble(code))
        spec = {0: struct.pack("f", 0.25), 1: struct.pack("i", 5), 2: struct.pack("I", 1)}
        for options in EMULATION:
            output, kept, warnings = lowered(code, *options)
            self.assertEqual((kept, warnings), ([0, 1, 2], []))
            self.assertEqual(self.doubles(output, 4, {}), [3, 3 << 40, 4, 12])
            self.assertEqual(self.doubles(output, 4, spec), [0.5, 5 << 40, 5 << 40, 30])

    def test_they_stay_as_operands_of_a_subgroup_operation(self):
        code = compile_glsl(HEADER + """#extension GL_KHR_shader_subgroup_arithmetic : require
            layout(constant_id = 0) const float F = 1.5;
            void main() { o[0] = subgroupAdd(double(F)) + subgroupAdd(float(double(F))); }""")
        output, kept, warnings = lowered(code, *EMULATION[0])
        self.assertEqual((kept, warnings), ([0], []))
        self.assertEqual(self.doubles(output, 1, {0: struct.pack("f", 4)}), [8])

    def test_a_length_that_lowering_needs_is_frozen_with_a_warning(self):
        code = compile_glsl(HEADER + """
            layout(constant_id = 0) const int WIDE = 2;
            layout(constant_id = 1) const int THROUGH = 3;
            layout(constant_id = 2) const int NARROW = 4;
            shared double a[WIDE];
            shared float b[int(int64_t(THROUGH) * 2l)], c[NARROW];
            void main() {
                uint i = gl_LocalInvocationID.x;
                a[i] = b[i] = c[i] = 1;
                o[0] = a[i] * b[i] * c[i] * (a.length() + 10 * b.length() + 100 * c.length());
            }""")
        output, kept, warnings = lowered(code, *EMULATION[0])
        self.assertEqual(kept, [2])
        self.assertEqual([re.search(r"\((\w+)\)", each)[1] for each in warnings],
                         ["WIDE", "THROUGH"])
        self.assertEqual(self.doubles(output, 1, {2: struct.pack("i", 7)}), [762])

    def test_an_initializer_and_a_phi(self):
        code = assemble(compute("""
            OpSelectionMerge %join None  OpBranchConditional %x_set %then %join
            %then = OpLabel  %held = OpLoad %long %v  %sum = OpIAdd %long %held %held
            OpBranch %join
            %join = OpLabel  %either = OpPhi %long %wide %entry %sum %then
            %r = OpUConvert %uint %either  OpStore %out %r""", head="OpCapability Int64",
                                declare="""
            %long = OpTypeInt 64 0  %local_long = OpTypePointer Function %long
            %wide = OpSpecConstantOp %long SConvert %N""",
                                variables="%v = OpVariable %local_long Function %wide"))
        for option in "--keep-specs", "--no-optimize":
            self.check(code, f"{option} --int64 exact", lacks=["Int64"], gives={0: 21, 1: 42},
                       spec={2: struct.pack("I", 21)})


if __name__ == "__main__":
    unittest.main()
