"""VkFFT's double-precision transform through the layer."""
import unittest

from testbed import call


class VkFFT(unittest.TestCase):
    def test_error_is_that_of_doubles(self):
        for shape in "1024", "1000", "64x64", "20x12", "32x32x32", "8x6x10":
            with self.subTest(shape):
                error = float(call("vkfft", "precision=exact", shape).split()[-3])
                print(f"{shape}: relative error {error:.2g}")
                self.assertLess(error, 1e-15)


if __name__ == "__main__":
    unittest.main()
