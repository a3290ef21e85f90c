#include "reshape/scalars.h"

const uint16_t *vkr_count_scalars(const vkr_ir *ir, uint32_t most_nodes)
{
    uint16_t *scalars = VKR_NEW(ir->arena, uint16_t, ir->count);
    uint16_t *nodes = VKR_NEW(ir->arena, uint16_t, ir->count);
    VKR_EACH_ID (type, ir->sections[VKR_GLOBALS]) {
        if (vkr_op(ir, type) == SpvOpTypeBool || vkr_scalar_width(ir, type) >= 32) {
            scalars[type] = nodes[type] = 1;
            continue;
        }
        uint32_t parts = vkr_part_count(ir, type), scalar_count = 0, node_count = 1;
        for (uint32_t i = 0; i < parts && node_count <= most_nodes; i++) {
            vkr_id part = vkr_part_type(ir, type, i);
            scalar_count += scalars[part];
            node_count += scalars[part] ? nodes[part] : most_nodes;
        }
        if (node_count <= most_nodes) {
            scalars[type] = (uint16_t)scalar_count;
            nodes[type] = (uint16_t)node_count;
        }
    }
    return scalars;
}
