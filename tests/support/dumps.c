/* Checks what the layer gave the driver. */
#include "testbed.h"

#include <glob.h>
#include <spirv.h>
#include <stdio.h>
#include <stdlib.h>

static void check_dump(const test_device *device, const char *path, FILE *listing)
{
    test_code code = test_load(path);
    test_validate(code);
    if (device->forbid_float64 && test_has_capability(code, SpvCapabilityFloat64))
        test_fail("the driver got Float64 in %s", path);
    if (device->forbid_int64 && test_has_capability(code, SpvCapabilityInt64))
        test_fail("the driver got Int64 in %s", path);
    if (listing) {
        char *text = test_disassemble(code);
        fputs(text, listing);
        free(text);
    }
    free(code.words);
}

/* Takes a dump out of later checks' sight, but leaves it for TEST_KEEP. */
static void mark_checked(const char *path)
{
    char *checked = test_format("%s.checked", path);
    assert_int_equal(rename(path, checked), 0);
    free(checked);
}

unsigned test_check_dumps(test_device *device, char **text)
{
    size_t text_size;
    FILE *listing = text ? open_memstream(text, &text_size) : NULL;
    glob_t found = {0};
    if (device->dump_dir) {
        char *pattern = test_format("%s/*.out.spv", device->dump_dir);
        glob(pattern, 0, NULL, &found);
        free(pattern);
    }
    unsigned count = (unsigned)found.gl_pathc;
    for (unsigned i = 0; i < count; i++) {
        check_dump(device, found.gl_pathv[i], listing);
        mark_checked(found.gl_pathv[i]);
    }
    globfree(&found);
    if (listing)
        fclose(listing);

    device->dumps_checked += count;
    if (device->dump_dir && device->made_pipeline && device->dumps_checked == 0)
        test_fail("the layer dumped nothing, so it did not rewrite the shaders");
    return count;
}
