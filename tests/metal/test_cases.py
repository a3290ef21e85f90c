"""Each kind of memory and interface translates to Metal in each precision."""
import sys
import unittest
from pathlib import Path

from metal import Shader, compile_all, translate
from testbed import compile_glsl, rewrite

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("memory", "programs")]
from comparison import HEADER, PRECISIONS  # noqa: E402
from generator.spirv import compile_compute  # noqa: E402
from padded import SHADERS  # noqa: E402

COMPUTE = {
    "push constants": """
        layout(push_constant) uniform Push { dvec3 v[2]; double d[2]; dmat2x3 m; int i; };
        layout(binding = 0) buffer Out { dvec3 vs[2]; double ds[2]; dmat2x3 ms; };
        void main() { vs = v; ds = d; ms = m; vs[i] += v[i] * d[i]; }""",

    "device addresses": """
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; dvec3 v[2]; dmat3 m; dvec3 rest[]; };
        layout(push_constant) uniform Push { Node node; uint64_t address; int i; };
        void main()
        {
            Node other = Node(address);
            other.v = node.next.v;
            other.rest[i] = node.m * node.rest[i];
            other.next.m = node.m;
        }""",

    "a plain array in a struct that doubles make packed": """
        struct Odd { double d; uvec2 pairs[3]; float f; };
        layout(binding = 0, scalar) buffer Data { Odd odd; float behind; };
        void main()
        {
            uvec2 pairs[3] = odd.pairs;
            pairs[int(behind)].x = 1;
            odd.pairs = pairs;
        }""",

    "descriptor arrays": """
        layout(binding = 0) buffer Data { dvec3 v[2]; dmat3 m; } data[2];
        void main() { data[gl_WorkGroupID.x].v = data[1].v; data[0].m = data[1].m; }""",

    "shared memory": """
        layout(local_size_x = 4) in;
        struct Cell { dvec3 v[2]; dmat2x3 m; float f; };
        layout(binding = 0) buffer Data { Cell cells[4]; dvec3 sums[4]; };
        shared Cell grouped[4];
        shared dvec3 vectors[4];
        void main()
        {
            uint i = gl_LocalInvocationIndex;
            grouped = cells;
            vectors = sums;
            barrier();
            vectors[i] = grouped[3 - i].v[i & 1] + grouped[i].m[i & 1];
            barrier();
            sums = vectors;
            cells[i] = grouped[3 - i];
        }""",

    "arguments, results and constant tables": """
        layout(binding = 0) buffer Data { dvec3 v[2]; dmat3 m; int i; };
        const dvec3 table[2] = dvec3[](dvec3(1, 2, 3), dvec3(0.1lf));
        dvec3 kept[2];
        dvec3[2] turned(dvec3 pair[2], inout dmat3 by, out dvec3 first)
        {
            first = pair[0];
            by[i] = kept[i];
            return dvec3[](by * pair[1], pair[i]);
        }
        void main()
        {
            kept = table;
            dvec3 first;
            v = turned(i > 0 ? table : v, m, first);
            for (int n = 0; n < i; n++)
                first = n == 3 ? table[n & 1] : first * first;
            v[1] = first;
        }""",
}

STAGES = {
    "vert": """
        layout(location = 0) in dvec3 position;
        layout(location = 2) in dmat2x3 pair;
        layout(location = 0) flat out dvec3 moved[2];
        layout(location = 4) out Block { flat double d; flat dmat2 m; float f; } block;
        layout(binding = 0) uniform Camera { dmat4 view; dvec3 eye[2]; };
        void main()
        {
            moved = eye;
            moved[gl_VertexIndex & 1] = pair[0] - position;
            block.d = position.x, block.m = dmat2(view), block.f = 1;
            gl_Position = vec4(view * dvec4(position, 1));
        }""",
    "tesc": """
        layout(vertices = 3) out;
        layout(location = 0) in dvec3 given[];
        layout(location = 0) out dvec3 passed[];
        layout(location = 2) patch out dmat2 whole;
        void main()
        {
            passed[gl_InvocationID] = given[gl_InvocationID];
            whole[gl_InvocationID & 1] = given[0].xz;
            gl_TessLevelOuter[0] = float(given[1].y);
        }""",
    "tese": """
        layout(triangles) in;
        layout(location = 0) in dvec3 passed[];
        layout(location = 2) patch in dmat2 whole;
        layout(location = 0) out dvec3 mixed;
        void main() { mixed = passed[0] * gl_TessCoord.x + passed[2] * whole[1].y; }""",
    "frag": """
        layout(location = 0) flat in dvec3 moved[2];
        layout(location = 4) in Block { flat double d; flat dmat2 m; float f; } block;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(moved[int(block.f)] * block.d, block.m[1].x); }""",
}

FLOAT_STRIDES = """
    struct Lone { float f; };
    layout(binding = 0, std430) buffer Dense { Lone dense[3]; };
    layout(binding = 1, std140) buffer Spread { Lone spread[3]; };
    void main() { dense[1].f = spread[2].f; }"""


class Cases(unittest.TestCase):
    def expect_translation(self, shaders):
        for shader in shaders:
            translate(shader)
        compile_all(shaders)
        for shader in shaders:
            with self.subTest(shader.name):
                self.assertIsNone(shader.fault)

    def expect_lowered(self, originals):
        self.expect_translation([
            Shader(f"{name}, {precision}", rewrite(code, "--fp64", precision, "--int64", "exact"),
                   code)
            for name, code in originals.items() for precision in PRECISIONS])

    def test_compute_shaders(self):
        texts = SHADERS | {name: HEADER + text for name, text in COMPUTE.items()}
        self.expect_lowered({f"{name}, {env}": compile_compute(text, env)
                             for name, text in texts.items() for env in ("vulkan1.0", "vulkan1.2")})

    def test_stage_interfaces(self):
        self.expect_lowered({stage: compile_glsl(HEADER + text, stage)
                             for stage, text in STAGES.items()})

    def test_deduplication_keeps_structs_of_different_strides_apart(self):
        code = compile_compute(HEADER + FLOAT_STRIDES, "vulkan1.1")
        self.expect_translation([Shader(str(options), rewrite(code, *options), code)
                                 for options in ([], ["--strip"])])

    def test_the_check_notices_a_moved_member(self):
        original, moved = (compile_compute(HEADER + f"""
            layout(binding = 0) buffer Data {{ float a; layout(offset = {offset}) float b; }};
            void main() {{ a = b; }}""", "vulkan1.1") for offset in (8, 12))
        shader = Shader("moved", moved, original)
        translate(shader)
        self.assertIn("has moved", shader.fault)

        shader = Shader("unpadded", original, original)
        translate(shader)
        shader.source = shader.source.replace("char _m1_pad[4];", "")
        compile_all([shader])
        self.assertIn("wrong layout", shader.fault)


if __name__ == "__main__":
    unittest.main()
