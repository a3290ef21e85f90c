/* Runs the operations of one family on the device. */
#ifndef ARITHMETIC_MACHINE_H
#define ARITHMETIC_MACHINE_H

#include "operations.h"

typedef struct machine {
    test_buffer buffers[2];
    operands *inputs; /* BATCH of them */
    test_compute compute;
} machine;

test_device *open_device_in(const precision *in);

/* Release it with machine_destroy. */
machine *machine_create(test_device *device, test_code code, uint32_t family);
void machine_destroy(machine *m);

/* Runs all the family's operations on at least the first `count` inputs. */
void machine_run(machine *m, unsigned count);
const uint64_t *machine_results(const machine *m, unsigned operation_index);

/* The family's code, already lowered, with each float divide and inverse square root scaled by
 * `factor`, as on a device that does not round them correctly. */
test_code skewed_code(test_code code, uint32_t family, const precision *in, float factor);

#endif
