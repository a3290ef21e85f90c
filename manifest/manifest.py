"""Write the layer's manifests from their template and the table of settings.

Usage: manifest.py TEMPLATE SETTINGS_DEF LIBRARY_PATH OUTPUT_FOLDER
"""

import json
import re
import sys
from pathlib import Path

FILE_NAME = "VkLayer_vkrefit.json"
ROW = re.compile(r"^SETTING\((\w+),\s*(\"\w+\"),\s*(\w+),(.*?\")\)$", re.MULTILINE | re.DOTALL)
TYPES = {"CHOICE": "ENUM", "BOOL": "BOOL", "NUMBER": "INT", "FILE": "SAVE_FILE",
         "FOLDER": "SAVE_FOLDER", "LIST": "STRING"}


def describe(key: str, variable: str, kind: str, strings: str) -> dict[str, object]:
    """Give one setting as vkconfig reads it."""
    default, choices, label, description = json.loads(f"[{strings}]")
    setting = {"key": key, "env": json.loads(variable), "label": label, "description": description,
               "type": TYPES[kind],
               "default": json.loads(default) if kind in ("BOOL", "NUMBER") else default}
    if kind == "CHOICE":
        setting["flags"] = [{"key": choice, "label": choice, "description": f"{key} = {choice}"}
                            for choice in choices.split("|")]
    if kind == "NUMBER":
        setting["range"] = {"min": 0}
    return setting


def write(manifest: object, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE_NAME).write_text(json.dumps(manifest, indent=4) + "\n", "utf-8")


def main() -> None:
    template, table, library_path, output = sys.argv[1:]
    manifest = json.loads(Path(template).read_text("utf-8"))
    layer = manifest["layer"]
    # The loader on Windows takes a path without a backslash for a bare file name.
    on_windows = library_path.endswith(".dll")
    layer["library_path"] = library_path.replace("/", "\\") if on_windows else library_path
    rows = ROW.findall(Path(table).read_text("utf-8"))
    layer["features"]["settings"] = [describe(*row) for row in rows]
    write(manifest, Path(output, "implicit_layer.d"))

    # Loaders before 1.3.246 heed VK_INSTANCE_LAYERS only for explicit layers.
    del layer["enable_environment"], layer["disable_environment"], layer["pre_instance_functions"]
    write(manifest, Path(output, "explicit_layer.d"))


if __name__ == "__main__":
    main()
