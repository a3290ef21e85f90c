"""Paths that no Windows code page holds reach the file system whole, from the tool and the layer.
cross.py runs this with another platform's programs on PATH, and its layer in TEST_LAYER."""
import os
import tempfile
import unittest
from pathlib import Path

from testbed import call, compile_glsl

NAME = "žluť 水 Ω 😀"
LAYER = os.environ["TEST_LAYER"]
CODE = compile_glsl("""#version 450
    layout(binding = 0) buffer Data { double x; };
    void main() { x *= x; }""")


class Paths(unittest.TestCase):
    def setUp(self):
        os.chdir(tempfile.mkdtemp())
        Path(NAME).mkdir()
        for path in "in.spv", f"{NAME}/{NAME}.spv":
            Path(path).write_bytes(CODE)

    def check_layer(self, log, dumps, precision):
        self.assertRegex(Path(log).read_text(), f"rewrote .* fp64 {precision}")
        self.assertEqual(sorted(path.name.split(".", 1)[1] for path in Path(dumps).iterdir()),
                         ["in.spv", "out.spv", "sh"])

    def test_arguments_folders_and_lists(self):
        Path(f"{NAME}.txt").write_text(f"{NAME}/{NAME}.spv\r\n")
        for number, source in enumerate([f"{NAME}/{NAME}.spv", NAME, f"@{NAME}.txt"]):
            call("vkrefit", "rewrite", "--out-dir", f"{number}/{NAME}", source)
            self.assertEqual(os.listdir(f"{number}/{NAME}"), [f"{NAME}.spv"])
        call("vkrefit", "reflect", "-o", f"{NAME}.out", NAME)
        self.assertIn(f"==> {NAME}/{NAME}.spv <==", Path(f"{NAME}.out").read_text())
        self.assertIn(f"{NAME}.lost: No such", call("vkrefit", "reflect", f"{NAME}.lost", status=1))

    def test_variables(self):
        long = "/".join([NAME * 4] * 8)  # past Windows' 260 characters
        call("layer_host", LAYER, "in.spv", env={
            "VKREFIT_LOG": "info", "VKREFIT_LOG_FILE": f"{NAME}/{NAME}.log",
            "VKREFIT_DUMP_DIR": long})
        self.check_layer(f"{NAME}/{NAME}.log", long, "exact")

    def test_the_settings_file(self):
        Path(NAME, "vk_layer_settings.txt").write_text(
            f"\ufeffvkrefit.log = info\r\nvkrefit.log_file = {NAME}.log\r\n"
            f"vkrefit.dump_dir = {NAME}/{NAME}\r\nvkrefit.precision = fast\r\n")
        # Wine passes on a variable of Vulkan's only under its own prefix.
        call("layer_host", LAYER, "in.spv",
             env={"VK_LAYER_SETTINGS_PATH": NAME, "WINEVK_LAYER_SETTINGS_PATH": NAME})
        self.check_layer(f"{NAME}.log", f"{NAME}/{NAME}", "fast")
        self.assertIn(f"settings file: {NAME}/", Path(f"{NAME}.log").read_text())

    @unittest.skipUnless(LAYER.endswith(".dll"), "only Wine starts one such program from another")
    def test_run_passes_them_on(self):
        host = Path(NAME, f"{NAME}.exe")
        host.write_bytes(Path(LAYER).with_name("layer_host.exe").read_bytes())
        call("vkrefit", "run", "--log=info", f"--log-file={NAME}.log", f"--dump-dir={NAME}/dumps",
             "--", f"{NAME}\\{NAME}.exe", LAYER, "in.spv")
        self.check_layer(f"{NAME}.log", f"{NAME}/dumps", "exact")
        self.assertIn(f'(executable "{NAME}.exe")', Path(f"{NAME}.log").read_text())


if __name__ == "__main__":
    unittest.main()
