"""Every form goes through the GPUs' compilers, and through MoltenVK's translator."""
import itertools
import sys
import unittest
from pathlib import Path

from shaders import (DOUBLE_OPERATIONS, EXTENSIONS, INTEGER_OPERATIONS, MEMORIES, adding_floats,
                     contending, operating)
from testbed import DRIVER, Device, rewrite

sys.path.insert(0, str(Path(__file__).parent.parent / "metal"))
from metal import Shader, compile_all, translate  # noqa: E402


def every_form():
    yield adding_floats("atomicAdd(wide, 1.0lf);")
    for is_shared in False, True:
        yield contending("int64_t", is_shared, adds_only=True)
    for (kind, operations), memory in itertools.product(
            [("uint64_t", INTEGER_OPERATIONS), ("double", DOUBLE_OPERATIONS)], MEMORIES):
        yield operating(kind, memory, operations)


class Gpu(unittest.TestCase):
    def test_auto_offers_only_what_needs_no_lock(self):
        device = Device(extensions=EXTENSIONS)
        self.assertEqual(device.has_extension("VK_KHR_shader_atomic_int64"), DRIVER == "adreno")
        if DRIVER == "adreno":
            device.create(operating("double", "buffer", DOUBLE_OPERATIONS))
            self.assertIn("OpAtomicCompareExchange %ulong", device.check_dumps())
        with self.assertRaisesRegex(AssertionError, "OpAtomicFAddEXT.*could hang"):
            device.create(contending("double", True))

    def test_on_compiles_every_form(self):
        with Device("atomics64=on", extensions=EXTENSIONS) as device:
            self.assertTrue(all(map(device.has_extension, EXTENSIONS.split())))
            for code in every_form():
                self.assertGreater(device.create(code).instructions, 0)


class Metal(unittest.TestCase):
    def test_every_form_translates_and_compiles(self):
        outputs = [rewrite(code, "--target", "moltenvk", "--fp64", "exact", "--atomics64", "on",
                           "--lock-address", "0x1000", "--float-atomic-add")
                   for code in every_form()]
        # A view has other members than the original's block, so there is none to compare with.
        shaders = [Shader(f"form{i}", code, code) for i, code in enumerate(outputs)]
        for shader in shaders:
            translate(shader)
        compile_all(shaders)
        self.assertEqual([shader.fault for shader in shaders], [None] * len(shaders))


if __name__ == "__main__":
    unittest.main()
