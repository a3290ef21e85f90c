"""Doubles in each kind of memory that a compute shader has, beside other types."""
import struct
import unittest

from comparison import HEADER, PRECISIONS, Comparison, doubles, ints, noise, replaced
from padded import SHADERS
from testbed import Device, Uniform, compile_glsl

EXACT = ["exact"]


def shader(text, env="vulkan1.1"):
    return compile_glsl(HEADER + text, env=env)


class Kinds(Comparison):
    def test_a_member_packed_behind_a_dvec3(self):
        self.compare(shader("""
            layout(binding = 0) uniform In { dvec3 v; float behind; uint last; } source;
            layout(push_constant) uniform Push { dvec3 v; double behind; } push;
            layout(binding = 1) buffer Out { dvec3 v; float behind; uint kept; dvec3 w; double d; };
            void main() { behind = source.behind; v = source.v; d = push.behind; w = push.v; }
            """), [Uniform(noise(32, 1)), noise(64, 2)], push=noise(32, 3))

    def test_each_invocation_picks_its_own_component(self):
        self.compare(shader("""
            layout(local_size_x = 6) in;
            layout(push_constant, row_major) uniform Push { dmat2x3 m; dvec3 v; } push;
            layout(binding = 0, row_major) buffer Out { dmat3x2 m; dvec3 v; };
            void main()
            {
                uint i = gl_LocalInvocationIndex;
                m[i / 2][i % 2] = push.m[i % 2][i / 2];
                if (i < 3)
                    v[i] = push.v[2 - i];
            }"""), [noise(96, 1)], push=noise(96, 2))

    def test_runtime_array_length_in_both_spellings(self):
        text = """
            struct Item { dvec3 v; float f; };
            layout(binding = 0) buffer Items { int count; Item items[]; };
            void main() { count = items.length(); items[count - 1].v = items[0].v; }"""
        for env in ("vulkan1.0", "vulkan1.1"):
            (result,) = self.compare(shader(text, env), [noise(32 + 5 * 32 + 8)], EXACT)
            self.assertEqual(result[:4], ints(5))

    def test_descriptor_arrays_with_non_uniform_indices(self):
        code = shader("""
            layout(local_size_x = 3) in;
            layout(binding = 0, row_major) uniform In { dvec3 v; dmat2 m; } sources[3];
            layout(binding = 1, row_major) buffer Out { dvec3 v; dmat2 m; } results[3];
            void main()
            {
                uint i = gl_LocalInvocationIndex, j = 2 - i;
                results[nonuniformEXT(i)].v = sources[nonuniformEXT(j)].v;
                results[nonuniformEXT(i)].m[1] = sources[nonuniformEXT(j)].m[0];
            }""", "vulkan1.2")
        buffers = [noise(64, seed) for seed in range(6)]
        self.compare(code, [Uniform(buffers[:3]), buffers[3:]])

    def test_arrays_sized_by_specialization(self):
        self.compare(shader("""
            layout(constant_id = 0) const int count = 1;
            layout(constant_id = 1) const double filler = 0;
            layout(binding = 0) buffer Data { double first; dvec2 values[count]; };
            shared dvec2 copies[count + 1];
            void main()
            {
                copies[count] = dvec2(filler);
                for (int i = 0; i < count; i++)
                    copies[i] = values[i];
                for (int i = 0; i < count; i++)
                    values[i] = copies[count - i];
            }"""), [noise(128)], spec={0: ints(5), 1: noise(8, 1)})

    def test_one_struct_in_every_storage_class(self):
        text = """
            struct Body { dvec3 position; float mass; dmat2 spin; int tags[2]; };
            layout(binding = 0, row_major) uniform In { Body constant; };
            layout(push_constant) uniform Push { Body pushed; };
            layout(binding = 1) buffer Out { Body results[3]; };
            shared Body grouped;
            Body global = Body(dvec3(0.1lf, -0.0lf, 1e-310lf), 2, dmat2(1e300lf), int[](3, 4));
            Body swap(inout Body a, Body b) { Body old = a; a = b; return old; }
            void main()
            {
                grouped = constant;
                results[0] = swap(global, grouped);
                results[1] = global;
                results[2] = pushed;
            }"""
        for env in ("vulkan1.1", "vulkan1.3"):
            self.compare(shader(text, env), [Uniform(noise(96, 1)), noise(288, 2)],
                         push=noise(96, 3))

    def test_a_ring_of_nodes_behind_device_addresses(self):
        code = shader("""
            layout(buffer_reference) buffer Node;
            layout(buffer_reference, row_major, buffer_reference_align = 32) buffer Node {
                Node next; float weight; dvec3 v; dmat2x3 m;
            };
            layout(buffer_reference, buffer_reference_align = 8) buffer Real { double value; };
            layout(push_constant) uniform Push { Node first; int64_t far; };
            layout(binding = 0) buffer Out { dvec3 seen[2]; double loose; };
            void visit(Node node, int i) { seen[i] = node.m[i]; node.m[1 - i] = node.v; }
            void main()
            {
                int i = 0;
                uint64_t at = uint64_t(first); // SwiftShader crashes on a phi of pointers
                do {
                    visit(Node(at), i++);
                    at = uint64_t(Node(at).next);
                } while (at != uint64_t(first));
                loose = (Real(uint64_t(first) - 8 * far + (far << 3)) + 5).value;
            }""", "vulkan1.2")

        def run(device):
            last = device.buffer(bytes(128))
            first = device.buffer(struct.pack("Q", last.address) + noise(120, 2))
            last.write(struct.pack("Q", first.address) + noise(120, 1))
            push = struct.pack("Qq", first.address, 1 << 33)
            return device.run(code, [bytes(96)], push=push) + [first.read()[8:], last.read()[8:]]

        self.compare_runs(run, [bytes(96)])

    def test_atomics_beside_doubles(self):
        (result,) = self.compare(shader("""
            layout(local_size_x = 8) in;
            struct Slot { double value; uint hits; };
            layout(binding = 0) coherent buffer Data { Slot slots[2]; };
            shared Slot grouped;
            void main()
            {
                if (gl_LocalInvocationIndex == 0)
                    grouped = Slot(slots[0].value, 0);
                barrier();
                atomicAdd(grouped.hits, 2);
                atomicAdd(slots[0].hits, 1);
                barrier();
                if (gl_LocalInvocationIndex == 0)
                    slots[1] = grouped;
            }"""), [noise(8) + bytes(24)])
        self.assertEqual(result, noise(8) + ints(8, 0) + noise(8) + ints(16, 0))

    def test_shared_memory_starts_as_zero(self):
        self.compare(shader("""
            #extension GL_EXT_null_initializer : require
            shared dvec3 blank[2] = {};
            layout(binding = 0) buffer Out { dvec3 result; };
            void main() { result = blank[1]; }""", "vulkan1.3"), [noise(32)], EXACT)

    def test_large_copies(self):
        """The oracle would unroll these, and take minutes."""
        code = shader("""
            struct Table { dvec4 rows[4096]; };
            layout(binding = 0) buffer In { Table source; dvec3 wide[600]; };
            layout(binding = 1, scalar) buffer Out { double lead; Table copy; dvec3 tight[600]; };
            void main() { copy = source; tight = wide; }""", "vulkan1.2")
        source, before = noise(4696 * 32, 1), noise(4696 * 32, 2)
        copied = source[:4096 * 32] + b"".join(source[32 * i:][:24] for i in range(4096, 4696))
        self.expect(code, [source, before], [source, replaced(before, 8, copied)])

    def test_a_large_copy_between_addresses_that_overlap(self):
        code = shader("""
            layout(buffer_reference, buffer_reference_align = 8) buffer Run { double values[99]; };
            layout(push_constant) uniform Push { Run from, to; };
            void main() { to.values = from.values; }""", "vulkan1.2")
        data = noise(800)

        def run(device):
            far = device.buffer(data)
            device.run(code, push=struct.pack("QQ", far.address, far.address + 8))
            return [far.read()]

        self.expect_runs(run, [data[:8] + data[:-8]], EXACT)

    def test_a_large_value_outlives_a_store_to_its_memory(self):
        for env in ("vulkan1.1", "vulkan1.2"):
            code = shader("""
                struct Item { dmat2 m; float f[2]; };
                layout(binding = 0, row_major) buffer A { Item a[4]; };
                layout(binding = 1, std140) buffer B { Item b[4]; };
                void main() { Item old[4] = a; a = b; b = old; }""", env)
            self.compare(code, [noise(256, 1), noise(256, 2)], ["exact", "f32"])

    def test_a_double_that_a_loop_leaves_alone_keeps_its_bits(self):
        values = noise(8) + doubles([3])
        (result, _) = self.compare(shader("""
            layout(local_size_x = 2) in;
            layout(binding = 0) buffer Data { double values[2]; };
            layout(binding = 1) buffer Counts { int counts[2]; };
            double twice(double x, bool really) { return really ? x + x : x; }
            void main()
            {
                uint i = gl_LocalInvocationIndex;
                dvec2 x = dvec2(values[i]);
                for (int k = 0; k < counts[i]; k++)
                    x.y = x.y * 2 + 1;
                values[i] = twice(x.y, counts[i] > 0);
            }"""), [values, ints(0, 3)])
        self.assertEqual(result, noise(8) + doubles([62]))


