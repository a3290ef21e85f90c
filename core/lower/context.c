#include "lower/context.h"

#include "module/globals.h"

_Noreturn void vkrl_invalid(const vkrl_context *c, const char *why)
{
    vkr_fail_at(c->source, c->at, VKREFIT_ERROR_INVALID_MODULE, "%s", why);
}

_Noreturn void vkrl_unsupported(const vkrl_context *c, const char *why)
{
    vkr_fail_at(c->source, c->at, VKREFIT_ERROR_UNSUPPORTED, "cannot emulate %s", why);
}

vkr_id vkrl_operand(const vkrl_context *c, vkr_id id, uint32_t word)
{
    vkr_id operand = vkr_operand(c->source, id, word);
    if (!operand)
        vkrl_invalid(c, "an operand is missing");
    return operand;
}

bool vkrl_is_from_set(const vkrl_context *c, vkr_id id, const char *name)
{
    vkr_id import = vkr_operand(c->source, id, 3);
    return vkr_op(c->source, id) == SpvOpExtInst &&
           vkr_op(c->source, import) == SpvOpExtInstImport &&
           strcmp(vkr_string(c->source, import, 2), name) == 0;
}

bool vkrl_try_pointer_bitcasts(vkrl_context *c)
{
    static const char name[] = "SPV_KHR_physical_storage_buffer";
    if (c->source->version >= VKR_SPIRV_1_5 || c->allows_pointer_bitcasts)
        return true;
    vkr_spend_words(c->out, c->out->sections[VKR_EXTENSIONS].count);
    VKR_EACH_ID (id, c->out->sections[VKR_EXTENSIONS])
        c->allows_pointer_bitcasts |= strcmp(vkr_string(c->out, id, 1), name) == 0;
    if (!c->allows_pointer_bitcasts &&
        (c->options->target->abilities & VKREFIT_HAS_KHR_ADDRESSES)) {
        vkr_add_string(c->out, VKR_EXTENSIONS, SpvOpExtension, name);
        c->allows_pointer_bitcasts = true;
    }
    return c->allows_pointer_bitcasts;
}

/* The older EXT extension cannot reach an address without 64-bit integers. */
void vkrl_allow_pointer_bitcasts(vkrl_context *c)
{
    if (!vkrl_try_pointer_bitcasts(c))
        vkrl_unsupported(c, "an address as an integer, unless the device is known to have "
                            "SPV_KHR_physical_storage_buffer");
}
