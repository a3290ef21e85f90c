"""Which form the tool gives an atomic for each target, and what it refuses."""
import itertools
import re
import unittest

from shaders import contending, shader
from testbed import assemble, compile_glsl, disassemble, rewrite, validate

BOTH = ("--fp64", "exact", "--int64", "exact")
LOCK = ("--lock-address", "0x1000")
ON = ("--atomics64", "on")

# A double at offset 16, reached as POINTER says.
MODULE = """
    OpCapability Shader OpCapability Float64 OpCapability VariablePointersStorageBuffer
    OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %compute "main" %data %raw
    ENTRY
    OpExecutionMode %compute LocalSize 1 1 1
    OpDecorate %block Block OpMemberDecorate %block 0 Offset 8 OpMemberDecorate %block 1 Offset 16
    OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
    OpDecorate %raw DescriptorSet 0 OpDecorate %raw Binding 1
    %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %bool = OpTypeBool
    %double = OpTypeFloat 64 %block = OpTypeStruct %double %double
    %to_block = OpTypePointer StorageBuffer %block %to_double = OpTypePointer StorageBuffer %double
    %untyped = OpTypeUntypedPointerKHR StorageBuffer
    %0 = OpConstant %uint 0 %1 = OpConstant %uint 1 %value = OpConstant %double 2
    %data = OpVariable %to_block StorageBuffer
    %raw = OpUntypedVariableKHR %untyped StorageBuffer %block
    %work = OpFunction %void None %fn %start = OpLabel
    %first = OpAccessChain %to_double %data %0 %second = OpAccessChain %to_double %data %1
    %x = OpLoad %double %first %is_nan = OpIsNan %bool %x
    %pointer = POINTER
    OpAtomicStore %pointer %1 %0 %value
    OpReturn OpFunctionEnd""" + "".join(f"""
    %{name} = OpFunction %void None %fn %{name}_start = OpLabel
    %{name}_call = OpFunctionCall %void %work OpReturn OpFunctionEnd"""
                                        for name in ("compute", "fragment"))
FRAGMENT = 'OpEntryPoint Fragment %fragment "other" %data OpExecutionMode %fragment OriginUpperLeft'


def module(pointer="OpCopyObject %to_double %second", entry=""):
    code = assemble(MODULE.replace("POINTER", pointer).replace("ENTRY", entry), "vulkan1.2")
    validate(code)
    return code


def lowered(code, *options):
    output = rewrite(code, *options)
    validate(output)
    return disassemble(output)


def form(code, *options):
    text = lowered(code, *options)
    if "OpAtomicAnd" in text:
        return "device lock" if "PhysicalStorageBuffer" in text else "shared lock"
    if "OpAtomicCompareExchange %ulong" in text:
        return "swap"
    return "native" if re.search("OpAtomic.Add[EXT]* %(u?long|double)", text) else "carry"


