#include "machine.h"

#include "vkrefit.h"

#include <GLSL.std.450.h>
#include <spirv.h>
#include <stdlib.h>

test_device *open_device_in(const precision *in)
{
    char *settings = test_format("precision=%s int64=force", in->name);
    test_device *device = test_device_open(&(test_device_params){.settings = settings});
    free(settings);
    return device;
}

/* Each operation of the family has a row of results. */
static size_t rows_before(unsigned family, unsigned operation_index)
{
    size_t rows = 0;
    for (unsigned i = 0; i < operation_index; i++)
        rows += operations[i].family == family;
    return rows;
}

machine *machine_create(test_device *device, test_code code, uint32_t family)
{
    machine *m = test_alloc(sizeof *m);
    m->buffers[0] = test_buffer_create(device, NULL, BATCH * sizeof(operands), 0);
    size_t rows = rows_before(family, operation_count);
    m->buffers[1] = test_buffer_create(device, NULL, rows * BATCH * sizeof(uint64_t), 0);
    m->inputs = m->buffers[0].data;
    VkSpecializationMapEntry entry = {0, 0, sizeof family};
    m->compute = test_compute_create(
        device, &(test_compute_params){
                    .code = code,
                    .specialization = &(VkSpecializationInfo){1, &entry, sizeof family, &family},
                    .bindings = {{.buffers = &m->buffers[0]}, {.buffers = &m->buffers[1]}},
                });
    return m;
}

void machine_destroy(machine *m)
{
    test_device *device = m->compute.device;
    test_compute_destroy(&m->compute);
    test_buffer_destroy(device, &m->buffers[0]);
    test_buffer_destroy(device, &m->buffers[1]);
    free(m);
}

void machine_run(machine *m, unsigned count)
{
    m->compute.params.groups[0] = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    test_compute_dispatch(&m->compute);
}

const uint64_t *machine_results(const machine *m, unsigned operation_index)
{
    const uint64_t *results = m->buffers[1].data;
    return results + BATCH * rows_before(operations[operation_index].family, operation_index);
}

static vkrefit_output *lowered(test_code code, uint32_t family, const precision *in)
{
    vkrefit_module *module = NULL;
    vkrefit_output *output = NULL;
    vkrefit_parse_params source = {sizeof source, code.words, code.size, NULL};
    vkrefit_spec_entry entry = {0, 0, sizeof family};
    vkrefit_rewrite_params params = {
        .struct_size = sizeof params,
        .specialization = &(vkrefit_specialization){1, &entry, sizeof family, &family},
        .fp64 = in == &fast_precision ? VKREFIT_FP64_FAST : VKREFIT_FP64_EXACT,
        .int64 = VKREFIT_INT64_EXACT,
    };
    assert_int_equal(vkrefit_module_parse(&source, &module, NULL), VKREFIT_OK);
    assert_int_equal(vkrefit_module_rewrite(module, &params, &output, NULL), VKREFIT_OK);
    vkrefit_module_destroy(module);
    return output;
}

static uint32_t *put(uint32_t *out, const uint32_t *words)
{
    uint32_t count = words[0] >> SpvWordCountShift;
    memcpy(out, words, count * sizeof *words);
    return out + count;
}

test_code skewed_code(test_code code, uint32_t family, const precision *in, float factor)
{
    vkrefit_output *output = lowered(code, family, in);
    uint32_t *words = test_alloc(3 * output->code_size);
    memcpy(words, output->code, 5 * sizeof *words);
    uint32_t *bound = &words[3];
    uint32_t constant = (*bound)++;
    uint32_t factor_bits = 0;
    memcpy(&factor_bits, &factor, sizeof factor);

    uint32_t *out = words + 5;
    const uint32_t *end = output->code + output->code_size / sizeof *words;
    for (const uint32_t *at = output->code + 5; at < end; at += at[0] >> SpvWordCountShift) {
        uint32_t *copy = out;
        uint32_t op = at[0] & SpvOpCodeMask;
        out = put(out, at);
        if (op == SpvOpTypeFloat) {
            out = put(out, (uint32_t[]){4 << 16 | SpvOpConstant, at[1], constant, factor_bits});
        } else if (op == SpvOpFDiv || (op == SpvOpExtInst && at[4] == GLSLstd450InverseSqrt)) {
            copy[2] = (*bound)++;
            out = put(out, (uint32_t[]){5 << 16 | SpvOpFMul, at[1], at[2], copy[2], constant});
        }
    }
    assert_true(*bound > constant + 1);
    vkrefit_output_destroy(output);
    return (test_code){words, (size_t)(out - words) * sizeof *words};
}
