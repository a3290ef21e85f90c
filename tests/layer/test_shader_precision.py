"""`shader_precision`, and the hash by which it names a shader."""
import json
import re
import struct
import tempfile
import unittest
from pathlib import Path

from testbed import Device, call, compile_glsl

SOURCE = """#version 450
layout(constant_id = 0) const double FACTOR = 1;
layout(binding = 0) buffer Data { double x; };
void main() { x = x * x * FACTOR%s; }
"""
SQUARE, NEGATED = compile_glsl(SOURCE % ""), compile_glsl(SOURCE % " * -1")
TINY = 1.05e-34  # whose square no float holds


def run(device, code, factor=1.0):
    [data] = device.run(code, [struct.pack("d", TINY)], spec={0: struct.pack("d", factor)})
    return struct.unpack("d", data)[0]


def hash_of(code):
    path = Path(tempfile.mkdtemp(), "shader.spv")
    path.write_bytes(code)
    found = json.loads(call("vkrefit", "reflect", "--json", path))["hash"]
    assert f"Shader hash {found}\n" in call("vkrefit", "reflect", "--spec=0=2",
                                            "--ignore-unknown-specs", path)
    return found


class ShaderPrecision(unittest.TestCase):
    def test_only_the_named_shader_changes_in_all_its_specializations(self):
        named, dumps = hash_of(SQUARE), Path(tempfile.mkdtemp())
        with Device(f"precision=f32 shader_precision={named}=exact log=info dump_dir={dumps}",
                    validation="off") as device:
            self.assertEqual([run(device, SQUARE), run(device, SQUARE, 2), run(device, NEGATED)],
                             [TINY * TINY, TINY * TINY * 2, 0])
        lines = re.findall(r"rewrote (\w+) .*, fp64 (\w+).* \[shader (\w+)\]", device.log())
        self.assertEqual([line[1:] for line in lines],
                         [("exact", named), ("exact", named), ("f32", hash_of(NEGATED))])
        self.assertRegex(device.log(), r"fp64 exact; \d+ after inlining: \d+ in main")
        for rewrite, precision, shader in lines:
            self.assertRegex((dumps / f"{rewrite}.sh").read_text(),
                             f"# shader {shader}\n(?s:.*) --fp64 {precision} ")

    def test_the_id_of_a_rewrite_in_its_place_gets_a_warning(self):
        with Device("log=info", validation="off") as device:
            run(device, SQUARE)
        rewrite = re.search(r"rewrote (\w+)", device.log())[1]
        with Device(f"shader_precision={rewrite}=f32", validation="off") as device:
            self.assertEqual(run(device, SQUARE), TINY * TINY)
        self.assertRegex(device.log(), f"warning: .*no effect on {rewrite}.*{hash_of(SQUARE)}")

    def test_the_hash_never_changes(self):
        """Users keep it in their settings."""
        words = [0x07230203, 0x10000, 0, 5, 0, 0x20011, 1, 0x3000e, 0, 1, 0x4000f, 5, 1, ord("m"),
                 0x60010, 1, 17, 1, 1, 1, 0x20013, 2, 0x30021, 3, 2, 0x50036, 2, 1, 0, 3,
                 0x200f8, 4, 0x100fd, 0x10038]
        self.assertEqual(hash_of(struct.pack(f"<{len(words)}I", *words)), "20c72b4fd300d84e")


if __name__ == "__main__":
    unittest.main()
