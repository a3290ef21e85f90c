"""Constants are carried into callees and out of them."""
import unittest

from glsl_frame import GlslTest, shader

SCALE = """float scale(float x, bool wide) {
    if (wide) return float(double(x) * 1.5lf + 0.25lf);
    return x * 2.0 + 1.0;
}"""
EMULATED = r"OpFunction %\w+ Const"  # a routine
FUNCTION = "= OpFunction "


class Calls(GlslTest):
    def test_a_constant_argument_leaves_no_double(self):
        code = shader("y = scale(x, WIDE);", SCALE)
        for options in "", "--fp64 exact":
            self.check_same(code, options, lacks=["Float64", EMULATED, "OpBranchConditional"])
        self.check(code, "--fp64 exact --spec WIDE=true", has=[EMULATED], lacks=["OpFAdd"])

    def test_through_several_calls(self):
        self.check_same(shader("y = a(x, 3);", SCALE + """
            float c(float x, int n) { return scale(x, n > 10); }
            float b(float x, int n) { n += 2; return c(x, n) + c(-x, n); }
            float a(float x, int n) { return b(x, n * 2); }"""), lacks=["Float64"])

    def test_each_constant_gets_a_version(self):
        self.check_same(shader("y = scale(x, true) + scale(x + 1, false) + scale(x + 2, true);",
                               SCALE), lacks=["OpBranchConditional"], counts={FUNCTION: 3})

    def test_a_flag_prunes_a_callee_without_doubles_too(self):
        self.check_same(shader("y = f(x, WIDE);",
                               "float f(float x, bool b) { if (b) x = sin(x); return x + 1; }"),
                        lacks=["Sin"])

    def test_many_constants_share_one_version(self):
        calls = " + ".join(f"f(x, {i}.0lf, false)" for i in range(1, 9))
        self.check_same(shader(f"y = float({calls});", """
            double f(float x, double k, bool b) { return b ? floor(k / x) : k * x; }"""),
                        lacks=["Floor"], counts={FUNCTION: 2})

    def test_growth_is_bounded(self):
        levels = "".join(f"""double f{i + 1}(double x, int n) {{
            return f{i}(x, 4 * n) + f{i}(x, 4 * n + 1) + f{i}(x, 4 * n + 2) + f{i}(x, 4 * n + 3);
        }}""" for i in range(6))
        body = "x = x * x + n; " * 60
        code = shader("y = float(f6(x, 1));", f"double f0(double x, int n) {{ {body} return x; }}"
                      + levels)
        self.check(code)
        self.assertLess(len(self.output), 2 * len(code) + 40000)

    def test_a_constant_result_reaches_the_caller_and_effects_stay(self):
        self.check_same(shader("if (limit() > 5) y = float(double(x) / 3.0lf); y += count;", """
            float count = 0;
            int limit() { count += 2; return 4; }"""), lacks=["Float64"], has=["OpFunctionCall"])

    def test_out_and_inout_arguments_still_come_back(self):
        self.check_same(shader("""double a = 2, b; f(a, b, 3.0lf, x); f(a, b, 3.0lf, x);
            y = float(a + b);""", """void f(inout double a, out double b, double k, float x) {
                k += x; a *= k; b = k + 1;
            }"""))

    def test_a_callee_that_changes_its_argument_gets_a_fresh_one_each_round(self):
        self.check_same(shader("for (int i = 0; i < int(x); i++) y += float(f(dvec2(1, 2), i));",
                               "double f(dvec2 v, int i) { v[i & 1] += 5; return v.x * v.y; }"))


if __name__ == "__main__":
    unittest.main()
