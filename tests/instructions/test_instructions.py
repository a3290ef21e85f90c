"""Runs every instruction that can carry a 64-bit value, and compares with the host's results."""
import argparse
import fnmatch
import functools
import os
import re
import struct
import sys
from collections import Counter
from pathlib import Path

import completeness
import testbed
from cases import (arithmetic, conversions, declarations, geometry, integers, moves, pointers,
                   subgroups, unusual)
from cases.operands import LANES

FAMILIES = (arithmetic, geometry, conversions, moves, integers, pointers, declarations, unusual)
SWIFTSHADER = testbed.DRIVER.startswith("swiftshader")
IS_CURRENT_LAVAPIPE = testbed.DRIVER == "lavapipe" and testbed.CURRENT_TOOLCHAIN
NOT_ON_SWIFTSHADER = """*_small_types *_stored_types *_decorations move_replicated *_clusters
                        *_extensions *_pointers pointer_casts debug_info fast_math_flags
                        non_semantic"""
# The layer's settings, and the shaders to run with them. In the short run each shader meets each
# precision on one driver at least.
RUNS = {
    "swiftshader": {
        "precision=exact": "*",
        "precision=fast int64=off": "*",
        "precision=fast": "*_and_int64 addresses version_* debug_lines move_unusual_constants",
        "precision=exact optimize=false strip=true": "special* debug_* annotations move_unusual_*",
    },
    "lavapipe": {
        "precision=f32 optimize=false": "*",
        "precision=exact": "basic_f64 *_and_int64 mode_* " + NOT_ON_SWIFTSHADER,
        "precision=fast int64=force": NOT_ON_SWIFTSHADER + " *_bit_operations *_clock *_integers",
        "fp64=auto int64=force": "*_and_int64 addresses move_replicated version_1_6",
    },
}
LONG_RUNS = [f"precision={precision} {more}" for precision in ("exact", "fast", "f32")
             for more in ("int64=off", "int64=force optimize=false")] + ["precision=exact"]
# Valid code that the driver gets wrong. SwiftShader crashes on these even without the layer.
if SWIFTSHADER:
    FAULTS = {"debug_info": "NonSemantic.Shader.DebugInfo.100",
              "pointer_casts": "OpBitcast from a pointer to a pointer"}
elif not IS_CURRENT_LAVAPIPE:
    FAULTS = {"move_doubles_in_control_flow": "several pairs of phis that swap (Mesa 22)"}
else:
    FAULTS = {}

# What the device must offer for a capability or an extension, as vulkaninfo spells it.
OFFERS = {
    "Float16": "shaderFloat16", "Int8": "shaderInt8", "Int16": "shaderInt16",
    "Int64": "shaderInt64", "StorageBuffer8BitAccess": "storageBuffer8BitAccess",
    "StorageBuffer16BitAccess": "storageBuffer16BitAccess",
    "VariablePointersStorageBuffer": "variablePointersStorageBuffer",
    "GroupNonUniformClustered": "SUBGROUP_FEATURE_CLUSTERED_BIT",
    "GroupNonUniformRotateKHR": "VK_KHR_shader_subgroup_rotate",
    "SubgroupBallotKHR": "VK_EXT_shader_subgroup_ballot",
    "SubgroupVoteKHR": "VK_EXT_shader_subgroup_vote",
    "ShaderClockKHR": "VK_KHR_shader_clock", "ExpectAssumeKHR": "VK_KHR_shader_expect_assume",
    "ReplicatedCompositesEXT": "VK_EXT_shader_replicated_composites",
    "UntypedPointersKHR": "VK_KHR_shader_untyped_pointers",
    "FloatControls2": "VK_KHR_shader_float_controls2",
    "SPV_KHR_relaxed_extended_instruction": "VK_KHR_shader_relaxed_extended_instruction",
    "SPV_GOOGLE_decorate_string": "VK_GOOGLE_decorate_string",
}


class Offer:
    """What an application sees through the layer."""

    def __init__(self, settings):
        values = {"fp64": "force", **dict(word.split("=") for word in settings.split())}
        text = testbed.call("vulkaninfo", env=testbed.layer_env(foreign=True, **values))
        self.precision = values.get("precision", "exact")
        self.subgroup_size = int(re.search(r"subgroupSize += (\d+)", text)[1])
        self.names = {*re.findall(r"(\w+) += true", text), *re.findall(r"\b[A-Z]+_\w+", text)}
        self.strips = values.get("strip") == "true"
        self.emulated = {capability for capability, key in (("Float64", "fp64"), ("Int64", "int64"))
                         if SWIFTSHADER or values.get(key) == "force"}

    def lacks(self, shader):
        is_stripped = self.strips and shader.glsl
        if shader.name in FAULTS and not is_stripped:
            return {f"a driver that can run {FAULTS[shader.name]}"}
        declared = shader.capabilities | shader.extensions
        return (shader.needs | {OFFERS[name] for name in declared & OFFERS.keys()}) - self.names


