"""Lets a test be only the interesting part of a shader, and what must hold of its output."""
import re
import struct
import unittest

from testbed import Device, assemble, disassemble, rewrite, validate

TYPES = """
%void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool
%uint = OpTypeInt 32 0  %int = OpTypeInt 32 1  %float = OpTypeFloat 32
%uvec2 = OpTypeVector %uint 2  %uvec3 = OpTypeVector %uint 3
%vec2 = OpTypeVector %float 2  %vec4 = OpTypeVector %float 4
%local_uint = OpTypePointer Function %uint  %buffer_uint = OpTypePointer StorageBuffer %uint
%true = OpConstantTrue %bool  %false = OpConstantFalse %bool  %f1 = OpConstant %float 1
%T = OpSpecConstantTrue %bool  %F = OpSpecConstantFalse %bool  %N = OpSpecConstant %uint 2
""" + "".join(f"%u{i} = OpConstant %uint {i}\n" for i in range(10))

SPEC_IDS = "OpDecorate %T SpecId 0  OpDecorate %F SpecId 1  OpDecorate %N SpecId 2"


def stage(model, interface="", head="", modes="", notes="", declare="", body="", functions=""):
    """Assembly with TYPES. %T, %F and %N are the specialization constants 0 to 2."""
    memory_model = "" if "OpMemoryModel" in head else "OpMemoryModel Logical GLSL450"
    return f"""OpCapability Shader {head} {memory_model}
        OpEntryPoint {model} %main "main" {interface} {modes}
        {notes} {SPEC_IDS} {TYPES} {declare}
        %main = OpFunction %void None %action  %entry = OpLabel
        {body}
        OpReturn OpFunctionEnd {functions}"""


def compute(body="", variables="", notes="", declare="", modes="", **rest):
    """`body` has a run-time input %x, %x_set for x != 0, and stores its result to %out."""
    size = "" if "LocalSizeId" in modes else "OpExecutionMode %main LocalSize 1 1 1"
    return stage("GLCompute", "%group " + rest.pop("interface", ""), **rest,
                 modes=f"{modes} {size}", notes=notes + """
        OpDecorate %group BuiltIn WorkgroupId  OpDecorate %rows ArrayStride 8
        OpDecorate %Data Block  OpMemberDecorate %Data 0 Offset 0
        OpDecorate %data DescriptorSet 0  OpDecorate %data Binding 0""", declare="""
        %rows = OpTypeRuntimeArray %uvec2  %Data = OpTypeStruct %rows
        %Data_p = OpTypePointer StorageBuffer %Data  %data = OpVariable %Data_p StorageBuffer
        %group_p = OpTypePointer Input %uvec3  %group = OpVariable %group_p Input
        """ + declare, body=variables + """
        %ids = OpLoad %uvec3 %group  %row = OpCompositeExtract %uint %ids 0
        %in = OpAccessChain %buffer_uint %data %u0 %row %u0  %x = OpLoad %uint %in
        %out = OpAccessChain %buffer_uint %data %u0 %row %u1  %x_set = OpINotEqual %bool %x %u0
        """ + body)


class PassTest(unittest.TestCase):
    device = Device(native=True, validation="off", extensions="all")

    @classmethod
    def tearDownClass(cls):
        cls.device.close()

    def check(self, shader, options="", *, has=(), lacks=(), counts=None, gives=None, spec=None,
              env="vulkan1.1", valid=True):
        """Rewrites valid assembly or code, and returns the valid output's disassembly.

        has, lacks, counts: regular expressions. gives: the %out that each %x leads to on a driver.
        """
        code = assemble(shader, env) if isinstance(shader, str) else shader
        output = self.output = rewrite(code, "--verify", *options.split())
        if valid:
            validate(code, env)
            validate(output, env)
        text = disassemble(output, ["--no-header"])
        for pattern in has:
            self.assertTrue(re.search(pattern, text, re.M), f"no {pattern} in\n{text}")
        for pattern, count in {**dict.fromkeys(lacks, 0), **(counts or {})}.items():
            self.assertEqual(len(re.findall(pattern, text, re.M)), count, f"{pattern} in\n{text}")
        if gives:
            rows = b"".join(struct.pack("II", x, 0) for x in gives)
            (rows,) = self.device.run(output, [rows], groups=[len(gives)], spec=spec)
            self.assertEqual(dict(struct.iter_unpack("II", rows)), gives, text)
        return text
