"""VkFFT's double-precision transform through the layer."""
import unittest

from testbed import call


class VkFFT(unittest.TestCase):
    def test_error_is_that_of_doubles(self):
        for length in 1024, 1000:
            with self.subTest(length=length):
                error = float(call("vkfft", "precision=exact", str(length)).split()[-3])
                print(f"N = {length}: relative error {error:.2g}")
                self.assertLess(error, 1e-15)


if __name__ == "__main__":
    unittest.main()
