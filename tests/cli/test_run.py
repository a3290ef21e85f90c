"""`vkrefit run` from the build tree, on a device without doubles."""
import os
import shutil
import unittest

from testbed import BUILD_DIR, call
from tool_case import ToolCase

# The test bed lets the loader find the layer; a user's environment does not.
UNINSTALLED = {"XDG_DATA_DIRS": "/nonexistent"}
MANDELBROT = "mandelbrot", "--width=8", "--height=8", "--iterations=4"


class Run(ToolCase):
    def run_tool(self, *arguments, env=None, status=0):
        output, message = self.tool("run", *arguments, env={**UNINSTALLED, **(env or {})},
                                    status=status, cwd=self.folder)
        return output.decode() + message

    def test_settings_reach_the_layer_and_its_dump_repeats(self):
        elsewhere = self.file("away/x", b"").parent
        self.run_tool("--precision", "F32", "--log=info", "--log-file", "log.txt", "--strip", "on",
                      "--dump_dir", "dumps", "--", "env", "--chdir", elsewhere, *MANDELBROT)
        self.assertRegex((self.folder / "log.txt").read_text(), "rewrote .* fp64 f32")
        (script,) = self.folder.glob("dumps/*.sh")
        self.assertIn("--strip", script.read_text())
        call("env", "--chdir", script.parent, "sh", script)
        self.assertEqual(script.with_suffix(".again.spv").read_bytes(),
                         script.with_suffix(".out.spv").read_bytes())

    def test_in_spite_of_the_loaders_variables(self):
        for env in ({"VK_LOADER_LAYERS_DISABLE": "~implicit~"}, {"VKREFIT_DISABLE": "0"},
                    {"VK_IMPLICIT_LAYER_PATH": "/nonexistent", "VK_LAYER_PATH": "/nonexistent"}):
            with self.subTest(env):
                self.assertIn("rewrote", self.run_tool("--log=info", "--precision=f32", *MANDELBROT,
                                                       env=env))

    def test_disable_wins_with_a_warning(self):
        text = self.run_tool(*MANDELBROT, env={"VKREFIT_DISABLE": "1"}, status=1)
        self.assertRegex(text, "VKREFIT_DISABLE(?s:.*)FEATURE_NOT_PRESENT")

    def test_the_application_keeps_arguments_status_and_data_folders(self):
        script = 'printf "%s|" "$@" "$XDG_DATA_DIRS"; exit 7'
        self.assertEqual(
            self.run_tool("sh", "-c", script, "sh", "--log", "a b", "", env={"XDG_DATA_DIRS": None},
                          status=7),
            f"--log|a b||{BUILD_DIR.resolve()}/share:/usr/local/share:/usr/share|")

    def test_refusals(self):
        message = self.run_tool("--precision", "double", "--", "true", status=2)
        self.assertIn("exact|fast|f32", message)
        self.assertNotIn("default", message)
        self.assertIn("whole number", self.run_tool("--cache-mb=lots", "true", status=2))
        self.assertIn("no application", self.run_tool("--", status=2))
        self.file("game", b"")
        self.assertIn("./", self.run_tool("game", status=127))
        self.assertIn("Permission", self.run_tool("./game", status=126))

    def test_through_a_link_but_not_as_a_lone_copy(self):
        os.symlink(BUILD_DIR / "bin/vkrefit", self.folder / "link")
        call(self.folder / "link", "run", "true")
        lone = shutil.copy(BUILD_DIR / "bin/vkrefit", self.file("bin/x", b"").parent)
        self.assertIn("cannot find the layer", call(lone, "run", "true", status=1))


if __name__ == "__main__":
    unittest.main()
