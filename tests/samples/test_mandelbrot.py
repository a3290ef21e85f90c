"""The mandelbrot sample on a device without doubles, against the host's FPU."""
import struct
import unittest

from sample_case import SampleCase
from testbed import call

# Not multiples of the workgroup's size.
WIDTH, HEIGHT = 45, 27
HEADER = struct.Struct("dddII")


def on_host(header, burning_ship):
    centre_x, centre_y, pixel_size, width, height = HEADER.unpack(header)
    buffer = bytearray(header)
    for row in range(height):
        for column in range(width):
            cx = centre_x + (column - width // 2) * pixel_size
            cy = centre_y + (height // 2 - row) * pixel_size
            x = y = magnitude = 0.0
            count = 0
            while count < 1000 and magnitude <= 1e4:
                if burning_ship:
                    x, y = abs(x), abs(y)
                x, y = x * x - y * y + cx, 2 * x * y + cy
                magnitude = x * x + y * y
                count += 1
            buffer += struct.pack("dI4x", magnitude, count)
    return bytes(buffer)


class Mandelbrot(SampleCase):
    def draw(self, *options):
        buffer = self.folder / "buffer"
        text = self.through_layer("mandelbrot", f"--width={WIDTH}", f"--height={HEIGHT}",
                                  "--buffer", buffer, "-o", self.folder / "picture.png", *options,
                                  stages=1)
        data = buffer.read_bytes()
        self.assertEqual(HEADER.unpack_from(data)[3:], (WIDTH, HEIGHT))
        self.assertGreater(len(set(struct.iter_unpack("8xI4x", data[HEADER.size:]))), 30)
        self.assertEqual(data, on_host(data[:HEADER.size], "--burning-ship" in options))
        return text

    def test_refused_without_the_layer(self):
        output = call("mandelbrot", "-o", self.folder / "picture.png", status=1)
        self.assertIn("VK_ERROR_FEATURE_NOT_PRESENT", output)

    def test_bit_exact_and_without_the_dead_branch(self):
        self.assertNotIn("fold_into_quadrant", self.draw())

    def test_the_branch_stays_when_it_is_live(self):
        text = self.draw("--burning-ship", "--re=-1.76", "--im=-0.03", "--span=0.1")
        self.assertIn("fold_into_quadrant", text)


if __name__ == "__main__":
    unittest.main()
