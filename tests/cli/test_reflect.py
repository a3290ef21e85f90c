"""`vkrefit reflect`, and through it vkrefit_module_reflect."""
import random
import re
import resource
import subprocess
import unittest

from testbed import assemble, compile_glsl, disassemble, rewrite
from tool_case import (CONSTANTS, HEADER, LAYOUTS, MAIN, MATERIAL, ToolCase,
                       with_unknown_instruction)

TWO_STAGES = """
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %compute "work"
    OpEntryPoint Vertex %vertex "draw"
    OpExecutionModeId %compute LocalSizeId %width %twice %one
    OpName %common "common"
    OpName %own "own"
    OpDecorate %width SpecId 5
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %width = OpSpecConstant %uint 8
    %twice = OpSpecConstantOp %uint IAdd %width %width
    %pointer = OpTypePointer Private %uint
    %common = OpVariable %pointer Private
    %own = OpVariable %pointer Private
    %helper = OpFunction %void None %signature
    %1 = OpLabel
    %2 = OpAtomicIIncrement %uint %common %one %one
    OpReturn
    OpFunctionEnd
    %compute = OpFunction %void None %signature
    %3 = OpLabel
    %4 = OpFunctionCall %void %helper
    %5 = OpAtomicIIncrement %uint %own %one %one
    OpReturn
    OpFunctionEnd
    %vertex = OpFunction %void None %signature
    %6 = OpLabel
    %7 = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd
"""


def pick(items, *keys):
    """By name, the given fields of each item."""
    return {item["name"]: tuple(item.get(key) for key in keys) for item in items}


def small_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (128 << 10, 128 << 10))


