"""When compaction starts, what it says, and that its output is valid whatever the shader holds."""
import re
import tempfile
import unittest
from pathlib import Path

import kernels
from testbed import call, compile_glsl, disassemble, rewrite, validate

CHAIN = compile_glsl(kernels.chain(1500).glsl)
EXACT = ("--fp64", "exact")

# Each `@` becomes these, so whatever is in use there has to outlive a state.
CALLS = "t = f(t); if (t > x) t = f(t * x); if (t < 2) t = f(t);"
FEATURES = """#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_demote_to_helper_invocation : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; double value; layout(row_major) mat3 turn; };
layout(binding = 0) buffer Data { Node head; double x; int64_t n; float16_t small; uint many[]; };
layout(binding = 1) uniform sampler2D pictures[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;
double f(double t) { return t > x ? (t * x + 3) / (t - x) : t * t * t; }
double twice(inout double a, inout double b) { a = f(a); b = f(b); return a + b; }
double seen(sampler2D picture, double t) { return f(f(t)) + textureLod(picture, vec2(t), 0).x; }
void main()
{
    double t = x, list[300];
    %s
    color = vec4(t);
}"""
USES = {
    "addresses": "for (Node at = head; t < 9; at = at.next) { @ t += at.value + at.turn[1].y; }",
    "an address across a barrier": "Node at = head.next; t += dFdx(float(t)); @ at.value = t;",
    "an array of addresses": "Node two[2] = Node[](head, head.next); t += dFdx(float(t)); @ "
                             "Node copy[2] = two; t += copy[which].value; @ t += dFdx(float(t));"
                             "@ @ @ @ @ @",
    "images": "int i = which + 1; @ t += textureLod(pictures[nonuniformEXT(i)], vec2(t), 0).x; @",
    "an image as an argument": "t = seen(pictures[0], t) + seen(pictures[1], t); @",
    "derivatives": "@ if (t > 1) { @ } t += texture(pictures[0], vec2(t)).x; "
                   "@ t += fwidth(float(t));",
    "narrow numbers": "float16_t h = small * small; @ t += double(h); @",
    "wide integers": "int64_t m = n * n; switch (int(m)) { case 1: @ case 5: @ break; } n = m;",
    "a large array": "list[which] = t; @ t += list[which + 1];",
    "arguments that are written": "dvec2 v = dvec2(t, 1); double u = 2; t = twice(v.y, u); @ "
                                  "t += twice(u, v.x) + u + v.y;",
    "ends": "@ if (t > 2) discard; @ if (t > 3) { @ demote; } if (t > 4) return; @",
    "atomics and printing": '@ atomicAdd(many[which], uint(t)); debugPrintfEXT("%d", which); @',
}


