"""feature_structs.py VK_XML OUTPUT: lists extensions and their feature structures for device.c."""
import sys
from pathlib import Path
from typing import Iterator
from xml.etree import ElementTree


def rows(registry: ElementTree.Element) -> Iterator[str]:
    aliases = {t.get("name"): t.get("alias") for t in registry.iterfind("types/type[@alias]")}
    stypes = {t.get("name"): t[0].get("values")
              for t in registry.iterfind("types/type[@structextends]")
              if "VkPhysicalDeviceFeatures2" in t.attrib["structextends"]}
    # The per-version structures hold these features, and may not be chained together with them.
    in_core = {t.get("name") for version in ("1.1", "1.2", "1.3")
               for t in registry.iterfind(f"feature[@number='{version}']/require/type")}
    for extension in registry.iterfind("extensions/extension"):
        if extension.get("platform"):
            continue
        name = extension.attrib["name"]
        yield f'{{.extension = "{name}"}},\n'
        for required in extension.iterfind("require/type"):
            struct = aliases.get(required.get("name"), required.get("name"))
            if struct in stypes and struct not in in_core:
                yield f'#ifdef {name}\n{{"{name}", {stypes[struct]}, sizeof({struct})}},\n#endif\n'


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("".join(rows(ElementTree.parse(sys.argv[1]).getroot())))
