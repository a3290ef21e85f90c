"""The generator is varied, sees a wrong bit, and cuts a failure down."""
import os
import subprocess
import sys
import unittest
from pathlib import Path

from generator import generate
from generator.operations import OPERATIONS
from generator.reduction import reduced
from generator.shapes import DOUBLE, array, layout, record, to_bytes
from generator.tree import LANES, STORAGE
from generator.twin import twin

CASES = [generate(seed) for seed in range(100)]
NODES = [node for case in CASES for _, node in case.program.functions.walk()]


def multiplies_doubles(case):
    return any(node.kind == "apply" and (node.detail, node.type) == ("*", DOUBLE)
               for _, node in case.program.functions.walk())


class Generator(unittest.TestCase):
    def test_a_hundred_programs_have_every_construct_and_most_operations(self):
        self.assertEqual({node.kind for node in NODES if not node.type} - {"block", "function"},
                         {"assign", "if", "switch", "loop", "break", "continue", "return", "call",
                          "subgroup", "exchange"})
        self.assertEqual({node.storage for node in NODES if node.kind == "variable"},
                         {*STORAGE, "lane"})
        used = {node.detail for node in NODES if node.kind == "apply"}
        self.assertGreater(len(used), 0.7 * len(OPERATIONS))
        self.assertGreater(sum(case.evaluation.has_divergent_exit for case in CASES), 25)

    def test_a_seed_gives_the_same_program_in_another_process(self):
        script = "from generator import generate; print([generate(i).glsl for i in range(20)])"
        text = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent,
                                       env={**os.environ, "PYTHONHASHSEED": "1"}, text=True)
        self.assertEqual(text, f"{[case.glsl for case in CASES[:20]]}\n")

    def test_the_lowest_bit_of_any_result_counts(self):
        case = next(case for case in CASES if multiplies_doubles(case) and
                    "nan" not in str(case.expected))
        type = record(*(array(each.type, LANES) for each in case.program.variables("res")))
        right = to_bytes(tuple(case.expected.values()), type)
        self.assertEqual(case.wrong(right), {})
        for offset in layout(type)[0]:
            data = bytearray(right)
            data[offset] ^= 1
            self.assertEqual(len(case.wrong(data)), 1)

    def test_a_failure_is_cut_down_to_a_few_lines(self):
        case = max(filter(multiplies_doubles, CASES[:30]), key=lambda case: len(case.glsl))
        small = reduced(case, multiplies_doubles)
        self.assertTrue(multiplies_doubles(small))
        self.assertGreater(case.glsl.count(";"), 40)
        self.assertLess(small.glsl.count(";"), 16, small.glsl)

    def test_twins_compile_and_have_no_64_bit_type(self):
        twins = [twin(case) for case in CASES[:40] if case.is_wide]
        self.assertGreater(sum(map(bool, twins)), 0.8 * len(twins))
        for each in filter(None, twins):
            self.assertNotRegex(each.glsl, r"double|64_t|dvec|dmat")
            self.assertTrue(each.code)


if __name__ == "__main__":
    unittest.main()