def tool(code, *options, status=0):
    """What `vkrefit rewrite` prints, and the files that it writes."""
    folder = Path(tempfile.mkdtemp())
    (folder / "in").write_bytes(code)
    text = call("env", "-C", folder, "vkrefit", "rewrite", "in", "-o", "out", *options,
                status=status)
    return text, {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def costs(code, *options):
    """After and before compaction."""
    found = re.search(r"(\d+) instructions after inlining(?:, compacted from (\d+))?\n",
                      tool(code, "--stats", *options)[0])
    return int(found[1]), int(found[2] or found[1])


class Choices(unittest.TestCase):
    def test_a_small_kernel_is_the_same_under_auto(self):
        code = compile_glsl(kernels.chain(30).glsl)
        for target in ("portable", "swiftshader", "lavapipe", "apple", "moltenvk", "adreno"):
            auto, never, always = (rewrite(code, *EXACT, "--target", target, "--compact", mode)
                                   for mode in ("auto", "never", "always"))
            self.assertEqual(auto, never)
            self.assertNotEqual(auto, always)

    def test_the_cost_follows_the_kinds_of_operation(self):
        short = costs(compile_glsl(kernels.chain(750).glsl), *EXACT, "--table-address", "4096")
        long = costs(CHAIN, *EXACT, "--table-address", "4096")
        self.assertAlmostEqual(long[0] / short[0], 1, delta=0.1)
        self.assertAlmostEqual(long[1] / short[1], 2, delta=0.2)
        self.assertLess(long[0], long[1] / 50)

    def test_a_cheap_precision_is_compacted_too(self):
        after, before = costs(CHAIN, "--fp64", "fast", "--table-address", "4096")
        self.assertLess(after, before / 10)

    def test_a_small_hot_loop_stays_inlined(self):
        kernel = kernels.chain(1500)
        kernel.body += "while (x < b) x = (((x * c + d) * c + d) * c + d) * c + d;"
        code = compile_glsl(kernel.glsl)
        for mode in ("auto", "always"):
            text = disassemble(rewrite(code, *EXACT, "--compact", mode))
            main = re.search(r"%main = OpFunction .*?OpFunctionEnd", text, re.DOTALL)[0]
            loop = main[main.index("OpLoopMerge"):]
            self.assertEqual("OpFunctionCall %void" in loop, mode == "always")  # an interpreter

    def test_machines_are_only_for_what_would_still_be_slow(self):
        function = "double f(double t, double u) { return t > u ? t * u + t : t / u; }"
        for sites, has_machines in ((80, False), (300, True)):
            kernel = kernels.Kernel("if (x < b) x = f(x, c);" * sites, None, function)
            text = tool(compile_glsl(kernel.glsl), *EXACT, "--stats", "--trace", "stages")[0]
            self.assertEqual(": machines:" in text, has_machines)
            self.assertGreater(int(re.search(r"(\d+) in \d+ copies of f", text)[1]), 25000)

    def test_volatile_reads_keep_their_order(self):
        code = compile_glsl("""#version 450
            layout(binding = 0) volatile buffer Data { double x; uint late[4], early; };
            void main()
            {
                double t = x;
                uint first = late[uint(t * t * t * t)], second = early;
                x = first + second;
            }""")
        text = disassemble(rewrite(code, *EXACT, "--compact", "always"))
        main = re.search(r"%main = OpFunction .*?OpFunctionEnd", text, re.DOTALL)[0]
        self.assertLess(main.index("OpFunctionCall %void"), main.index("OpLoad %uint"))

    def test_the_costliest_functions_are_named(self):
        code = compile_glsl(kernels.calls(48).glsl)
        text = tool(code, *EXACT, "--stats")[0]
        parts = re.search(
            r"from (\d+)\n +(\d+) in 48 copies of polynomial\n +(\d+) in 1 copy of main", text)
        self.assertEqual(int(parts[1]), int(parts[2]) + int(parts[3]))
        self.assertIn("in 48 copies of polynomial", tool(code, "--stats")[0])

    def test_a_long_compile_is_announced(self):
        self.assertRegex(tool(CHAIN, *EXACT, "--compact", "never")[0],
                         "warning: the driver may take a long time .* compact=auto would shorten")
        self.assertEqual(tool(CHAIN, *EXACT)[0], "")

    def test_what_would_crash_the_driver_is_refused(self):
        code = compile_glsl(kernels.fma_chain(300).glsl)
        text, files = tool(code, *EXACT, "--target", "swiftshader", "--compact", "never", status=1)
        self.assertRegex(text, "known to survive; compact=auto")
        self.assertNotIn("out", files)

    def test_too_many_loop_rounds_are_not_spent(self):
        calls = "x = chain(chain(chain(chain(chain(x, b), c), d), b), c);"
        chain = "double chain(double x, double y) {" + "x = x * y + y;" * 700 + "return x; }"
        for repeats, is_compacted in ((4, True), (5, False)):
            code = compile_glsl(kernels.Kernel(calls * repeats, None, chain).glsl)
            after, before = costs(code, *EXACT, "--target", "lavapipe-old")
            self.assertEqual(after < before, is_compacted)

    def test_the_table_can_be_elsewhere(self):
        files = tool(CHAIN, *EXACT, "--table-address", "0x1200000040", "--table", "table")[1]
        validate(files["out"])
        self.assertRegex(disassemble(files["out"]), "OpConstantComposite %v2uint %uint_64 %uint_18")
        self.assertGreater(len(files["table"]), 4 * 1500)
        for options in (["--table-address", "6"], ["--table-address", "-4"], ["--table", "table"]):
            self.assertIn("--table-address", tool(CHAIN, *EXACT, *options, status=2)[0])

    def test_output_is_valid(self):
        forms = [("vulkan1.0", []), ("vulkan1.3", []), ("vulkan1.2", ["-gVS"])]
        for index, (name, use) in enumerate(USES.items()):
            env, flags = forms[index % len(forms)]
            code = compile_glsl(FEATURES % use.replace("@", CALLS), "frag", env, flags)
            for options in ([*EXACT], ["--fp64", "fast", "--int64", "exact", "--no-optimize"]):
                with self.subTest(name, options=options):
                    text, files = tool(code, *options, "--compact", "always", "--khr-addresses",
                                       "--table-address", "4096", "--verify", "--trace", "stages")
                    validate(files["out"], env)
                    if options[1] == "exact" and name != "narrow numbers":
                        self.assertIn(": machines:", text)


if __name__ == "__main__":
    unittest.main()
