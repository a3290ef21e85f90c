"""Generate the layer's tables from vk.xml.

Usage: registry.py VK_XML HEADER_FOLDER COMMANDS_TXT OUTPUT_FOLDER
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

FLOAT64 = "VKREFIT_FEATURE_FLOAT64"
INT64 = "VKREFIT_FEATURE_INT64"
EITHER = f"{FLOAT64} | {INT64}"

QUERIES = {"VkPhysicalDeviceFeatures2", "VkPhysicalDeviceProperties2"}

# The structures in which the layer finds shaders. An extension that brings another is hidden.
COVERED_CARRIERS = {
    "VkComputePipelineCreateInfo",
    "VkGraphicsPipelineCreateInfo",
    "VkGraphicsShaderGroupCreateInfoNV",
    "VkPipelineShaderStageCreateInfo",
    "VkRayTracingPipelineCreateInfoKHR",
    "VkRayTracingPipelineCreateInfoNV",
    "VkShaderCreateInfoEXT",
    "VkShaderModuleCreateInfo",
}

# These carry shaders, which older headers cannot tell.
LATER_CARRIERS = {
    "VK_AMDX_shader_enqueue",
    "VK_ARM_data_graph",
    "VK_EXT_shader_object",
    "VK_KHR_pipeline_binary",
    "VK_NV_device_generated_commands_compute",
}

# Lowering takes no vector of more than four 64-bit components.
UNLOWERED_EXTENSIONS = {"VK_EXT_shader_long_vector"}

# These promise a feature that emulated integers lack.
INT64_EXTENSIONS = {
    "VK_EXT_shader_64bit_indexing",
    "VK_EXT_shader_image_atomic_int64",
    "VK_KHR_shader_atomic_int64",
}


def for_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


class Registry:
    """The part of vk.xml that the platform-independent headers declare."""

    def __init__(self, xml: Path, headers: Path) -> None:
        root = parse(xml).getroot()
        text = "".join((headers / name).read_text("utf-8")
                       for name in ("vulkan_core.h", "vulkan_beta.h"))
        declared = set(re.findall(r"\w+", text))
        self.structs = {t.attrib["name"]: t for t in root.findall("types/type[@category='struct']")
                        if t.attrib["name"] in declared and not t.get("alias") and for_vulkan(t)}
        self.extensions = {e.attrib["name"]: e for e in root.findall("extensions/extension")
                           if for_vulkan(e, "supported")}
        commands = [c for c in root.findall("commands/command") if for_vulkan(c)]
        self.commands = {name: c for c in commands
                         if (name := c.findtext("proto/name", "")) in declared}
        self.aliases = [(c.attrib["alias"], c.attrib["name"]) for c in commands if c.get("alias")]
        self.core_versions = {c.attrib["name"]: f.attrib["number"]
                              for f in reversed(root.findall("feature")) if for_vulkan(f)
                              for c in f.findall("require/command")}

    def members(self, struct: str) -> list[tuple[str, str]]:
        return [(m.findtext("type", ""), m.findtext("name", ""))
                for m in self.structs[struct].findall("member") if for_vulkan(m)]

    def structure_type(self, struct: str) -> str:
        return self.structs[struct].findall("member")[0].attrib["values"]

    def extends(self, struct: str) -> list[str]:
        return [name for name in self.structs[struct].get("structextends", "").split(",") if name]

    def structs_of(self, extension: str) -> set[str]:
        types = self.extensions[extension].findall("require/type")
        return {t.attrib["name"] for t in types} & self.structs.keys()

    def is_device_command(self, name: str) -> bool:
        first = self.commands[name].findtext("param/type")
        return first in ("VkDevice", "VkQueue", "VkCommandBuffer")

    def is_uncovered_carrier(self, struct: str) -> bool:
        holders = {"VkShaderModule", "VkShaderModuleCreateInfo", "VkPipelineShaderStageCreateInfo"}
        return struct not in COVERED_CARRIERS and any(
            kind in holders or name == "pCode" for kind, name in self.members(struct))

    def hidden_extensions(self) -> set[str]:
        hidden = {name for name in self.extensions
                  if any(map(self.is_uncovered_carrier, self.structs_of(name)))}
        # Where there is an alternative (a comma), the dependent extension can do without.
        hidden |= {name for name, e in self.extensions.items()
                   if hidden & set(e.get("depends", "").split("+"))}
        return hidden | UNLOWERED_EXTENSIONS | (LATER_CARRIERS - self.extensions.keys())


def withheld_features(registry: Registry) -> Iterator[str]:
    hidden = {struct for name in registry.hidden_extensions() & registry.extensions.keys()
              for struct in registry.structs_of(name)}
    for struct in registry.structs:
        if not QUERIES & set(registry.extends(struct)):
            continue
        for kind, name in registry.members(struct):
            when = (EITHER if struct in hidden else FLOAT64 if "Float64" in name
                    else INT64 if re.search("Int64|64BitIndexing|DotProduct.*64Bit", name)
                    else None)
            if when and kind == "VkBool32":
                yield (f'    {{"{name}", {registry.structure_type(struct)}, '
                       f"offsetof({struct}, {name}), {when}}},")


def later_commands(registry: Registry) -> Iterator[str]:
    for name in filter(registry.is_device_command, registry.commands):
        version = registry.core_versions.get(name, "1.0")
        if version != "1.0":
            yield f'    {{"{name}", VK_API_VERSION_{version.replace(".", "_")}}},'


def tables(registry: Registry) -> Iterator[str]:
    yield '#include "registry.h"\n#include <vkrefit.h>\n'
    yield "size_t registry_structure_size(VkStructureType type)\n{\n    switch (type) {"
    for struct in filter(registry.extends, registry.structs):
        yield f"    case {registry.structure_type(struct)}: return sizeof({struct});"
    yield "    default: return 0;\n    }\n}\n"
    yield "const struct withheld_feature registry_withheld_features[] = {"
    yield from withheld_features(registry)
    yield "    {0},\n};\n\nconst struct withheld_extension registry_withheld_extensions[] = {"
    yield from (f'    {{"{name}", {EITHER}}},' for name in sorted(registry.hidden_extensions()))
    yield from (f'    {{"{name}", {INT64}}},' for name in sorted(INT64_EXTENSIONS))
    yield "    {0},\n};\n\nconst struct core_command registry_later_commands[] = {"
    yield from later_commands(registry)
    yield "    {0},\n};"


def dispatch(registry: Registry, listing: Path) -> Iterator[str]:
    """Declare each hook, and list the commands of each level as X(name, when, hook)."""
    levels: dict[str, list[str]] = {"INSTANCE": [], "DEVICE": []}
    for name, when in re.findall(r"^(vk\w+) +(\w+)$", listing.read_text("utf-8"), re.MULTILINE):
        if name not in registry.commands:
            continue
        command = registry.commands[name]
        parameters = [p for p in command.findall("param") if for_vulkan(p)]
        signature = ", ".join("".join(p.itertext()).removesuffix(p.findtext("name", ""))
                              for p in parameters)
        on_instance = parameters[0].findtext("type") in ("VkInstance", "VkPhysicalDevice")
        for spelling in [name] + [alias for of, alias in registry.aliases if of == name]:
            hook = "NULL" if when == "never" else f"hook_{spelling[2:]}"
            if when != "never":
                yield f"VKAPI_ATTR {command.findtext('proto/type')} VKAPI_CALL {hook}({signature});"
            levels["INSTANCE" if on_instance else "DEVICE"].append(
                f"X({spelling[2:]}, HOOK_{when.upper()}, {hook})")
    for level, entries in levels.items():
        yield " \\\n    ".join([f"\n#define {level}_COMMANDS(X)"] + entries)


def main() -> None:
    xml, headers, listing, output = map(Path, sys.argv[1:])
    registry = Registry(xml, headers)
    for name, lines in (("registry_tables.c", tables(registry)),
                        ("registry_commands.h", dispatch(registry, listing))):
        (output / name).write_text("\n".join(["/* Generated by registry.py. */", *lines, ""]))


if __name__ == "__main__":
    main()
