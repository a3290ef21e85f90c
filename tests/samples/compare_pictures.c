/* compare-pictures A.png B.png TOLERANCE
 * Prints the share of pixels in which some channel differs by more than TOLERANCE. */
#include "testbed.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static uint8_t *read_rgb(const char *path, size_t *pixel_count)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        test_fail("%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGB;
    *pixel_count = (size_t)image.width * image.height;
    uint8_t *rgb = test_alloc(3 * *pixel_count);
    if (!png_image_finish_read(&image, NULL, rgb, 0, NULL))
        test_fail("%s: %s", path, image.message);
    return rgb;
}

int main(int argc, char **argv)
{
    assert_int_equal(argc, 4);
    size_t count, other_count, different = 0;
    uint8_t *a = read_rgb(argv[1], &count), *b = read_rgb(argv[2], &other_count);
    assert_int_equal(count, other_count);
    long tolerance = strtol(argv[3], NULL, 10);
    for (size_t i = 0; i < 3 * count; i += 3) {
        different += abs(a[i] - b[i]) > tolerance || abs(a[i + 1] - b[i + 1]) > tolerance ||
                     abs(a[i + 2] - b[i + 2]) > tolerance;
    }
    printf("%f\n", (double)different / (double)count);
    free(a);
    free(b);
    return 0;
}
