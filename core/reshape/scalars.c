#include "reshape/scalars.h"

enum {
    /* The scalars and the composites in all. Two 4 by 4 matrices fit. */
    MAX_NODES = 48
};

const uint8_t *vkr_count_scalars(const vkr_ir *ir)
{
    uint8_t *scalars = VKR_NEW(ir->arena, uint8_t, ir->count);
    uint8_t *nodes = VKR_NEW(ir->arena, uint8_t, ir->count);
    VKR_EACH_ID (type, ir->sections[VKR_GLOBALS]) {
        if (vkr_op(ir, type) == SpvOpTypeBool || vkr_scalar_width(ir, type) >= 32) {
            scalars[type] = nodes[type] = 1;
            continue;
        }
        uint32_t parts = vkr_part_count(ir, type), scalar_count = 0, node_count = 1;
        for (uint32_t i = 0; i < parts && node_count <= MAX_NODES; i++) {
            vkr_id part = vkr_part_type(ir, type, i);
            scalar_count += scalars[part];
            node_count += scalars[part] ? nodes[part] : MAX_NODES;
        }
        if (node_count <= MAX_NODES) {
            scalars[type] = (uint8_t)scalar_count;
            nodes[type] = (uint8_t)node_count;
        }
    }
    return scalars;
}
