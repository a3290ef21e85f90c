"""test_offers.py VK_XML: what a device offers through the layer holds together as Vulkan demands,
and a shader that takes up the offers is valid for the driver once rewritten."""
import re
import struct
import sys
import unittest
from functools import cache
from xml.etree.ElementTree import parse

from testbed import Device, assemble, call, compile_glsl, disassemble, layer_env

REGISTRY = parse(sys.argv.pop()).getroot()
MODES = {"SignedZeroInfNanPreserve": None,
         "DenormPreserve": "denormBehavior", "DenormFlushToZero": "denormBehavior",
         "RoundingModeRTE": "roundingMode", "RoundingModeRTZ": "roundingMode"}
ATOMICS = [f"shader{memory}{kind}" for memory in ("Buffer", "Shared") for kind in (
    "Int64Atomics", "Float64Atomics", "Float64AtomicAdd", "Float64AtomicMinMax")]
TIED_TO_DOUBLES = {"NONE": (16, 32), "32_BIT_ONLY": (16,), "ALL": ()}


@cache
def offers(precision=None):
    """The versions, extensions, true features and properties, and `KIND=INDEPENDENCE`."""
    env = precision and layer_env(foreign=True, fp64="force", int64="force", precision=precision)
    text = call("vulkaninfo", env=env)
    minor = int(re.search(r"apiVersion += 1\.(\d)", text)[1])
    return frozenset([
        *(f"VK_VERSION_1_{each}" for each in range(minor + 1)),
        *re.findall(r"(VK_\w+) +: extension revision", text), *re.findall(r"(\w+) += true", text),
        *map("=".join, re.findall(r"(\w+)Independence += \w+?INDEPENDENCE_(\w+)", text))])


def holds(condition, offered):
    """The registry's expressions have + for and, a comma for or, and STRUCTURE::feature."""
    truths = re.sub(r"(?:\w+::)?(\w+)", lambda name: str(name[1] in offered), condition or "")
    return not truths or eval(truths.replace("+", " and ").replace(",", " or "))


def broken_rules(offered):
    rules = set()
    for unit in (*REGISTRY.iterfind("feature"), *REGISTRY.iterfind("extensions/extension")):
        name = re.sub("_(BASE|COMPUTE|GRAPHICS)_VERSION", "_VERSION", unit.get("name"))
        if name not in offered:
            continue
        if unit.tag == "extension" and not holds(unit.get("depends"), offered):
            rules.add(f"{name} needs {unit.get('depends')}")
        rules |= {f"{name} needs {feature.get('name')}" for block in unit.iterfind("require")
                  if holds(block.get("depends"), offered) for feature in block.iterfind("feature")
                  if not holds(feature.get("name"), offered)}
    for mode, kind in MODES.items():
        rules |= {f"{mode} of doubles needs that of {width} bits"
                  for independence, widths in TIED_TO_DOUBLES.items() for width in widths
                  if {f"{kind}={independence}", f"shader{mode}Float64"} <= offered
                  and f"shader{mode}Float{width}" not in offered}
    return rules


def with_all_modes(code, offered):
    """Declares each mode that doubles are offered, for every width that has it."""
    modes = [mode for mode in MODES if f"shader{mode}Float64" in offered]
    text = disassemble(code).replace("OpCapability Shader", "OpCapability Shader" + "".join(
        f" OpCapability {mode}" for mode in modes))
    return assemble(text.replace("OpExecutionMode", "".join(
        f"OpExecutionMode %main {mode} {width} " for mode in modes for width in (16, 32, 64)
        if f"shader{mode}Float{width}" in offered) + "OpExecutionMode"), "vulkan1.2")


class Offers(unittest.TestCase):
    def test_the_layer_breaks_no_rule_that_the_driver_keeps(self):
        for precision in "exact", "fast":
            offered = offers(precision)
            self.assertLessEqual({"shaderFloat64", "shaderInt64"}, offered)
            self.assertLessEqual(broken_rules(offered), broken_rules(offers()))
            self.assertEqual({name for name in offered if re.search("64.*Atomic|atomic.*64", name)},
                             {"VK_KHR_shader_atomic_int64", *ATOMICS})

    def test_broken_rules_are_noticed(self):
        wrong = offers("exact") | {"denormBehavior=NONE", "shaderDenormFlushToZeroFloat64"}
        wrong -= {"shaderBufferInt64Atomics"}
        self.assertLessEqual({"VK_KHR_shader_atomic_int64 needs shaderBufferInt64Atomics",
                              "DenormFlushToZero of doubles needs that of 32 bits"},
                             broken_rules(wrong - {"shaderDenormFlushToZeroFloat32"}))

    def test_the_driver_gets_no_mode_that_it_lacks(self):
        """A shader may declare modes for doubles and have none."""
        for kind, letter in ("double", "d"), ("float", "f"):
            code = with_all_modes(compile_glsl(f"""#version 450
                layout(binding = 0) buffer Data {{ {kind} x; }};
                void main() {{ x *= x; }}""", env="vulkan1.2"), offers("exact"))
            self.assertRegex(disassemble(code), "OpExecutionMode .* 64")
            for settings in "", "optimize=false":
                with self.subTest(f"{kind} {settings}"), Device(settings) as device:
                    self.assertEqual(device.run(code, [struct.pack(letter, 3)]),
                                     [struct.pack(letter, 9)])
                    for mode in re.findall(r"OpExecutionMode \S+ (\w+) 64", device.check_dumps()):
                        self.assertIn(f"shader{mode}Float64", offers())


if __name__ == "__main__":
    unittest.main()
