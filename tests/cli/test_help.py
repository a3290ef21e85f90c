"""--help, --version, and that the manuals name every option."""
import os
import re
import unittest
from pathlib import Path

from testbed import BUILD_DIR
from tool_case import ToolCase

ROOT = Path(os.environ["TEST_SOURCE_DIR"]).parents[1]
COMMANDS = "rewrite", "reflect", "run", "devices"


class Help(ToolCase):
    def test_version(self):
        version = re.search(r"vkrefit VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
        self.assertEqual(self.tool("--version"), (f"vkrefit {version}\n".encode(), ""))

    def test_commands(self):
        overview = self.tool("--help")[0].decode()
        self.assertEqual(self.tool(status=2), (b"", overview))
        self.assertIn("rewrite", self.tool("rewirte", status=2)[1])
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            text = self.tool(command, "--help")[0]
            self.assertRegex(text.decode(), f"^Usage: vkrefit {command}(?s:.*)Example")
            self.assertEqual(self.tool("help", command)[0], text)
            self.assertIn(f"vkrefit {command} --help", self.tool(command, "--bogus", status=2)[1])

    def test_manuals_name_every_option(self):
        manual = (BUILD_DIR / "cli/vkrefit.1").read_text().replace("\\-", "-")
        page = (ROOT / "docs/tool.md").read_text()
        for command in COMMANDS:
            text = self.tool(command, "--help")[0].decode()
            for option in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", text, re.MULTILINE):
                self.assertIn(option, manual)
                self.assertTrue(command == "run" or option in page, option)


if __name__ == "__main__":
    unittest.main()
