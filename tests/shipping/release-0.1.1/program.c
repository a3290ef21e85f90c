/* program IN.spv OUT.spv: calls every function of release 0.1.1, with every flag. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkrefit.h>

static long live_allocations;

static void *allocate(void *user, size_t size)
{
    ++*(long *)user;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    *(long *)user -= memory != NULL;
    free(memory);
}

static const vkrefit_allocator allocator = {&live_allocations, allocate, release};

static void describe(const vkrefit_module *module)
{
    const vkrefit_reflect_params params = {sizeof params, "main", 0, 0, NULL, &allocator};
    vkrefit_reflection *all;
    assert(vkrefit_module_reflect(module, &params, &all, NULL) == VKREFIT_OK);
    printf("%s %u", all->entry_points[0]->name, all->entry_points[0]->local_size[0]);
    for (uint32_t i = 0; i < all->constant_count; i++)
        printf(" %s:%u", all->constants[i]->name, all->constants[i]->size);
    const vkrefit_member *last = all->variables[0]->type->members[1];
    printf(" %s@%u\n", last->name, last->offset);
    assert(all->variables[0]->location == VKREFIT_ABSENT);
    vkrefit_reflection_destroy(all);
}

static void rewrite(const vkrefit_module *module, const vkrefit_parse_params *input, FILE *out)
{
    const vkrefit_spec_entry entry = {0, 0, sizeof(double)};
    const vkrefit_specialization factor = {1, &entry, sizeof(double), &(double){-1.5}};
    /* What follows the structure is not the library's to read. */
    struct {
        vkrefit_rewrite_params params;
        char after[256];
    } given;
    memset(&given, 0xff, sizeof given);
    given.params = (vkrefit_rewrite_params){.struct_size = sizeof given.params,
                                            .entry_point = "main",
                                            .stages = 0x20,
                                            .specialization = &factor,
                                            .fp64 = VKREFIT_FP64_EXACT,
                                            .int64 = VKREFIT_INT64_EXACT};
    for (uint32_t flag = 1; flag <= VKREFIT_REWRITE_WRAP_ARITHMETIC; flag *= 2) {
        given.params.flags = flag;
        vkrefit_output *first, *second;
        assert(vkrefit_module_rewrite(module, &given.params, &first, NULL) == VKREFIT_OK);
        assert(!vkrefit_code_rewrite(input->code, input->code_size, &given.params, &second, NULL));
        assert(first->emulated == (VKREFIT_FEATURE_FLOAT64 | VKREFIT_FEATURE_INT64));
        assert(!first->passed_through && first->code_size == second->code_size);
        assert(!vkrefit_code_features(first->code, first->code_size));
        if (flag == VKREFIT_REWRITE_KEEP_SPECS)
            assert(fwrite(first->code, first->code_size, 1, out) == 1);
        vkrefit_output_destroy(first);
        vkrefit_output_destroy(second);
    }
}

int main(int argc, char **argv)
{
    static char code[1 << 16];
    assert(argc == 3 && *vkrefit_version());
    FILE *in = fopen(argv[1], "rb"), *out = fopen(argv[2], "wb");
    assert(in && out);
    vkrefit_parse_params input = {sizeof input, code, 8, &allocator};
    vkrefit_module *module;
    vkrefit_error error;
    assert(vkrefit_module_parse(&input, &module, &error) == VKREFIT_ERROR_INVALID_MODULE);
    assert(*error.message);

    input.code_size = fread(code, 1, sizeof code, in);
    assert(vkrefit_module_parse(&input, &module, &error) == VKREFIT_OK);
    assert(vkrefit_module_footprint(module) && live_allocations);
    describe(module);
    rewrite(module, &input, out);
    vkrefit_module_destroy(module);
    return live_allocations || fclose(in) || fclose(out);
}
