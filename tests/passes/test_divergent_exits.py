"""SwiftShader loses a value that a loop has read, for the lanes that left the loop early.

Each shader ends with `last`, what the lane read in its last round.
"""
import struct
import unittest

from testbed import Device, compile_glsl, disassemble, rewrite

ROUNDS, VALUES = [1, 2, 3, 4], [10, 20, 30, 40]
EXPECTED = [value + rounds - 1 for rounds, value in zip(ROUNDS, VALUES)]
READ = "a[i + 4u] + k"

LOOPS = {
    "do": "do { STEP } while (++k < a[i]);",
    "while": "while (true) { STEP if (++k >= a[i]) break; }",
    "for": "for (;; k++) { STEP if (k + 1u >= a[i]) break; }",
    "nested": "do { for (uint j = 0u; j <= a[0]; j++) { STEP } } while (++k < a[i]);",
}
# A declaration, the place that the loop writes, and a use that keeps the variable in memory.
IN_MEMORY = {
    "array": ("uint n[4]; n[i] = 7u;", "n[0]", "n[a[i] & 3u]"),
    "vector": ("uvec4 n[2]; n[i & 1u] = uvec4(7u);", "n[0].y", "n[a[i] & 1u].x"),
    "struct": ("struct { uint x, y[4]; } n; n.y[i] = 7u;", "n.y[0]", "n.y[a[i] & 3u]"),
}


def shader(body, declarations=""):
    return compile_glsl(f"""#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        layout(local_size_x = 4) in;
        layout(binding = 0) readonly buffer I {{ uint a[]; }};
        layout(binding = 1) buffer O {{ uint o[]; }};
        layout(constant_id = 0) const bool NEVER = false;
        uint i = gl_LocalInvocationID.x, k = 0u;
        {declarations}
        void main() {{ uint last; {body} o[i] = last; }}""")


def in_memory(loop, kind, condition="true"):
    declaration, place, use = IN_MEMORY[kind]
    step = loop.replace("STEP", f"{place} = {READ};")
    declared, _, first_store = declaration.rstrip(";").rpartition(";")
    return shader(f"""{declared}; if ({condition}) {first_store}; {step} last = {place};
        if ({condition}) o[i + 4u] = {use};""")


def results(device, code):
    _, data = device.run(code, [struct.pack("8I", *ROUNDS, *VALUES), bytes(32)])
    return list(struct.unpack("8I", data)[:4])


class DivergentExits(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.alone, cls.layer = Device(native=True), Device()

    @classmethod
    def tearDownClass(cls):
        cls.alone.close()
        cls.layer.close()

    def test_no_load_is_forwarded_out_of_a_loop(self):
        for name, loop in LOOPS.items():
            for kind in IN_MEMORY:
                with self.subTest(loop=name, kind=kind):
                    code = in_memory(loop, kind)
                    self.assertEqual(results(self.alone, code), EXPECTED)
                    self.assertEqual(results(self.alone, rewrite(code)), EXPECTED)
                    self.assertEqual(results(self.layer, code), EXPECTED)

    def test_pruning_does_not_hand_a_variable_to_the_drivers_optimizer(self):
        for kind in IN_MEMORY:
            code = in_memory(LOOPS["do"], kind, "NEVER")
            self.assertEqual(results(self.alone, code), EXPECTED)
            self.assertEqual(results(self.layer, code), EXPECTED)

    def test_a_large_struct_that_pruning_hands_over(self):
        code = shader("""Big b;
            do { items[i].v[63] = """ + READ + """; b = items[i]; } while (++k < a[i]);
            last = b.v[63];
            if (NEVER) o[i + 4u] = b.v[a[i]];""", """struct Big { uint v[64]; };
            shared Big items[4];""")
        self.assertEqual(results(self.alone, code), EXPECTED)
        self.assertEqual(results(self.layer, code), EXPECTED)

    def test_emulated_values(self):
        for declaration, place, value in [("double n", "n", "double"), ("dvec3 n", "n.y", "double"),
                                          ("int64_t n", "n", "int64_t")]:
            for loop in LOOPS.values():
                step = loop.replace("STEP", f"{place} = {value}({READ});")
                code = shader(f"{declaration}; {step} last = uint({place});")
                self.assertEqual(results(self.layer, code), EXPECTED, step)

    def test_the_drivers_own_faults_are_mended_too(self):
        do = LOOPS["do"]
        for body, declarations in [
            (do.replace("STEP", f"last = {READ};"), ""),
            (do.replace("STEP", "read(last);"), f"void read(out uint x) {{ x = {READ}; }}"),
            (do.replace("STEP", "last = atomicOr(o[i + 4u], 0u) + 10u * (i + 1u) + k;"), ""),
            ("last = find();", f"""uint find() {{
                while (true) {{ uint x = {READ}; if (++k >= a[i]) return x; }} }}"""),
            (do.replace("STEP", f"o[i + 4u] = {READ};") + "last = a[i + 4u] + k - 1u;", ""),
        ]:
            self.assertEqual(results(self.layer, shader(body, declarations)), EXPECTED, body)

    def test_a_loop_that_tests_first_and_other_targets_get_no_latch(self):
        def has_latch(body, target):
            return "OpCopyMemory" in disassemble(rewrite(shader(body), "--target", target))

        do = LOOPS["do"].replace("STEP", f"last = {READ};")
        self.assertTrue(has_latch(do, "swiftshader"))
        self.assertFalse(has_latch(do, "lavapipe"))
        tests_first = f"for (uint n = a[i]; k < n; k++) last = {READ};"
        self.assertFalse(has_latch(tests_first, "swiftshader"))


if __name__ == "__main__":
    unittest.main()
