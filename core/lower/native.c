#include "lower/native.h"

#include "module/code.h"
#include "module/double_functions.h"
#include "routines/elementary.h"
#include "routines/linker.h"

enum {
    FIRST_ARGUMENT = 5,
    MAX_COMPONENTS = 4,
};

/* Component `index` of the result. */
static vkr_id call(vkr_linker *linker, const vkr_ir *source, vkr_id id, uint32_t index)
{
    vkr_ir *out = linker->ir;
    const vkr_elementary function = vkr_elementary_of(vkr_word(source, id, 4));
    const vkr_id type = vkr_type_of(source, id), glsl = vkr_operand(source, id, 3);
    const vkr_id bits_type = vkr_linker_type(linker, VKR_STEP_UVEC2);
    vkr_id arguments[VKR_MAX_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < function.arity; i++) {
        vkr_id x = vkr_operand(source, id, FIRST_ARGUMENT + i);
        if (vkr_alias_of(out, vkr_type_of(source, x)) != vkr_alias_of(out, type))
            vkr_fail_at(source, id, VKREFIT_ERROR_INVALID_MODULE,
                        "an operand is missing, or its type is not the result's");
        if (vkr_op(source, type) == SpvOpTypeVector)
            x = vkr_extract(out, x, index);
        arguments[i] = VKR_EMIT(out, SpvOpExtInst, bits_type, glsl, GLSLstd450UnpackDouble2x32, x);
    }
    const vkr_use use = {.library = VKR_LIBRARY_NATIVE, .routine = function.op};
    vkr_id bits = vkr_linker_use(linker, use, arguments);
    return VKR_EMIT(out, SpvOpExtInst, vkr_linker_type(linker, VKR_STEP_DOUBLE), glsl,
                    GLSLstd450PackDouble2x32, bits);
}

static void replace(vkr_linker *linker, const vkr_ir *source, vkr_id id)
{
    vkr_ir *out = linker->ir;
    const vkr_id type = vkr_type_of(source, id);
    const bool is_vector = vkr_op(source, type) == SpvOpTypeVector;
    const uint32_t count = is_vector ? vkr_part_count(source, type) : 1;
    if (!count || count > MAX_COMPONENTS)
        vkr_fail_at(source, id, VKREFIT_ERROR_UNSUPPORTED,
                    "cannot compute this function of a vector of %u doubles", count);
    vkr_id parts[MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        parts[i] = call(linker, source, id, i);
    /* What they say of its arithmetic has no meaning for a copy. */
    while (out->notes[id])
        vkr_remove(out, out->notes[id]);
    vkr_define(out, id, is_vector ? SpvOpCompositeConstruct : SpvOpCopyObject, type, parts, count);
}

void vkr_link_native_functions(const vkr_ir *source, vkr_ir *out, const vkrefit_target *target)
{
    vkr_linker linker;
    vkr_linker_start(&linker, out, target, false);
    linker.variant = VKR_PLAIN; /* the only one that this library has */
    for (uint32_t i = 0; i < source->function_count; i++) {
        const vkr_function *function = &source->functions[i];
        for (vkr_id id = vkr_start_of(function); id <= function->end; id++) {
            if (vkr_is_double_function(source, id))
                replace(&linker, source, id);
            vkr_append(out, VKR_BODY, id);
        }
    }
    vkr_linker_finish(&linker);
}