@functools.cache
def all_shaders(long, subgroup_size):
    return [*(shader for family in FAMILIES for shader in family.shaders(long)),
            *subgroups.shaders(long, subgroup_size)]


@functools.cache
def compiled(shader):
    if shader.glsl:
        source, flags = shader.glsl
        return testbed.compile_glsl(Path(__file__).with_name(source).read_text(),
                                    env=f"spirv{shader.version}", flags=["-V", *flags])
    return testbed.assemble(shader.assembly(shader.rows), f"spv{shader.version}")


def mismatches(device, shader, precision):
    data = shader.input_bytes()
    source = device.buffer(data)
    if shader.addressing != "Logical":
        for start in range(0, len(data), len(data) // LANES):
            struct.pack_into("Q", data, start, source.address + start)
        source.write(data)
    blank = b"\xA5" * shader.rows["output"].stride * LANES
    _, output = device.run(compiled(shader), [source, blank], spec=shader.specialization)
    source.free()
    device.check_dumps(text=False)
    return shader.mismatches(output, precision)


def passes(device, shader, settings, precision):
    try:
        problems = mismatches(device, shader, precision)
    except AssertionError as error:
        problems = [str(error)]
    if problems:
        print(f"FAILED {shader.name} with {settings}:", *problems[:20], sep="\n    ")
    return not problems


def run(settings, patterns, long):
    """Gives the shaders that ran, and whether all passed."""
    offer = Offer(settings)
    chosen = [shader for shader in all_shaders(long, offer.subgroup_size)
              if shader.capabilities & offer.emulated
              and any(fnmatch.fnmatch(shader.name, pattern) for pattern in patterns)]
    possible = [shader for shader in chosen if not offer.lacks(shader)]
    with testbed.Device(settings, extensions="all") as device:
        passed = sum(passes(device, shader, settings, offer.precision) for shader in possible)
    judged = Counter(check.can_refuse(expected, offer.precision) for shader in possible
                     for check in shader.checks for expected in check.expected)
    print(f"{settings}: {passed} of {len(possible)} shaders pass, and the driver cannot run "
          f"{len(chosen) - len(possible)} more; {judged[True]} results are compared, and "
          f"{judged[False]} may be anything")
    names = [shader.name for shader in all_shaders(long, offer.subgroup_size)]
    unknown = [pattern for pattern in patterns if not fnmatch.filter(names, pattern)]
    if unknown:
        print(f"FAILED: no shader is called {', '.join(unknown)}")
    for shader in chosen if long else ():
        if offer.lacks(shader):
            print(f"    {shader.name} needs {', '.join(sorted(offer.lacks(shader)))}")
    return possible, passed == len(possible) and not unknown


def is_complete(shaders, arguments):
    for shader in shaders:
        testbed.validate(compiled(shader), "vulkan1.3", ["--allow-vulkan-32-bit-bitwise"])
    stages = Path(os.environ["TEST_BINARY_DIR"]).with_name("stages").glob("*.spv")
    return completeness.holds([*map(compiled, shaders), *map(Path.read_bytes, stages)],
                              arguments.grammars, arguments.registry)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grammars", type=Path, required=True, help="the SPIR-V headers' folder")
    parser.add_argument("--registry", type=Path, required=True, help="vk.xml")
    parser.add_argument("--long", action="store_true", help="every shape, and more settings")
    parser.add_argument("--settings", help="only these, such as 'precision=fast int64=force'")
    parser.add_argument("patterns", nargs="*", help="only these shaders, such as 'subgroup_*'")
    arguments = parser.parse_args()
    runs = RUNS[testbed.DRIVER.removesuffix("-system")]
    if arguments.long:
        runs = runs | dict.fromkeys(LONG_RUNS, "*")
    if arguments.settings:
        runs = {arguments.settings: "*"}
    shaders, outcomes = zip(*(run(settings, arguments.patterns or patterns.split(), arguments.long)
                              for settings, patterns in runs.items()))
    # Only the current lavapipe has all the extensions.
    is_everything = IS_CURRENT_LAVAPIPE and not arguments.settings and not arguments.patterns
    if is_everything and not is_complete(set().union(*shaders), arguments):
        return 1
    return 0 if all(outcomes) and any(shaders) else 1


if __name__ == "__main__":
    sys.exit(main())
