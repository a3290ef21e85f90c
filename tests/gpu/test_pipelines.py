"""A GPU's driver creates pipelines through the layer, and validation below it finds nothing."""
import argparse
import collections
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import shader_sets
from testbed import DRIVER

SETTINGS = ["precision=exact", "precision=fast", "precision=f32 int64=force",
            "precision=exact int64=force"]
STAGES = {"vertex": 0x1, "fragment": 0x10, "compute": 0x20}
DESCRIPTOR_TYPES = {
    "sampler": 0, "combined_image_sampler": 1, "sampled_image": 2, "storage_image": 3,
    "uniform_texel_buffer": 4, "storage_texel_buffer": 5, "uniform_buffer": 6, "storage_buffer": 7,
    "input_attachment": 10, "acceleration_structure": 1000150000}
RUNTIME_ARRAY_LENGTH = 4
HUGE = 1 << 17  # the M1's compiler never finishes a shader that copies this much to a variable
MAX_OUTPUT = 1 << 22  # a compiler may print without end
CREATED = "created"
SHADER_RULE = re.compile(r"VUID-(VkShaderModuleCreateInfo|VkPipelineShaderStageCreateInfo|"
                         r"RuntimeSpirv|StandaloneSpirv|WorkgroupSize)-[\w-]+")


def requests_for(path, counts):
    """The lines for create-pipelines."""
    done = subprocess.run(["vkrefit", "reflect", "--json", path], capture_output=True)
    if done.returncode:
        counts["skipped, as vkrefit cannot read them"] += 1
        return
    module = json.loads(done.stdout)
    if any(each["size"] >= HUGE for each in module["types"] if each["kind"] == "array"):
        counts[f"skipped, as they have an array of {HUGE} bytes or more"] += 1
        return
    bindings = {(each["set"], each["binding"]): (DESCRIPTOR_TYPES[each["descriptor_type"]],
                                                 each["count"] or RUNTIME_ARRAY_LENGTH)
                for each in module["descriptor_bindings"] if each["used"]}
    layout = [number for slot, kind in bindings.items() for number in (*slot, *kind)]
    for entry in module["entry_points"]:
        if entry["stage"] in STAGES:
            yield "\t".join(map(str, [path, STAGES[entry["stage"]], entry["name"], *layout])) + "\n"
        else:
            counts["skipped, as they need other stages"] += 1


def create(requests, validation, settings):
    """How many were created, and what was said about the next, or None."""
    with tempfile.TemporaryFile() as lines:
        lines.write("".join(requests).encode())
        lines.seek(0)
        with subprocess.Popen(["launch", "create-pipelines", validation, settings], stdin=lines,
                              stderr=subprocess.PIPE) as process:
            said = process.stderr.read(MAX_OUTPUT)
            if len(said) == MAX_OUTPUT:
                process.kill()
    status = process.returncode
    *created, rest = said.decode(errors="replace").split(CREATED + "\n")
    return len(created), f"status {status}\n{rest[:4000]}" if status else None


def check(requests, settings, counts):
    while requests:
        created, failure = create(requests, "below", settings)
        counts[CREATED] += created
        if not failure:
            return
        assert created < len(requests), failure
        request, *requests = requests[created:]
        # Validation above the layer says whether an application may ask for this on this device.
        _, objection = create([request], "above", settings)
        if rule := SHADER_RULE.search(objection or ""):
            counts[f"skipped, as the input breaks {rule[0]}"] += 1
            if "/program-" in request:
                print(f"{request.split()[0]}: {objection}")
        else:
            counts["FAILED"] += 1
            print(f"{request.split()[0]} with {settings}: {failure}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    shader_sets.add_options(parser)
    parser.add_argument("--every-setting", action="store_true", help="else they take turns")
    options = parser.parse_args()
    failed = False
    for name, paths in shader_sets.chosen(options).items():
        counts = collections.Counter()
        requests = [line for path in paths for line in requests_for(Path(path), counts)]
        for turn, settings in enumerate(SETTINGS):
            share = requests if options.every_setting else requests[turn::len(SETTINGS)]
            check(share, settings, counts)
        for verdict, count in sorted(counts.items()):
            print(f"{DRIVER}, {name}: {count} {verdict}")
        # Nothing may keep a generated program from being created.
        needed = counts.total() if name == "programs" else 1
        failed |= counts["FAILED"] > 0 or counts[CREATED] < needed
    return failed


if __name__ == "__main__":
    sys.exit(main())
