#include "reflect/reflect.h"

#include <string.h>

enum {
    AXES = 3,
    WORKGROUP_STAGES = 0x20 | 0x40 | 0x80, /* compute, task and mesh */
};

static bool is_chosen(const vkr_reflector *r, vkr_id entry_point)
{
    const vkrefit_reflect_params *params = &r->params;
    return (!params->entry_point ||
            !strcmp(params->entry_point, vkr_string(&r->ir, entry_point, 3))) &&
           (!params->stages ||
            (params->stages & vkr_stage_of_model(vkr_word(&r->ir, entry_point, 1))));
}

static vkr_id find_workgroup_size_constant(const vkr_ir *ir)
{
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        if (vkr_is(ir, id, VKR_CONSTANT | VKR_SPEC_CONSTANT) &&
            vkr_decoration_value(ir, id, VKR_NO_MEMBER, SpvDecorationBuiltIn, VKREFIT_ABSENT) ==
                SpvBuiltInWorkgroupSize)
            return id;
    return 0;
}

/* By function ID: its LocalSize or LocalSizeId. */
static const vkr_id *find_size_modes(const vkr_ir *ir)
{
    vkr_id *modes = VKR_NEW(ir->arena, vkr_id, ir->count);
    VKR_EACH_ID (id, ir->sections[VKR_EXECUTION_MODES]) {
        uint32_t mode = vkr_word(ir, id, 2);
        if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId)
            modes[vkr_operand(ir, id, 1)] = id;
    }
    return modes;
}

/* A composite constant and both execution modes have their three sizes from word 3 on. */
static void describe_local_size(const vkr_reflector *r, vkrefit_entry_point *entry, vkr_id source)
{
    const vkr_ir *ir = &r->ir;
    bool replicates = ir->insts[source].op == VKR_OP_CONSTANT_REPLICATE ||
                      ir->insts[source].op == VKR_OP_SPEC_CONSTANT_REPLICATE;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        uint32_t index = replicates ? 3 : 3 + axis;
        vkr_id size = vkr_operand(ir, source, index);
        const vkrefit_constant *constant =
            vkr_is(ir, size, VKR_SPEC_CONSTANT) ? r->described[size] : NULL;
        entry->local_size[axis] =
            size ? (uint32_t)vkr_specialized_bits(r, size) : vkr_word(ir, source, index);
        entry->local_size_constant_ids[axis] = constant ? constant->constant_id : VKREFIT_ABSENT;
    }
}

static const vkrefit_variable **list_interface(const vkr_reflector *r, vkr_id entry_point,
                                               SpvStorageClass storage, uint32_t *count)
{
    const vkrefit_variable **list =
        VKR_NEW_RAW(r->lasting, const vkrefit_variable *, vkr_word_count(&r->ir, entry_point));
    VKR_EACH_ID_OPERAND (at, &r->ir, entry_point) {
        const vkrefit_variable *variable =
            vkr_is_variable(&r->ir, at.id) ? r->described[at.id] : NULL;
        if (variable && variable->storage_class == storage)
            list[(*count)++] = variable;
    }
    return list;
}

void vkr_reflect_entry_points(vkr_reflector *r)
{
    const vkr_ir *ir = &r->ir;
    const vkrefit_entry_point **list =
        VKR_NEW_RAW(r->lasting, const vkrefit_entry_point *, ir->sections[VKR_ENTRY_POINTS].count);
    r->result->entry_points = list;
    vkr_id overriding_size = find_workgroup_size_constant(ir);
    const vkr_id *size_modes = find_size_modes(ir);
    VKR_EACH_ID (id, ir->sections[VKR_ENTRY_POINTS]) {
        if (!is_chosen(r, id))
            continue;
        vkrefit_entry_point *entry = VKR_NEW(r->lasting, vkrefit_entry_point, 1);
        entry->name = vkr_keep_string(r, id, 3);
        entry->stage = vkr_stage_of_model(vkr_word(ir, id, 1));
        entry->inputs = list_interface(r, id, SpvStorageClassInput, &entry->input_count);
        entry->outputs = list_interface(r, id, SpvStorageClassOutput, &entry->output_count);
        vkr_id size = overriding_size ? overriding_size : size_modes[vkr_operand(ir, id, 2)];
        describe_local_size(r, entry, entry->stage & WORKGROUP_STAGES ? size : 0);
        list[r->result->entry_point_count++] = entry;
    }
}
