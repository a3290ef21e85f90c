"""The parser and the emitter work in batches. Nothing may depend on where one ends."""
import struct
import unittest

from frame import PassTest, compute
from testbed import assemble, rewrite

BATCH = 512
SHIFTS = range(BATCH - 20, BATCH + 2)

SUM_BELOW_X = """
    OpBranch %before
    %before = OpLabel  OpBranch %head
    %head = OpLabel
    %i = OpPhi %uint %u0 %before %next %body  %sum = OpPhi %uint %start %before %more %body
    %again = OpULessThan %bool %i %x
    OpLoopMerge %done %body None  OpBranchConditional %again %body %done
    %body = OpLabel  %more = OpIAdd %uint %sum %i  %next = OpIAdd %uint %i %u1  OpBranch %head
    %done = OpLabel  OpStore %out %sum"""


def count_up(steps):
    """Makes %start, which is %x plus `steps`."""
    names = ["%x", *(f"%step{i}" for i in range(1, steps)), "%start"]
    return "".join(f"{new} = OpIAdd %uint {old} %u1\n" for old, new in zip(names, names[1:]))


def with_sparse_numbers(code):
    return code[:12] + struct.pack("I", 1 << 20) + code[16:]


class Batches(PassTest):
    def test_a_loop_across_the_end_of_a_batch(self):
        for steps in SHIFTS:
            with self.subTest(steps):
                code = assemble(compute(count_up(steps) + SUM_BELOW_X))
                self.check(code, gives={0: steps, 4: steps + 10})
                self.assertEqual(rewrite(with_sparse_numbers(code)), self.output)

    def test_a_use_before_its_definition_is_refused_anywhere_in_a_batch(self):
        for steps in SHIFTS:
            early = "%a = OpIAdd %uint %b %start  %b = OpIAdd %uint %x %x"
            with self.subTest(steps), self.assertRaisesRegex(AssertionError, "before its def"):
                rewrite(assemble(compute(count_up(steps) + early)))

    def test_instructions_that_are_further_apart_than_16_bits_can_count(self):
        texts = "".join(f'OpSourceExtension "{letter * 100_000}"\n' for letter in "abc")
        self.check(compute(count_up(3) + SUM_BELOW_X, notes=texts), gives={4: 13},
                   counts={"OpSourceExtension": 3})

    def test_sections_out_of_order_are_put_in_order(self):
        late = compute("OpStore %out %u7", declare='OpName %out "out"')
        self.assertEqual(rewrite(assemble(late)),
                         rewrite(assemble(compute("OpStore %out %u7", notes='OpName %out "out"'))))


if __name__ == "__main__":
    unittest.main()
