"""Seeded random block layouts give the same bytes as native doubles, padding included."""
import argparse
import unittest

from blocks import BUFFER_BYTES, INDICES, Generator
from comparison import PRECISIONS, Comparison, ints, noise
from testbed import DRIVER, Uniform, compile_glsl, rewrite, validate

ENVIRONMENTS = ("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3")


def layout_rules(text):
    """The options of spirv-val that the shader needs, and no more."""
    if ", scalar," in text:
        return ["--scalar-block-layout"]
    return ["--uniform-buffer-standard-layout"] if "binding = 1, std430" in text else []


class Layouts(Comparison):
    seeds = range(0)

    def test_random_layouts(self):
        for seed in self.seeds:
            text = Generator(seed).shader()
            environment = ENVIRONMENTS[seed % len(ENVIRONMENTS)]
            with self.subTest(seed=seed, shader=text):
                code = compile_glsl(text, env=environment)
                validate(rewrite(code, "--fp64", "exact", "--int64", "exact"), environment,
                         layout_rules(text))
                self.compare(code, [noise(BUFFER_BYTES, 1), Uniform(noise(BUFFER_BYTES, 2)),
                                    ints(*INDICES) + noise(16), noise(BUFFER_BYTES, 3)],
                             [PRECISIONS[seed % len(PRECISIONS)]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layouts", type=int, default=6)
    parser.add_argument("--first-seed", type=int, default=1000 * DRIVER.startswith("lavapipe"))
    options, rest = parser.parse_known_args()
    Layouts.seeds = range(options.first_seed, options.first_seed + options.layouts)
    unittest.main(argv=[parser.prog, *rest])
