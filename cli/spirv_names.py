"""Generates the lists of names.h that come from SPIRV-Headers' grammar."""

import argparse
import json
from pathlib import Path

LISTS = {
    "BuiltIn": "built_in_names",
    "StorageClass": "storage_class_names",
    "ImageFormat": "image_format_names",
    "Dim": "dim_names",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    lines = ['#include "names.h"']
    for kind in json.loads(arguments.grammar.read_bytes())["operand_kinds"]:
        if kind["kind"] not in LISTS:
            continue
        # Older grammars list a vendor's alias as an enumerant of its own. The last name wins.
        values = sorted(kind["enumerants"], key=lambda value: not value["enumerant"].endswith("NV"))
        names = {value["value"]: value["enumerant"] for value in values}
        lines.append(f"const name {LISTS[kind['kind']]}[] = {{")
        lines += [f'    {{{value}u, "{names[value]}"}},' for value in sorted(names)]
        lines.append("    {0},\n};")
    arguments.output.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
