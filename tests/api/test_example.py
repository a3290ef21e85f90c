"""The example of docs/api.md does what the tool does."""
import os
import tempfile
import unittest
from pathlib import Path

from testbed import call, rewrite, validate

SHADER = Path(os.environ["TEST_BINARY_DIR"], "particles.comp.spv")


class Example(unittest.TestCase):
    def test_output(self):
        result = Path(tempfile.mkdtemp(), "out.spv")
        text = call("api-example", SHADER, result)
        self.assertIn("set 0, binding 0: used\nset 0, binding 1: unused\n", text)
        validate(result.read_bytes())
        self.assertEqual(result.read_bytes(),
                         rewrite(SHADER.read_bytes(), "--spec", "1=false", "--fp64", "exact"))

    def test_bad_input(self):
        self.assertIn("SPIR-V", call("api-example", __file__, os.devnull, status=1))


if __name__ == "__main__":
    unittest.main()
