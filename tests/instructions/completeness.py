"""Derives from the grammars every instruction that might carry a double, and demands that a test
executed it or that exemptions.py says why none can.

The grammars have no types, so any instruction with an ID operand or a result type is suspect."""
import fnmatch
import json
from xml.etree import ElementTree

import exemptions
import testbed

SETS = {"GLSL.std.450": "extinst.glsl.std.450.grammar.json",
        "SPV_AMD_shader_ballot": "extinst.spv-amd-shader-ballot.grammar.json",
        "SPV_AMD_shader_trinary_minmax": "extinst.spv-amd-shader-trinary-minmax.grammar.json",
        "SPV_AMD_gcn_shader": "extinst.spv-amd-gcn-shader.grammar.json",
        "SPV_AMD_shader_explicit_vertex_parameter":
            "extinst.spv-amd-shader-explicit-vertex-parameter.grammar.json"}


def carrying_doubles(code):
    """The instructions of a module that have an operand or a result with a double in its type."""
    lines = [line.split() for line in testbed.disassemble(code, ["--raw-id", "--no-header"])
             .splitlines() if line.startswith(("%", "Op"))]
    double_types, doubles, found = set(), set(), set()
    for result, _, opcode, *operands in (words for words in lines if words[1:2] == ["="]):
        if opcode.startswith("OpType"):
            if (opcode, operands) == ("OpTypeFloat", ["64"]) or double_types.intersection(operands):
                double_types.add(result)
        elif double_types.intersection(operands[:1]):
            doubles.add(result)
    doubles |= double_types
    for words in lines:
        if doubles.intersection(words):
            opcode, *operands = words[2:] if words[1:2] == ["="] else words
            found |= {opcode, *operands[2:3]} if opcode == "OpExtInst" else {opcode}
    return found


def vulkan_capabilities(core, registry):
    """Those that vk.xml lists, those that they imply, and the one that an extension lends."""
    (kind,) = (kind for kind in core["operand_kinds"] if kind["kind"] == "Capability")
    listed = {each.get("name") for each in ElementTree.parse(registry).iter()
              if each.tag in ("spirvcapability", "spirvextension")}
    return {name for each in kind["enumerants"]
            if listed.intersection([each["enumerant"], *each.get("aliases", [])])
            or each["enumerant"] == "Groups" and listed.intersection(each["extensions"])
            for name in (each["enumerant"], *each.get("aliases", []),
                         *each.get("capabilities", []))}


def suspects(grammars, registry):
    core = json.loads((grammars / "spirv.core.grammar.json").read_text())
    allowed = vulkan_capabilities(core, registry)
    instructions = core["instructions"] + [
        each for name in SETS.values()
        for each in json.loads((grammars / name).read_text())["instructions"]]
    return {each["opname"] for each in instructions
            if allowed.intersection(each.get("capabilities", ["Shader"]))
            and any("IdRef" in operand["kind"] or operand["kind"] == "IdResultType"
                    for operand in each.get("operands", []))} | {"OpTypeFloat"}


def matching(names, table):
    patterns = " ".join(table.values()).split()
    return {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def holds(modules, grammars, registry):
    """`modules` have run. An instruction counts only if the optimizer leaves it to the lowering."""
    names = suspects(grammars, registry)
    written = set().union(*map(carrying_doubles, modules))
    lowered = set().union(*(carrying_doubles(testbed.rewrite(code)) for code in modules))
    executed = names & (lowered | written & matching(names, exemptions.RESOLVED_BEFORE_LOWERING))
    impossible = matching(names, exemptions.IMPOSSIBLE)
    driverless = matching(names, exemptions.NO_DRIVER)
    problems = [*(f"{name} is neither executed nor exempt"
                  for name in sorted(names - executed - impossible - driverless)),
                *(f"{name} is exempt, but a test executes it"
                  for name in sorted(executed & (impossible | driverless)))]
    print(f"Of {len(names)} instructions that Vulkan allows and that take an ID, {len(executed)} "
          f"ran on doubles, {len(impossible)} cannot, and {len(driverless)} have no driver here",
          *(f"FAILED {problem}" for problem in problems), sep="\n")
    return not problems
