/* The places and indices that operands of the source stand for. */
#include "lower/place.h"

vkrl_place vkrl_pointee(vkrl_context *c, vkr_id pointer, vkr_id type)
{
    vkr_id pointer_type = vkr_type_of(c->source, pointer);
    const vkrl_place *known = c->entries[pointer].place;
    if (vkr_op(c->source, pointer_type) == SpvOpTypePointer)
        type = vkr_operand(c->source, pointer_type, 3);
    vkrl_place place;
    if (known && known->home != VKRL_IN_VALUE && (!type || known->layout->source == type)) {
        place = *known;
    } else {
        SpvStorageClass storage = (SpvStorageClass)vkr_word(c->source, pointer_type, 2);
        const vkrl_layout *layout = vkrl_layout_of(c, type, vkrl_form_of_storage(c, storage));
        place = vkrl_memory_place(c, layout, vkrl_plain(c, pointer));
    }
    place.is_non_uniform |= vkrl_is_decorated(c, pointer, SpvDecorationNonUniform);
    return place;
}

vkrl_index vkrl_index_of(vkrl_context *c, vkr_id id)
{
    uint64_t bits = 0;
    if (vkr_scalar_bits(c->source, id, &bits) && bits <= INT8_MAX)
        return (vkrl_index){.literal = (uint32_t)bits};
    /* A larger constant keeps its type, which says whether it is negative. */
    vkrl_index index = {.id = vkrl_narrowed(c, id)};
    if (vkr_scalar_bits(c->out, index.id, &bits) &&
        vkr_scalar_width(c->out, vkr_type_of(c->out, index.id)) >= 32 && bits <= INT32_MAX)
        return (vkrl_index){.literal = (uint32_t)bits};
    return index;
}
