"""Each way of turning the layer on and off, on a driver without doubles."""
import json
import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

from testbed import BUILD_DIR, call

LAYER = "VK_LAYER_VKREFIT_shader_rewrite"
CMAKE = sys.argv.pop(1)
WAYS = [
    ({"VKREFIT_ENABLE": "1"}, []),
    ({"VK_INSTANCE_LAYERS": LAYER}, []),
    ({"VK_INSTANCE_LAYERS": f"VK_LAYER_KHRONOS_validation:{LAYER}"}, []),
    ({"VK_LOADER_LAYERS_ENABLE": "*VKREFIT*"}, []),
    ({}, [LAYER]),
    ({"VKREFIT_ENABLE": "1", "VK_INSTANCE_LAYERS": LAYER}, [LAYER]),
]


def times_active(env, layers=()):
    output = call("has-doubles", *layers, env={**env, "VKREFIT_LOG": "info"})
    times = output.count("vkrefit: info: version")
    assert ("doubles: yes" in output) == bool(times), output
    return times


class Activation(unittest.TestCase):
    def test_being_installed_changes_nothing(self):
        self.assertEqual(times_active({}), 0)
        self.assertNotIn("libVkLayer_vkrefit", call("has-doubles", env={"LD_DEBUG": "files"}))

    def test_each_way_loads_it_once_and_disable_wins(self):
        for env, layers in WAYS:
            with self.subTest(env=env, layers=layers):
                self.assertEqual(times_active(env, layers), 1)
                self.assertEqual(times_active({**env, "VKREFIT_DISABLE": "1"}, layers), 0)

    def test_a_moved_installation_needs_only_the_layer_list(self):
        with tempfile.TemporaryDirectory() as home:
            call(CMAKE, "--install", BUILD_DIR / "layer", "--prefix", Path(home, "elsewhere"))
            Path(home, "elsewhere").rename(Path(home, ".local"))
            env = {"HOME": home, "XDG_DATA_HOME": "", "XDG_DATA_DIRS": "/nonexistent"}
            self.assertEqual(times_active(env), 0)
            self.assertEqual(times_active({**env, "VK_INSTANCE_LAYERS": LAYER}), 1)

    def test_the_manifest_lists_what_the_parser_takes(self):
        manifest = BUILD_DIR / "share/vulkan/implicit_layer.d/VkLayer_vkrefit.json"
        settings = json.loads(manifest.read_text())["layer"]["features"]["settings"]
        file = Path(os.environ["TMPDIR"], "settings.txt")
        file.write_text("vkrefit.unknown = 1\n" + "".join(
            f"vkrefit.{setting['key']} = {value}\n" for setting in settings
            for value in [flag["key"] for flag in setting.get("flags", [])] + [setting["default"]]))
        output = call("has-doubles", LAYER, env={"VK_LAYER_SETTINGS_PATH": str(file)})
        warnings = re.findall(r"vkrefit: warning: .*?(?:the settings are (.*))?$", output, re.M)
        self.assertEqual(warnings, [", ".join(setting["key"] for setting in settings)])


unittest.main()
