"""Compiles the functions for a GPU and counts their instructions. With no driver, translates them
to Metal, and runs that on the host."""
import argparse
import sys
from pathlib import Path

import testbed
from shaders import FUNCTIONS, compile_math, doubles, on_host, values_of

sys.path.insert(0, str(Path(__file__).parent.parent / "metal"))
from metal import Shader, compile_all, run_all, translate  # noqa: E402

MOST_FOR_EXP_ON_APPLE = 500


def chain():
    """Constant 0 chooses the function, and constant 1 applies it once more."""
    steps = "".join(f"if (CHOSEN == {number}) x = {call};" for number, call in FUNCTIONS.values())
    return compile_math(f"""
        layout(local_size_x = 64) in;
        layout(constant_id = 0) const uint CHOSEN = 0;
        layout(constant_id = 1) const bool TWICE = false;
        layout(binding = 0) buffer B {{ dvec2 v[]; }};
        void main() {{
            double x = v[gl_GlobalInvocationID.x].x, y = v[gl_GlobalInvocationID.x].y;
            {steps}
            if (TWICE) {{ y = -x; {steps} }}
            v[gl_GlobalInvocationID.x].x = x;
        }}""")


def count_instructions(names):
    code = chain()
    for settings in ["fp64=auto"] if testbed.DRIVER == "radeon" else ["precision=exact",
                                                                      "precision=fast"]:
        with testbed.Device(settings) as device:
            for name in names:
                chosen = FUNCTIONS[name][0].to_bytes(4, "little")
                once, twice = (device.create(code, spec={0: chosen, 1: bytes([more, 0, 0, 0])})
                               for more in (0, 1))
                count = twice.instructions - once.instructions
                print(f"{name:8}{settings:16}{count:5} instructions, {once.registers} registers")
                assert count > 0 and not twice.spills
                assert (name, testbed.DRIVER) != ("exp", "apple") or count <= MOST_FOR_EXP_ON_APPLE


def check_metal(names):
    x, y = 0.625, 2.5
    lines = "".join(f"x = v[{int(name == 'acosh')}]; v[{i + 2}] = {FUNCTIONS[name][1]};"
                    for i, name in enumerate(names))
    code = compile_math("layout(binding = 0) buffer B { double v[22]; };"
                        f"void main() {{ double x, y = v[1]; {lines} }}")
    bits = {"exact": 51, "fast": 40}
    shaders = [Shader(precision, testbed.rewrite(code, "--fp64", precision, "--target", "moltenvk"),
                      code) for precision in (*bits, "f32")]
    for shader in shaders:
        translate(shader, "--msl-decoration-binding")
    compile_all(shaders[2:])
    for shader, (data,) in run_all(shaders[:2], [doubles([x, y] + [0] * 20)]):
        for name, got in zip(names, values_of(data)[2:]):
            wanted = on_host(name, y if name == "acosh" else x, y)
            assert abs(got / wanted - 1) < 2.0 ** -bits[shader.name], (shader.name, name, got)
    for shader in shaders:
        assert not shader.fault, f"{shader.name}: {shader.fault}"
    print(f"{len(names)} functions compile as Metal in each precision, and run in two")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FUNCTIONS))
    names = parser.parse_args().names
    (check_metal if testbed.DRIVER == "none" else count_instructions)(names)


if __name__ == "__main__":
    main()