class Contents(ToolCase):
    def test_constants_and_local_size(self):
        found = self.reflect(CONSTANTS, "--spec=0=64", "--spec=GAIN=-inf")
        self.assertEqual(pick(found["specialization_constants"], "id", "type", "size", "default"), {
            "": (0, "uint", 4, 1), "FLAG": (1, "bool", 4, True), "COUNT": (2, "int", 4, -3),
            "MASK": (3, "uint", 4, 7), "GAIN": (4, "float", 4, 0.1), "STEP": (5, "double", 8, 0.1),
            "BIG": (6, "int64_t", 8, -2**53 - 1), "TINY": (7, "int8_t", 1, -5),
            "SHORT": (8, "uint16_t", 2, 9), "HALF": (9, "float16_t", 2, 1.5)})
        self.assertEqual(pick(found["specialization_constants"], "value")["GAIN"], ("-inf",))
        self.assertEqual(
            pick(found["entry_points"], "stage", "local_size", "local_size_constant_ids"),
            {"main": ("compute", [64, 2, 1], [0, None, None])})
        self.assertEqual((found["spirv_version"], found["features"]), ("1.5", ["fp64", "int64"]))

    def test_inputs_and_outputs(self):
        (entry,) = self.reflect(MATERIAL)["entry_points"]
        self.assertNotIn("local_size", entry)
        fields = "type", "location", "component", "built_in", "qualifiers", "used"
        self.assertEqual(
            pick(entry["inputs"], *fields),
            {"uv": ("vec2", 0, None, None, [], True), "fog": ("float", 0, 2, None, [], False),
             "cell": ("ivec3", 1, None, None, ["flat"], True),
             "gl_FragCoord": ("vec4", None, None, "FragCoord", [], True)})
        self.assertEqual(pick(entry["outputs"], "type", "location"), {"colour": ("vec4", 0)})

    def test_descriptors_and_push_constants(self):
        found = self.reflect(MATERIAL, "--spec", "LIGHTS=3", "--spec", "SHADOWS=false")
        bindings = found["descriptor_bindings"]
        self.assertEqual(pick(bindings, "set", "binding", "descriptor_type", "count", "type"), {
            "albedo": (0, 0, "combined_image_sampler", 1, "sampler2D"),
            "shadow_maps": (0, 1, "combined_image_sampler", 7, "sampler2DArray[7]"),
            "bindless": (0, 2, "sampled_image", 0, "texture2D[]"),
            "nearest": (0, 3, "sampler", 1, "sampler"),
            "voxels": (1, 0, "storage_image", 1, "uimage3D"),
            "table": (1, 1, "uniform_texel_buffer", 1, "samplerBuffer"),
            "totals": (1, 2, "storage_texel_buffer", 1, "imageBuffer"),
            "previous": (1, 3, "input_attachment", 1, "subpassInput"),
            "scene": (1, 4, "acceleration_structure", 1, "acceleration_structure"),
            "camera": (2, 0, "uniform_buffer", 1, "Camera"),
            "as_floats": (2, 1, "storage_buffer", 1, "AsFloats"),
            "as_doubles": (2, 1, "storage_buffer", 1, "AsDoubles")})
        self.assertEqual({it["name"]: it["qualifiers"] for it in bindings if it["qualifiers"]},
                         {"voxels": ["writeonly"], "as_floats": ["readonly"],
                          "as_doubles": ["readonly"]})
        self.assertEqual(pick(found["types"], "format")["uimage3D"], ("R32ui",))
        self.assertEqual(pick(found["push_constants"], "size"), {"push": (28,)})

    def test_the_old_spelling_of_a_storage_buffer(self):
        code = compile_glsl("#version 450\nlayout(binding = 3) buffer B { int i; } b[2][3];"
                            "void main() {}", env="vulkan1.0")
        bindings = self.reflect(code)["descriptor_bindings"]
        self.assertEqual(pick(bindings, "descriptor_type", "count"), {"b": ("storage_buffer", 6)})

    def test_use_follows_the_specialization(self):
        always = {"albedo", "bindless", "nearest"}
        for specs, used in [([], {"shadow_maps", "as_floats"}),
                            (["--spec=SHADOWS=false", "--spec=PRECISE=true"], {"as_doubles"})]:
            found = self.reflect(MATERIAL, *specs)
            self.assertEqual({it["name"] for it in found["descriptor_bindings"] if it["used"]},
                             always | used)
            self.assertEqual(set(re.findall(r"%(\w+) Binding", disassemble(
                rewrite(MATERIAL.read_bytes(), *specs)))), always | used)

    def test_where_doubles_are(self):
        for precise in False, True:
            found = self.reflect(MATERIAL, f"--spec=PRECISE={precise}")
            self.assertEqual(found["used_features"], ["fp64"] * precise)
            self.assertEqual([each["name"] for each in found["descriptor_bindings"]
                              if each["features"]], ["as_doubles"])
            # Two loads, a product and a conversion.
            self.assertEqual(
                pick(found["functions"], "fp64_instructions", "used_fp64_instructions"),
                {"main": (0, 0), "shadow(": (0, 0), "refined(": (4, 4 * precise)})

    def test_layouts(self):
        types = self.reflect(LAYOUTS)["types"]
        structs = {each["name"]: each for each in types if each["kind"] == "struct"}
        members = structs["Scene"]["members"]
        self.assertEqual(pick(members, "type", "offset", "size", "matrix_stride"), {
            "first": ("float", 0, 4, None), "inner": ("Inner[3]", 32, 96, None),
            "by_rows": ("mat2x3", 128, 48, 16), "by_columns": ("dmat2x3", 192, 64, 32),
            "grid": ("float[2][3]", 256, 96, None), "root": ("Node*", 352, 8, None)})
        self.assertEqual((structs["Scene"]["size"], structs["Inner"]["size"]), (360, 28))
        children = types[structs["Node"]["members"][0]["type_index"]]
        self.assertEqual((children["name"], children["stride"]), ("Node*[2]", 8))
        self.assertIs(types[types[children["element_index"]]["element_index"]], structs["Node"])

    def test_several_entry_points(self):
        code = assemble(TWO_STAGES, env="vulkan1.3")
        found = self.reflect(code, "--spec=5=16")
        self.assertEqual(pick(found["entry_points"], "local_size", "local_size_constant_ids"),
                         {"work": ([16, 32, 1], [5, None, None]), "draw": (None, None)})
        self.assertEqual(pick(found["other_variables"], "used_stages"),
                         {"common": (["vertex", "compute"],), "own": (["compute"],)})
        found = self.reflect(code, "--entry=draw")
        self.assertEqual(pick(found["entry_points"], "stage"), {"draw": ("vertex",)})
        self.assertEqual(pick(found["other_variables"], "used_stages"),
                         {"common": (["vertex"],), "own": ([],)})

    def test_tables(self):
        text, _ = self.tool("reflect", "--spec", "SHADOWS=false", "-", stdin=MATERIAL.read_bytes())
        lines = text.decode().splitlines()
        rows = [re.sub("  +", "|", line) for line in lines]
        for row in ["SPIR-V 1.5; declares fp64; once specialized, needs none",
                    "|main|fragment", "|0|SHADOWS|bool|true|false", "|1|cell|ivec3|flat|fragment",
                    "|0|1|combined_image_sampler|shadow_maps|sampler2DArray[5]|unused",
                    "|28|push|Push|fragment", "Struct Push, 28 bytes", "|16|12|tint|vec3",
                    "|function|refined(|4 instructions, 0 after pruning|unused"]:
            self.assertIn(row, rows)
        heading = lines.index("Descriptor bindings") + 1
        self.assertEqual({line.rindex(" ") + 1 for line in lines[heading + 1:heading + 13]},
                         {lines[heading].index("used by")})


