"""An f64 shader through wgpu, on a device without doubles."""
import tempfile
import unittest
from pathlib import Path

from testbed import call, checked_dumps, layer_env


class Wgpu(unittest.TestCase):
    def test_refused_without_the_layer(self):
        self.assertIn("SHADER_F64", call("wgpu-doubles", status=255))

    def test_exact_with_the_layer(self):
        dumps = Path(tempfile.mkdtemp())
        print(call("wgpu-doubles", env=layer_env(dump_dir=dumps)), end="")
        modules = checked_dumps(dumps)
        self.assertTrue(modules)
        self.assertNotIn("Float64", "".join(modules))


if __name__ == "__main__":
    unittest.main()
