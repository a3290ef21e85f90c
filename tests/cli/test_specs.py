"""--spec: names, IDs and values. The expected bits come from Python's own conversions."""
import math
import random
import struct
import unittest

from testbed import assemble, disassemble, rewrite
from tool_case import CONSTANTS, HEADER, MAIN, ToolCase

CODE = CONSTANTS.read_bytes()
FORMATS = {"FLAG": "I", "COUNT": "i", "MASK": "I", "GAIN": "f", "STEP": "d", "BIG": "q",
           "TINY": "b", "SHORT": "H", "HALF": "e"}

GOOD = {
    "FLAG": {"false": 0, "TRUE": 1, "0": 0, " False\r": 0},
    "COUNT": {"12": 12, "+12": 12, "010": 10, "-2147483648": -2**31, "0xFFFFFFFF": -1,
              "-0x10": -16, "2147483647": 2**31 - 1},
    "MASK": {"4294967295": 2**32 - 1, "0XaB": 0xAB},
    "BIG": {"-9223372036854775808": -2**63, "9007199254740993": 2**53 + 1},
    "TINY": {"-128": -128, "127": 127, "0x80": -128},
    "SHORT": {"65535": 65535},
    # The last is just above a tie, which rounding through a double would lose.
    "GAIN": {"2": 2, "-1.5e-3": -1.5e-3, "0x1.8p1": 3, "-0": -0.0, "inf": math.inf, "1e-45": 1e-45,
             "1.00000005960464477539062500000001": 1 + 2**-23},
    "STEP": {"0.3": 0.3, "5e-324": 5e-324, "1e308": 1e308, "-INF": -math.inf},
    "HALF": {"0.1": 0.1, "65519": 65504, "6e-8": 6e-8, "2049": 2048, "2051": 2052, "2047.9": 2048},
}
BAD = {
    "FLAG": ["2", "yes please", "1.0"],
    "COUNT": ["2147483648", "-2147483649", "0x100000000", "-0xFFFFFFFF", "1.5", "true", "12abc",
              "--1", "0x", " "],
    "MASK": ["-1", "4294967296", "bits:0x100000000"],
    "BIG": ["9223372036854775808", "99999999999999999999"],
    "TINY": ["128", "-129", "bits:0x100"],
    "GAIN": ["1e39", "1e-46", "0x3f800000", "1,5", "true"],
    "STEP": ["1e309", "1e-400"],
    "HALF": ["65520", "1e-8"],
}


def raw(name, value):
    return f"--spec={name}=bits:0x{struct.pack('>' + FORMATS[name], value).hex()}"


class Values(ToolCase):
    def rewritten(self, *options):
        return self.tool("rewrite", *options, CONSTANTS, "-o", "-")[0]

    def test_raw_bits_reach_the_module(self):
        text = disassemble(rewrite(CODE, raw("STEP", 2.5), raw("TINY", -100), raw("COUNT", -77),
                                   raw("SHORT", 40000), raw("BIG", -2**40), "--spec=0=48"))
        for constant in ("%double 2.5", "%char -100", "%int -77", "%ushort 40000", "%uint 48",
                         f"%long {-2**40}"):
            self.assertIn(f"OpConstant {constant}\n", text)

    def test_good_values(self):
        for name, cases in GOOD.items():
            for text, value in cases.items():
                with self.subTest(name=name, text=text):
                    self.assertEqual(self.rewritten("--spec", f"{name}={text}"),
                                     self.rewritten(raw(name, value)))

    def test_bad_values(self):
        for name, cases in BAD.items():
            for text in cases:
                with self.subTest(name=name, text=text):
                    self.assertRegex(self.refused("--spec", f"{name}={text}", CONSTANTS),
                                     f"--spec {name}=.*type is .*takes")

    def test_printed_values_read_back(self):
        generator = random.Random(1)
        for _ in range(20):
            given = [f"--spec={name}=bits:{generator.getrandbits(8 * struct.calcsize(form))}"
                     for name, form in FORMATS.items()]
            printed = [f"--spec={each['id']}={each['value']}"
                       for each in self.reflect(CONSTANTS, *given)["specialization_constants"]]
            self.assertEqual(self.rewritten(*printed), self.rewritten(*given), printed)

    def test_id_name_spaces_and_repeats(self):
        wanted = self.rewritten("--spec", "COUNT=5")
        self.assertNotEqual(wanted, self.rewritten())
        self.assertEqual(wanted, self.rewritten("--spec", " 2 = 5 "))
        self.assertEqual(wanted, self.rewritten("--spec", "2=9", "--spec", "COUNT=5"))
        self.assertEqual(wanted, self.rewritten("--spec=2=5", "--spec=77=1",
                                                "--ignore-unknown-specs"))

    def test_an_unknown_constant_lists_the_real_ones(self):
        for wrong in "CUONT", "count", "77", "4294967298":
            message = self.refused("--spec", f"{wrong}=1", CONSTANTS)
            for part in f"'{wrong}'", "2: int COUNT = -3", "5: double STEP = 0.1", "0: uint = 1":
                self.assertIn(part, message)

    def test_a_name_that_two_constants_have(self):
        twins = self.file("in.spv", assemble(HEADER + """
            OpName %a "N"\nOpName %b "N"\nOpDecorate %a SpecId 1\nOpDecorate %b SpecId 2
            %int = OpTypeInt 32 1\n%a = OpSpecConstant %int 1\n%b = OpSpecConstant %int 2
            """ + MAIN))
        self.assertIn("give the ID", self.refused("--spec", "N=3", twins))


if __name__ == "__main__":
    unittest.main()
