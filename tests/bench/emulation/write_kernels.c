/* write_kernels FOLDER
 * Saves each kernel as NAME.spv, and with Mesa's routines as NAME.mesa.spv where it has them. */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

static void save(const char *folder, const kernel *k, flavour with)
{
    char *path = test_format("%s/%s%s.spv", folder, k->name, with == WITH_MESA ? ".mesa" : "");
    test_code code = kernel_code(k, with);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(code.words, 1, code.size, file) != code.size || fclose(file))
        test_fail("cannot write %s", path);
    free(code.words);
    free(path);
}

int main(int argc, char **argv)
{
    assert_int_equal(argc, 2);
    for (const kernel *k = kernels; k < kernels + TEST_COUNT(kernels); k++) {
        save(argv[1], k, WITH_DOUBLES);
        if (!k->divides)
            save(argv[1], k, WITH_MESA);
    }
    return 0;
}
