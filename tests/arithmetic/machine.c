#include "machine.h"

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

machine *machine_on_device(test_device *device, test_code code, uint32_t family)
{
    machine *m = test_alloc(sizeof *m);
    m->buffers[0] = test_buffer_create(device, NULL, BATCH * sizeof(operands), 0);
    size_t rows = rows_before(family, operation_count);
    m->buffers[1] = test_buffer_create(device, NULL, rows * BATCH * sizeof(uint64_t), 0);
    m->inputs = m->buffers[0].data;
    m->results = m->buffers[1].data;
    VkSpecializationMapEntry entry = {0, 0, sizeof family};
    m->compute = test_compute_create(
        device, &(test_compute_params){
                    .code = code,
                    .specialization = &(VkSpecializationInfo){1, &entry, sizeof family, &family},
                    .bindings = {{.buffers = &m->buffers[0]}, {.buffers = &m->buffers[1]}},
                });
    return m;
}

static vkrefit_output *lowered(test_code code, uint32_t family, const model_params *params)
{
    /* As operations.comp numbers them. */
    uint32_t values[8] = {family, params->constants != NULL};
    vkrefit_spec_entry entries[TEST_COUNT(values)];
    if (params->constants)
        memcpy(&values[2], params->constants, sizeof *params->constants);
    for (uint32_t i = 0; i < TEST_COUNT(values); i++)
        entries[i] = (vkrefit_spec_entry){i, i * sizeof *values, sizeof *values};
    const vkrefit_rewrite_params request = {
        .struct_size = sizeof request,
        .specialization =
            &(vkrefit_specialization){TEST_COUNT(values), entries, sizeof values, values},
        .fp64 = params->in == &fast_precision  ? VKREFIT_FP64_FAST
                : params->in == &f32_precision ? VKREFIT_FP64_F32
                                               : VKREFIT_FP64_EXACT,
        .int64 = VKREFIT_INT64_EXACT,
        .target = model_target(params->target),
        .compact = VKREFIT_COMPACT_NEVER,
    };
    vkrefit_output *output = NULL;
    vkrefit_error error;
    if (vkrefit_code_rewrite(code.words, code.size, &request, &output, &error) != VKREFIT_OK)
        test_fail("%s", error.message);
    return output;
}

machine *machine_on_model(test_code code, uint32_t family, const model_params *params)
{
    machine *m = test_alloc(sizeof *m);
    m->inputs = test_alloc(BATCH * sizeof *m->inputs);
    m->results = test_alloc(rows_before(family, operation_count) * BATCH * sizeof *m->results);
    m->lowered = lowered(code, family, params);
    liberties taken = params->taken;
    taken.always_fuses = (model_target(params->target)->abilities & VKREFIT_HAS_FUSED_FMA) != 0;
    m->model = model_create(m->lowered->code, m->lowered->code_size, taken,
                            (void *const[]){m->inputs, m->results});
    return m;
}

void machine_destroy(machine *m)
{
    if (m->model) {
        model_destroy(m->model);
        vkrefit_output_destroy(m->lowered);
        free(m->inputs);
        free(m->results);
    } else {
        test_device *device = m->compute.device;
        test_compute_destroy(&m->compute);
        test_buffer_destroy(device, &m->buffers[0]);
        test_buffer_destroy(device, &m->buffers[1]);
    }
    free(m);
}

void machine_run(machine *m, unsigned count)
{
    if (m->model) {
        for (unsigned i = 0; i < count; i++)
            model_run(m->model, i);
        return;
    }
    m->compute.params.groups[0] = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    test_compute_dispatch(&m->compute);
}

const uint64_t *machine_results(const machine *m, unsigned operation_index)
{
    return m->results + BATCH * rows_before(operations[operation_index].family, operation_index);
}