class OddInput(ToolCase):
    def test_refusals(self):
        new = with_unknown_instruction(MATERIAL.read_bytes())
        for data in b"not SPIR-V at all, is it", new:
            output, message = self.tool("reflect", "--json", "-", stdin=data, status=1)
            self.assertEqual((output, "standard input" in message), (b"", True))
        self.assertIn("LIGHTS", self.tool("reflect", "--spec=LIGHT=1", MATERIAL, status=1)[1])
        self.tool("reflect", status=2)

    def test_names_stay_text(self):
        odd = b'"\\\n\x1b[2J%s\xff\xc0\x80\xed\xa0\x80\xc2\x9b\xc3\xa9\xe2'
        code = assemble(HEADER.replace('"main"', '"NAME"').replace("NAME", "x" * len(odd)) + """
            OpName %c "NAME"\nOpName %s "NAME"\nOpMemberName %s 0 "NAME"\nOpDecorate %c SpecId 0
            %int = OpTypeInt 32 1\n%c = OpSpecConstant %int 1\n%s = OpTypeStruct %int
            """.replace("NAME", "x" * len(odd)) + MAIN).replace(b"x" * len(odd), odd)
        self.assertEqual(self.reflect(code)["specialization_constants"][0]["name"],
                         odd.decode(errors="replace"))
        shown = r'"\\x0a\x1b[2J%s\xff\xc0\x80\xed\xa0\x80\xc2\x9b' + "\u00e9" + r"\xe2"
        self.assertEqual(self.tool("reflect", "-", stdin=code)[0].decode().count(shown), 4)
        self.assertIn(shown, self.refused("--spec=1=1", "-", stdin=code))

    def test_deep_and_shared_types_stay_small(self):
        depth = 500
        lines = ["%t0 = OpTypeFloat 64", "%uint = OpTypeInt 32 0",
                 "%n = OpConstant %uint 4000000000"]
        for i in range(depth):
            lines += [f"%a{i} = OpTypeArray %t{i} %n", f"%t{i + 1} = OpTypeStruct %a{i} %t{i}"]
        lines += [f"%p = OpTypePointer Private %t{depth}", "%v = OpVariable %p Private", MAIN]
        code = assemble("OpCapability Float64\n" + HEADER + "\n".join(lines))
        found = self.reflect(code, preexec_fn=small_stack)
        self.assertEqual(found["other_variables"][0]["features"], ["fp64"])
        self.assertEqual(len(found["types"]), 2 * depth + 2)
        text, _ = self.tool("reflect", "-", stdin=code, preexec_fn=small_stack)
        self.assertLess(len(text), 200 * depth)

    def test_a_long_name_listed_many_times(self):
        code = assemble(HEADER.rstrip() + " %v" * 1000 + f"""
            OpName %v "{'x' * 50000}"\n%int = OpTypeInt 32 1\n%p = OpTypePointer Input %int
            %v = OpVariable %p Input\n""" + MAIN)
        self.assertIn("limit", self.tool("reflect", "-", stdin=code, status=1)[1])

    def test_mutated_modules_are_printed_or_refused(self):
        generator = random.Random(2)
        printed = 0
        for turn in range(150):
            code = bytearray(generator.choice([MATERIAL, LAYOUTS, CONSTANTS]).read_bytes())
            code[generator.randrange(20, len(code) * 3 // 4, 4)] = generator.randrange(64)
            done = subprocess.run(["vkrefit", "reflect", *["--json"] * (turn % 2), "-"],
                                  input=code, capture_output=True, timeout=60)
            self.assertRegex(f"{done.returncode} {done.stderr.decode()}",
                             r"\A(0 |1 vkrefit: .*\n)\Z")
            printed += bool(done.stdout.decode())
        self.assertGreater(printed, 30)


if __name__ == "__main__":
    unittest.main()
