"""What the tool's tests share."""
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SHADERS = Path(os.environ["TEST_BINARY_DIR"])
CONSTANTS, MATERIAL, LAYOUTS = (SHADERS / f"{name}.spv" for name in
                                ("constants.comp", "material.frag", "layouts.comp"))

HEADER = 'OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"\n'
MAIN = """%void = OpTypeVoid\n%signature = OpTypeFunction %void
          %main = OpFunction %void None %signature\n%start = OpLabel\nOpReturn\nOpFunctionEnd\n"""


def with_unknown_instruction(code):
    """The module, with an opcode that no grammar has at its end."""
    return code + struct.pack("I", 1 << 16 | 0xFFF0)


class ToolCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.out = self.folder / "out.spv"

    def file(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def tool(self, *arguments, status=0, stdin=b"", env=None, **options):
        """Returns standard output as bytes and standard error as text, which must be UTF-8."""
        environment = {key: value for key, value in {**os.environ, **(env or {})}.items()
                       if value is not None}
        done = subprocess.run(["vkrefit", *arguments], input=stdin, capture_output=True,
                              env=environment, timeout=60, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout, done.stderr.decode()

    def refused(self, *arguments, status=1, **options):
        """Returns the message of a rewrite that must write nothing."""
        _, message = self.tool("rewrite", *arguments, "-o", self.out, status=status, **options)
        self.assertFalse(self.out.exists())
        return message

    def reflect(self, source, *arguments, **options):
        path = self.file("in.spv", source) if isinstance(source, bytes) else source
        text, _ = self.tool("reflect", "--json", *arguments, path, **options)
        return json.loads(text.decode(), parse_constant=self.fail)
