"""SwiftShader loses a NoContraction function of constants that feeds a phi. Freezing a constant
must not bring that about in a shader that worked."""
import struct
import unittest

from frame import compute
from testbed import Device, assemble


def shader(function):
    return assemble(compute(f"""
        OpSelectionMerge %join None  OpBranchConditional %x_set %then %join
        %then = OpLabel  %y = OpExtInst %float %glsl {function}  OpBranch %join
        %join = OpLabel  %z = OpPhi %float %f1 %entry %y %then
        %r = OpConvertFToU %uint %z  OpStore %out %r""", notes="""OpDecorate %y NoContraction
        OpDecorate %S SpecId 9""", head='%glsl = OpExtInstImport "GLSL.std.450"',
                            declare="%S = OpSpecConstant %float 16"))


class PreciseFunctions(unittest.TestCase):
    def test_a_frozen_operand(self):
        with Device(native=True) as alone, Device() as layer:
            for function, value in ("FMax %S %f1", 16), ("Sqrt %S", 4), ("Fma %S %S %f1", 257):
                for device in alone, layer:
                    (rows,) = device.run(shader(function), [struct.pack("4I", 0, 0, 1, 0)], [2])
                    self.assertEqual(struct.unpack("4I", rows), (0, 1, 1, value), function)


if __name__ == "__main__":
    unittest.main()
