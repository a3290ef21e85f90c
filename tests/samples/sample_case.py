"""What the samples' tests share."""
import tempfile
import unittest
from pathlib import Path

from testbed import call, checked_dumps, layer_env


class SampleCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())

    def through_layer(self, *command, stages, foreign=False, env=None):
        """Runs with validation below the layer. Returns what the driver got, disassembled."""
        dumps = Path(tempfile.mkdtemp())
        ours = layer_env(foreign, validate=True, log="info", dump_dir=dumps)
        output = call(*command, env={**ours, "VK_LOADER_DEBUG": "layer", **(env or {})})
        self.assertRegex(output, r'Insert(ed)? device layer "?VK_LAYER_KHRONOS_validation')
        self.assertNotRegex(output, "Validation (Error|Warning|Performance)|VUID")
        self.assertEqual(output.count("vkrefit: info: rewrote"), stages, output)
        modules = checked_dumps(dumps)
        self.assertEqual(len(modules), stages)
        for text in modules:
            self.assertNotRegex(text, "Float64|OpTypeFloat 64|SpecId|OpSpecConstant")
        return "".join(modules)
