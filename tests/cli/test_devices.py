"""`vkrefit devices`."""
import re
import unittest

from testbed import BUILD_DIR, DRIVER, call
from tool_case import MATERIAL, ToolCase

IS_NATIVE = DRIVER.startswith("lavapipe")
ON_DEVICE = "native" if IS_NATIVE else "missing"


class Devices(ToolCase):
    def devices(self, status=0, **env):
        output, message = self.tool("devices", env=env, status=status)
        return re.sub("  +", "|", output.decode()) + message

    def test_native_and_emulated(self):
        text = self.devices(VKREFIT_ENABLE="1")
        self.assertIn("loader finds the layer", text)
        self.assertRegex(text, r"(SwiftShader|llvmpipe).*, Vulkan 1\.\d, target "
                         + DRIVER.removesuffix("-system"))
        for feature in "shaderFloat64", "shaderInt64":
            self.assertIn(f"|{feature}|{ON_DEVICE}|{'native' if IS_NATIVE else 'emulated'}", text)

    def test_follows_the_settings(self):
        text = self.devices(VKREFIT_FP64="force", VKREFIT_PRECISION="fast", VKREFIT_INT64="off")
        self.assertIn(f"|shaderFloat64|{ON_DEVICE}|emulated (fast)\n", text)
        self.assertIn(f"|shaderInt64|{ON_DEVICE}|{ON_DEVICE}", text)

    def test_the_advice_works(self):
        text = self.devices(XDG_DATA_DIRS="/nonexistent", VKREFIT_DISABLE="1")
        self.assertRegex(text, "does not find the layer(?s:.*)VKREFIT_DISABLE is set")
        self.assertNotIn("unknown", text)
        advice = re.search(r"^\|(XDG_DATA_DIRS=.*)", text, re.MULTILINE)[1]
        self.assertIn("loader finds the layer", call("sh", "-c", f"{advice} vkrefit devices",
                                                     env={"XDG_DATA_DIRS": "/nonexistent"}))

    def test_a_manifest_without_its_library(self):
        name = "vulkan/implicit_layer.d/VkLayer_vkrefit.json"
        self.file(f"share/{name}", (BUILD_DIR / "share" / name).read_bytes())
        text = self.devices(XDG_DATA_DIRS=str(self.folder / "share"), status=1)
        self.assertRegex(text, rf"\|{ON_DEVICE}\|unknown(?s:.*)layer does not load")

    def test_without_a_driver(self):
        self.assertIn("no Vulkan device", self.devices(VK_DRIVER_FILES="/nonexistent", status=1))

    def test_without_a_loader_the_other_commands_work(self):
        self.file("libvulkan.so.1", b"")
        self.assertIn("no Vulkan loader", self.devices(LD_LIBRARY_PATH=str(self.folder), status=1))
        self.tool("rewrite", MATERIAL, "-o", self.out, env={"LD_LIBRARY_PATH": str(self.folder)})


if __name__ == "__main__":
    unittest.main()
