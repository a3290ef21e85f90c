"""Local variables become values and phis, in modules that have doubles."""
import unittest

from frame import compute
from glsl_frame import GlslTest, shader

VARIABLE = r"OpVariable %\w+ Function"


class Promotion(GlslTest):
    def promoted(self, body, declarations="", **expectations):
        code = shader(body, declarations)
        self.check_same(code, lacks=[VARIABLE], **expectations)
        self.check_same(code, "--fp64 exact")

    def test_a_constant_that_both_branches_assign_prunes_the_doubles(self):
        self.check_same(shader("""int mode;
            if (x > 1) { mode = 2; y = 5; } else { mode = 2; y = 6; }
            if (mode != 2) y = float(double(x) / 3.0lf);"""), "--fp64 exact",
                        lacks=["OpFunctionCall"])

    def test_a_constant_that_a_loop_stores_again(self):
        self.check_same(shader("""bool wide = false;
            for (int i = 0; i < int(x); i++) {
                y += wide ? float(double(x) / 3.0lf) : 1;
                wide = WIDE;
            }"""), lacks=["Float64"])

    def test_branches_and_switches(self):
        self.promoted("""double a = 1, b = x;
            if (x > 2) a = b * b; else if (x < 0) b = 9;
            switch (int(x)) {
                case 0: a += 1; case 1: b += a; break; case 7: a = b; default: b = -b;
            }
            y = float(a * 16 + b);""", has=["OpPhi %double"])

    def test_loops_that_lanes_leave_apart(self):
        self.promoted("""double a = 1, b = 2;
            for (int i = 0; i < 9; i++) {
                if (i == 3) continue;
                int k = 0;
                do { double t = a; a = b; b = t + k; } while (++k < i);
                if (i > x) break;
                a += 0.5lf;
            }
            y = float(a * 16 + b);""")

    def test_the_parts_of_composites(self):
        self.promoted("""S s = S(dvec3(x), double[2](1, 2), 0);
            dmat2 m = dmat2(1);
            while (s.n < x) {
                s.v.zx += s.a[1]; s.a[1] = s.a[0] + s.v.y; s.n++;
                S t = s; m[1] += t.v.xz; m[0][1] -= t.a[1];
            }
            y = float(dot(m * s.v.xy, dvec2(1, 2)));""",
                      "struct S { dvec3 v; double a[2]; int n; };")

    def test_what_is_indexed_at_run_time_or_lent_stays(self):
        self.check_same(shader("""double a[2] = double[2](1, 2), b = x;
            if (x > 1) a[int(x) & 1] = 5;
            if (x > 2) twice(b);
            y = float(a[0] + a[1] * b);""", "void twice(inout double b) { b += b; }"),
                        counts={VARIABLE: 2})

    def test_initializers_and_a_continue_block_that_is_never_reached(self):
        self.check(compute("""OpBranch %head
            %head = OpLabel  OpLoopMerge %end %next None  OpBranch %body
            %body = OpLabel  OpSelectionMerge %join None  OpBranchConditional %x_set %then %join
            %then = OpLabel  %d = OpConvertUToF %double %x  OpStore %v %d  OpBranch %end
            %join = OpLabel  OpBranch %end
            %next = OpLabel  OpBranch %head
            %end = OpLabel  %held = OpLoad %double %v  %r = OpConvertFToU %uint %held
            OpStore %out %r""", head="OpCapability Float64", declare="""%double = OpTypeFloat 64
            %nine = OpConstant %double 9  %local_double = OpTypePointer Function %double""",
                           variables="%v = OpVariable %local_double Function %nine"),
                   lacks=[VARIABLE], gives={0: 9, 4: 4})


if __name__ == "__main__":
    unittest.main()
