/* Runs the operations of one family, on the device or on the host's model of one. */
#ifndef ARITHMETIC_MACHINE_H
#define ARITHMETIC_MACHINE_H

#include "model.h"
#include "operations.h"
#include "vkrefit.h"

typedef struct machine {
    operands *inputs; /* BATCH of them */
    uint64_t *results;

    test_buffer buffers[2];
    test_compute compute;

    vkrefit_output *lowered;
    model *model; /* NULL on the device */
} machine;

test_device *open_device_in(const precision *in);

typedef struct model_params {
    const precision *in;
    const char *target;
    liberties taken;
    const operands *constants; /* NULL, or what stands in for the inputs */
} model_params;

/* Release these with machine_destroy. */
machine *machine_on_device(test_device *device, test_code code, uint32_t family);
machine *machine_on_model(test_code code, uint32_t family, const model_params *params);
void machine_destroy(machine *m);

/* Runs all the family's operations on at least the first `count` inputs. */
void machine_run(machine *m, unsigned count);
const uint64_t *machine_results(const machine *m, unsigned operation_index);

#endif