class Forms(unittest.TestCase):
    def test_each_target_gets_its_form(self):
        adds, sums, counts = ("int64_t", True), ("double", False), ("uint64_t", False)
        doubles = ("--fp64", "exact")
        for (kind, adds_only), target, options, in_buffer, in_shared in [
                (adds, "portable", (), "native", "native"),
                (adds, "portable", BOTH + LOCK, "carry", "carry"),
                (adds, "swiftshader", BOTH, "carry", "carry"),
                (adds, "swiftshader", BOTH + LOCK, "device lock", "carry"),
                (adds, "lavapipe-old", BOTH + LOCK, "carry", "carry"),
                (adds, "apple", ON + LOCK + ("--no-optimize",), "carry", "carry"),
                (counts, "apple", doubles, "native", "native"),
                (counts, "apple", ON + LOCK, "device lock", "shared lock"),
                (counts, "adreno", ON, "native", "shared lock"),
                (sums, "adreno", doubles + ON, "swap", "shared lock"),
                (sums, "lavapipe", doubles, "swap", "swap"),
                (sums, "lavapipe", BOTH + LOCK, "device lock", "shared lock"),
                (sums, "portable", ON + ("--device-atomics", "buffer-int64", "--device-atomics",
                                         "Buffer-Float64-Add"), "native", "shared lock")]:
            with self.subTest(kind=kind, target=target, options=options):
                self.assertEqual([form(contending(kind, is_shared, adds_only), "--target", target,
                                       *options) for is_shared in (False, True)],
                                 [in_buffer, in_shared])

    def test_one_reader_puts_all_additions_under_the_lock(self):
        code = shader("""
            layout(binding = 0) buffer A { uint64_t a; };
            layout(binding = 1) buffer B { uint64_t b; };
            void main() { atomicAdd(a, 1); atomicMax(b, 1); }""")
        self.assertEqual(lowered(code, *BOTH, *ON, *LOCK).count("OpLoopMerge"), 2)

    def test_no_atomic_of_the_device_gets_past_a_lock(self):
        options = (*ON, *LOCK, "--device-atomics", "shared-int64", "--device-atomics",
                   "shared-float64")
        for memory, other in [("shared struct { double x; } s;", "s.x"),
                              ("shared A { double x; } s; shared B { int64_t n; };", "n")]:
            code = shader(memory + f"""
                void main() {{ atomicAdd(s.x, 1.0lf); atomicExchange({other}, 1); }}""",
                          "vulkan1.2")
            self.assertEqual(lowered(code, *options).count("OpAtomicAnd"), 2)

    def test_the_lock_orders_what_the_atomic_does(self):
        text = lowered(shader("""#pragma use_vulkan_memory_model
            layout(binding = 0) buffer Data { uint64_t flag; };
            void main() {
                atomicOr(flag, 1, gl_ScopeQueueFamily, gl_StorageSemanticsImage,
                         gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable |
                         gl_SemanticsMakeVisible);
            }""", "vulkan1.3"), *BOTH, *ON, *LOCK)
        self.assertRegex(text, f"OpAtomicExchange %uint %\\w+ %uint_5 %uint_{0x4842} ")
        self.assertRegex(text, f"OpAtomicAnd %uint %\\w+ %uint_5 %uint_{0x2844} ")

    def test_a_view_keeps_what_the_driver_must_know(self):
        text = lowered(shader("""
            layout(binding = 3, set = 2) restrict buffer Data { uint64_t n, m; } all[];
            void main() { all[0].m = atomicAdd(all[nonuniformEXT(ID)].n, 1); }""", "vulkan1.2"),
                       *BOTH, *ON, *LOCK)
        self.assertEqual([text.count(word) for word in
                          ("Binding 3", "DescriptorSet 2", "Aliased", "Restrict")], [2, 2, 2, 0])
        for pointer in re.findall(r"OpAtomicIAdd %uint (%\w+)", text):
            self.assertIn(f"OpDecorate {pointer} NonUniform", text)

    def test_shared_memory_of_any_shape_is_valid(self):
        uses = ["dvec2 own[2] = {};", "dvec2 own[LENGTH];", "dmat2 own;"]
        for use, model in itertools.product(uses, ["", "#pragma use_vulkan_memory_model"]):
            code = shader(f"""{model}
                layout(constant_id = 0) const int LENGTH = 2;
                layout(binding = 0) buffer Data {{ double x; }};
                shared {use}
                void main() {{ own[0].x = x; x = atomicAdd(own[ID][1], x) + own[1].x; }}""",
                          "vulkan1.3")
            self.assertEqual(form(code, *ON, "--keep-specs"), "shared lock")

    def test_untyped_pointers(self):
        text = lowered(module("OpUntypedAccessChainKHR %untyped %block %raw %1"), *ON,
                       "--target", "adreno")
        self.assertRegex(text, r"(%\w+) = OpAccessChain \S+ \S+ %uint_0 %uint_2\n[^@]*"
                               r"OpAtomicStore \1")

    def test_a_helper_invocation_leaves_the_loop(self):
        for statement, env, test in [("", "vulkan1.1", "BuiltIn HelperInvocation"),
                                     ("demote;", "vulkan1.1", "OpIsHelperInvocationEXT")]:
            code = compile_glsl(f"""#version 460
                #extension GL_EXT_shader_atomic_float : require
                #extension GL_EXT_demote_to_helper_invocation : require
                layout(binding = 0) buffer Data {{ double x; }};
                void main() {{ {statement} atomicAdd(x, 1.0lf); }}""", "frag", env)
            self.assertIn(test, lowered(code, *ON, "--target", "adreno"))


class Refusals(unittest.TestCase):
    def test_each_names_the_instruction_and_the_cause(self):
        counts, sums = contending("uint64_t", False), contending("double", True)
        for code, options, cause in [
                (counts, BOTH + LOCK, "could hang this target, unless atomics64 is on"),
                (sums, ("--fp64", "exact", "--target", "adreno"), "could hang this target"),
                (counts, BOTH + ON, "without a lock address"),
                (counts, BOTH + ("--atomics64", "off"), "while atomics64 is off"),
                (sums, ON + ("--target", "lavapipe-old"), "may cut short"),
                (module("OpSelect %to_double %is_nan %first %second"), ON + LOCK,
                 "neither an address nor an access chain"),
                (module(entry=FRAGMENT), ON + LOCK, "choose one entry point")]:
            with self.subTest(cause), self.assertRaisesRegex(AssertionError, f"OpAtomic.*{cause}"):
                rewrite(code, *options)


if __name__ == "__main__":
    unittest.main()