class Padding(Comparison):
    def test_padded_arrays(self):
        bindings = [noise(1024, 1), Uniform(ints(0, 1, 2, 3) + noise(112, 2))]
        for index, (name, text) in enumerate(SHADERS.items()):
            precisions = {"vulkan1.1": "exact", "vulkan1.2": PRECISIONS[1 + index % 2]}
            for env, precision in precisions.items():
                with self.subTest(name, env=env):
                    self.compare(compile_glsl(text, env=env), bindings, [precision])

    def test_a_member_in_an_array_s_last_padding_behind_an_address(self):
        code = shader("""
            struct Item { double d; float f; };
            layout(buffer_reference, buffer_reference_align = 16, scalar) buffer Far {
                int i0, i2; Item items[3]; float behind;
            };
            layout(push_constant) uniform Push { Far far; };
            void main() { far.items[far.i2] = far.items[far.i0]; far.behind = far.items[1].f; }""")
        before = ints(0, 2) + noise(56)

        def run(device):
            far = device.buffer(before)
            device.run(code, push=struct.pack("Q", far.address))
            return [far.read()]
        self.compare_runs(run, [before], EXACT)


class OptionalFeatures(Comparison):
    def test_bytes_without_their_arithmetic_in_an_array_s_last_padding(self):
        self.compare(compile_glsl("""#version 460
            #extension GL_EXT_scalar_block_layout : require
            #extension GL_EXT_shader_8bit_storage : require
            struct Item { double d; uint8_t small; };
            layout(binding = 0, scalar) buffer Data { int i1, i2; Item items[3]; uint8_t behind; };
            void main()
            {
                behind = uint8_t(uint(items[i2].small));
                items[i2].small = uint8_t(uint(items[i1].small));
            }""", env="vulkan1.2"), [ints(1, 2) + noise(48)], EXACT)

    """SwiftShader has none of these."""

    def test_small_members_beside_doubles(self):
        self.compare(shader("""
            struct Mixed { uint8_t a, b; float16_t half_; double d; i16vec3 shorts; };
            layout(binding = 0, scalar) buffer Data { Mixed items[3]; };
            void main()
            {
                items[0].b = items[1].a;
                items[0].d = items[1].d;
                items[0].shorts.y = items[1].shorts.z;
                items[2] = items[1];
            }""", "vulkan1.2"), [noise(80)])

    def test_workgroup_blocks_alias_by_offset(self):
        (result,) = self.compare(shader("""
            #extension GL_EXT_shared_memory_block : require
            layout(row_major) shared AsDoubles { float lead; dmat2 m; dvec3 v; } reals;
            shared AsWords { uvec2 words[12]; };
            layout(binding = 0) buffer Data { uvec2 given[12]; dmat2 m; dvec3 v; };
            void main()
            {
                for (int i = 0; i < 12; i++)
                    words[i] = given[i];
                barrier();
                m = reals.m;
                v = reals.v;
            }""", "vulkan1.2"), [noise(160)])
        self.assertEqual(result[104:112], result[32:40])

    def test_a_cooperative_matrix_in_an_array_of_wide_vectors(self):
        code = shader("""
            #extension GL_KHR_cooperative_matrix : require
            #extension GL_KHR_memory_scope_semantics : require
            layout(local_size_x = 8) in;
            layout(binding = 0) buffer In { dvec2 source[]; };
            layout(binding = 1) buffer Out { dvec4 target[]; };
            void main()
            {
                coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
                coopMatLoad(m, source, 1, 3, gl_CooperativeMatrixLayoutRowMajor);
                coopMatStore(m, target, 1, 2, gl_CooperativeMatrixLayoutRowMajor);
            }""", "vulkan1.3")
        source, expected = noise(400, 1), noise(544, 2)
        before = expected
        for row in range(8):
            expected = replaced(expected, 32 + 64 * row, source[16 + 48 * row:][:32])
        self.expect(code, [source, before], [source, expected])


class Robustness(unittest.TestCase):
    def test_accesses_outside_a_buffer_stay_inside(self):
        code = shader("""
            layout(binding = 0, row_major) buffer Data { int far; dmat2 items[]; };
            layout(binding = 1) buffer Out { dmat2 seen; };
            void main() { seen = items[far]; items[far][1] = dvec2(7); }""")
        data = ints(1 << 22, 0, 0, 0) + doubles([1, 2, 3, 4])
        with Device(robust=True) as device:
            after, seen = device.run(code, [data, noise(32)])
        allowed = {bytes(4), *(data[i:i + 4] for i in range(0, len(data), 4))}
        self.assertLessEqual({seen[i:i + 4] for i in range(0, 32, 4)}, allowed)
        self.assertEqual(after, data)  # both drivers discard the write


if __name__ == "__main__":
    unittest.main()
