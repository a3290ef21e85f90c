"""Shaders whose arrays have padding that Metal cannot express as it is; see core/lower/strides.h.

Binding 0 is the data. Binding 1 is a uniform block that starts with the ints 0, 1, 2 and 3.
"""
from comparison import HEADER

INDICES = "layout(binding = 1) uniform Indices { int i0, i1, i2, i3; };"
ITEM = "struct Item { double d; float f; };"

SHADERS = {name: HEADER + text for name, text in {
    "vectors of three": f"""{INDICES}
        layout(binding = 0) buffer Data {{ dvec3 few[2][2]; dvec3 many[]; }};
        void main() {{ many[i2] = few[i1][i0]; few[i0] = few[1]; many[0][i2] = many[1].x; }}""",

    "matrices of three rows": f"""{INDICES}
        layout(binding = 0) buffer Data {{ dmat2x3 a, b[2]; layout(row_major) dmat3x2 c, d[2]; }};
        void main() {{ b[i1] = a; a[i1] = b[0][i0]; d[i0][i2] = c[1]; c = transpose(b[0]); }}""",

    "whole arrays": f"""{INDICES}
        layout(binding = 0, std140) buffer Data {{ double a[3], b[3]; dvec2 c[20], d[20]; }};
        shared dvec2 grouped[20];
        void main()
        {{
            double old[3] = a;
            a = b;
            b = old;
            grouped = c;
            c = d;
            d = i1 == 1 ? grouped : c;
        }}""",

    "plain arrays beside a double": f"""{INDICES}
        struct Mixed {{ double d; float few[3]; vec2 many[20]; }};
        layout(binding = 0, std140) buffer Data {{ Mixed a, b; }};
        void main() {{ a = b; b.d = i1; }}""",

    "one struct at two strides": """
        struct Lone { double d; };
        layout(binding = 0, std430) buffer Data { Lone dense[3]; Lone one; float behind; };
        layout(binding = 1, std140) uniform In { int i0, i1; Lone spread[3]; };
        void main() { dense[i1] = spread[2]; one = dense[0]; behind = 1; }""",

    "a struct as an element and as a member": f"""{INDICES} {ITEM}
        layout(binding = 0, scalar) buffer Data {{ Item one; float behind; Item items[]; }};
        void main() {{ items[i1] = one; one = items[0]; behind = items[i2].f; }}""",

    "a member in an array's last padding": f"""{INDICES} {ITEM}
        layout(binding = 0, scalar) buffer Data {{
            Item items[3]; vec3 behind; Item lone[1]; float last; Item copies[4];
        }};
        void main()
        {{
            copies[0] = items[i2];
            copies[1] = items[i1];
            items[i2].f = behind.x;
            items[i0] = lone[i0];
            lone[0].d = items[2].d;
            last = items[i1].f;
        }}""",

    "the same, nested and copied whole": f"""{INDICES}
        struct Item {{ dvec2 d; uint n[3]; }};
        struct Group {{ float lead; Item items[3][2]; }};
        layout(binding = 0, scalar) buffer Data {{ Group a[2]; float behind; Group b; uint last; }};
        void main()
        {{
            Group old = a[i1];
            a[i1] = b;
            a[i0].items[i2][i1].n[i2] = old.items[i2][i1].n[i1];
            b = old;
            b.items[i2][i1].d[i1] = a[i0].items[i1][i1].d.x;
            b.items[i0] = a[i1].items[i2];
        }}""",

    "the same, with atomics": f"""{INDICES}
        struct Item {{ double d; uint n; }};
        layout(binding = 0, scalar) buffer Data {{ Item items[3]; uint old; }};
        void main() {{ old = atomicAdd(items[i2].n, 5) ^ atomicCompSwap(items[i1].n, 1, 2); }}""",
}.items()}
