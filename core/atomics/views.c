/* An atomic needs its memory as another type than the shader gave it: as words, or as an integer.
 * Logical pointers cannot be cast, so the memory gets a second declaration, a view. */
#include "atomics/site.h"

enum {
    SCALAR_BYTES = 8,
    MAX_SHARED_SCALARS = 1 << 24,
};

static bool is_untyped_chain(uint32_t op)
{
    return op == VKR_OP_UNTYPED_ACCESS_CHAIN || op == VKR_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN;
}

static bool is_array(const vkr_ir *ir, vkr_id type)
{
    return vkr_op(ir, type) == SpvOpTypeArray || vkr_op(ir, type) == SpvOpTypeRuntimeArray;
}

static bool is_non_uniform(const vkr_ir *ir, vkr_id id)
{
    return vkr_find_decoration(ir, id, VKR_NO_MEMBER, SpvDecorationNonUniform) != 0;
}

static vkr_id type_of_variable(const vkr_ir *ir, vkr_id variable)
{
    return vkr_op(ir, variable) == SpvOpVariable ? vkr_operand(ir, vkr_type_of(ir, variable), 3)
                                                 : vkr_operand(ir, variable, 4);
}

vkra_path vkra_trace(const vkra_context *c, vkr_id pointer)
{
    const vkr_ir *ir = c->source;
    vkra_path path = {pointer, .storage = vkr_word(ir, vkr_type_of(ir, pointer), 2)};
    while (path.storage != SpvStorageClassPhysicalStorageBuffer) {
        const uint32_t op = vkr_op(ir, path.root);
        vkr_spend_words(c->out, vkr_word_count(ir, path.root));
        if (op == SpvOpVariable || op == VKR_OP_UNTYPED_VARIABLE)
            break;
        if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || is_untyped_chain(op))
            vkr_list_push(c->out->arena, &path.chains, path.root);
        else if (op != SpvOpCopyObject)
            return (vkra_path){.storage = path.storage};
        path.is_non_uniform |= is_non_uniform(ir, path.root);
        path.root = vkr_operand(ir, path.root, 3 + is_untyped_chain(op));
    }
    return path;
}

/* ---- Declarations ---- */

/* How many there are in a 64-bit scalar, or in vectors or arrays of them; else 0. */
static uint32_t count_scalars(const vkr_ir *ir, vkr_id type)
{
    uint64_t count = 1;
    for (; vkr_op(ir, type) == SpvOpTypeArray || vkr_op(ir, type) == SpvOpTypeVector;
         type = vkr_part_type(ir, type, 0)) {
        count *= vkr_part_count(ir, type);
        if (count > MAX_SHARED_SCALARS)
            return 0;
    }
    return vkr_scalar_width(ir, type) == 64 ? (uint32_t)count : 0;
}

bool vkra_can_view_shared(const vkra_context *c, vkr_id variable)
{
    return vkr_op(c->source, variable) == SpvOpVariable && !c->variables[variable].is_tangled &&
           count_scalars(c->source, type_of_variable(c->source, variable));
}

static vkr_id cell_type_for(vkra_context *c, vkra_form form)
{
    return form == VKRA_SWAP ? vkr_type_int(c->out, 64, false) : c->uint_type;
}

static uint32_t cells_in_scalar(const vkra_context *c, vkr_id cell_type)
{
    return cell_type == c->uint_type ? 2 : 1;
}

static vkr_id *view_for(const vkra_context *c, vkr_id variable, vkra_form form)
{
    vkra_variable *known = &c->variables[variable];
    return form == VKRA_SWAP ? &known->integer_view : &known->word_view;
}

static vkr_id block_of(vkra_context *c, vkr_id cell_type, SpvStorageClass storage)
{
    vkr_ir *out = c->out;
    vkr_id array = vkr_add(out, VKR_GLOBALS, SpvOpTypeRuntimeArray, 0, VKR_WORDS(cell_type));
    vkr_decorate(out, array, VKR_NO_MEMBER,
                 VKR_WORDS(SpvDecorationArrayStride, SCALAR_BYTES / cells_in_scalar(c, cell_type)));
    array = vkr_intern(out, array);
    vkr_id block = vkr_add(out, VKR_GLOBALS, SpvOpTypeStruct, 0, VKR_WORDS(array));
    vkr_decorate(out, block, VKR_NO_MEMBER,
                 VKR_WORDS(storage == SpvStorageClassUniform ? SpvDecorationBufferBlock
                                                             : SpvDecorationBlock));
    vkr_decorate(out, block, 0, VKR_WORDS(SpvDecorationOffset, 0));
    return vkr_intern(out, block);
}

static void drop_restrict(vkra_context *c, vkr_id target)
{
    vkr_list found = {0};
    VKR_EACH_NOTE (note, c->out, target) {
        const SpvOp op = vkr_op(c->out, note);
        vkr_spend_words(c->out, 1);
        if ((op == SpvOpDecorate || op == SpvOpMemberDecorate) &&
            vkr_word(c->out, note, op == SpvOpDecorate ? 2 : 3) == SpvDecorationRestrict)
            vkr_list_push(c->out->arena, &found, note);
    }
    VKR_EACH_ID (note, found)
        vkr_remove(c->out, note);
}

static vkr_id view_buffer(vkra_context *c, const vkra_path *path, vkr_id cell_type)
{
    static const SpvDecoration shared[] = {SpvDecorationDescriptorSet, SpvDecorationBinding};
    const vkr_ir *source = c->source;
    vkr_ir *out = c->out;
    const vkr_id variable = path->root;
    vkr_id block = type_of_variable(source, variable), type = block_of(c, cell_type, path->storage);
    if (is_array(source, block)) {
        const uint32_t operands[] = {type, vkr_operand(source, block, 3)};
        type = vkr_global(out, vkr_op(source, block), 0, operands, operands[1] ? 2 : 1);
        block = vkr_part_type(source, block, 0);
    }
    if (vkr_op(source, block) != SpvOpTypeStruct)
        vkra_refuse(c, "in a buffer that is neither a block nor an array of blocks");
    vkr_id view = vkr_add(out, VKR_GLOBALS, SpvOpVariable,
                          vkr_type_pointer(out, path->storage, type), VKR_WORDS(path->storage));
    for (size_t i = 0; i < VKR_COUNT_OF(shared); i++)
        vkr_decorate(out, view, VKR_NO_MEMBER,
                     VKR_WORDS(shared[i], vkr_decoration_value(source, variable, VKR_NO_MEMBER,
                                                               shared[i], 0)));
    /* The shader may also read and write the same bytes through the variable. */
    drop_restrict(c, variable);
    drop_restrict(c, out->alias[block]);
    vkr_decorate(out, view, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationAliased));
    if (!vkr_find_decoration(source, variable, VKR_NO_MEMBER, SpvDecorationAliased))
        vkr_decorate(out, variable, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationAliased));
    return view;
}

static vkr_id view_shared(vkra_context *c, vkr_id variable, vkr_id cell_type)
{
    vkr_ir *out = c->out;
    const uint32_t scalars = count_scalars(c->source, type_of_variable(c->source, variable));
    vkr_id length = vkr_constant_u32(out, scalars * cells_in_scalar(c, cell_type));
    vkr_id type = vkr_global(out, SpvOpTypeArray, 0, VKR_WORDS(cell_type, length));
    uint32_t operands[] = {SpvStorageClassWorkgroup, 0};
    if (vkr_operand(c->source, variable, 4))
        operands[1] = vkr_global(out, SpvOpConstantNull, type, NULL, 0);
    return vkr_add(out, VKR_GLOBALS, SpvOpVariable,
                   vkr_type_pointer(out, SpvStorageClassWorkgroup, type), operands,
                   operands[1] ? 2 : 1);
}

/* The older EXT extension cannot cast an address to words. */
static void allow_pointer_bitcasts(vkra_context *c)
{
    static const char name[] = "SPV_KHR_physical_storage_buffer";
    if (c->out->version >= VKR_SPIRV_1_5 || vkr_has_extension(c->out, name))
        return;
    if (!(c->options->target->abilities & VKREFIT_HAS_KHR_ADDRESSES))
        vkra_refuse(c, "at an address, unless the device is known to have "
                       "SPV_KHR_physical_storage_buffer");
    vkr_add_string(c->out, VKR_EXTENSIONS, SpvOpExtension, name);
}

void vkra_declare_view(vkra_context *c, const vkra_path *path, vkra_form form)
{
    if (path->storage == SpvStorageClassPhysicalStorageBuffer) {
        allow_pointer_bitcasts(c);
        return;
    }
    if (form == VKRA_LOCK_PLAIN || *view_for(c, path->root, form))
        return;
    const vkr_id cell_type = cell_type_for(c, form);
    const vkr_id view = path->storage == SpvStorageClassWorkgroup
                            ? view_shared(c, path->root, cell_type)
                            : view_buffer(c, path, cell_type);
    *view_for(c, path->root, form) = view;
    VKR_EACH_ID (entry, c->source->sections[VKR_ENTRY_POINTS])
        if (vkr_lists_in_interface(c->out, entry, path->root))
            vkr_add_to_interface(c->out, entry, view);
}

/* ---- Indices ---- */

/* A walk along a path, which adds up its offset in scalars of the atomic's type. */
typedef struct walk {
    vkra_context *c;
    bool is_shared;
    vkr_id type;
    uint32_t scalar_bytes;
    uint32_t constant;
    vkr_id varying;                     /* a uint, or 0 */
    uint32_t column_stride, row_stride; /* in bytes, as the last member says */
} walk;

static vkr_id as_uint(vkra_context *c, vkr_id index)
{
    if (vkr_scalar_width(c->source, vkr_type_of(c->source, index)) != 32)
        return VKR_EMIT(c->out, SpvOpSConvert, c->uint_type, index);
    return vkr_bitcast(c->out, c->uint_type, index);
}

static vkr_id times(vkra_context *c, vkr_id number, uint32_t factor)
{
    if (factor == 1)
        return number;
    return VKR_EMIT(c->out, SpvOpIMul, c->uint_type, number, vkr_constant_u32(c->out, factor));
}

static uint32_t in_scalars(const walk *w, uint32_t bytes)
{
    if (bytes % w->scalar_bytes)
        vkra_refuse(w->c, "whose offset or stride is not a literal multiple of its size");
    return bytes / w->scalar_bytes;
}

static uint32_t layout_of(const walk *w, uint32_t member, SpvDecoration decoration)
{
    return vkr_decoration_value(w->c->source, w->type, member, decoration, UINT32_MAX);
}

static void enter_member(walk *w, uint32_t member)
{
    const bool is_row_major = layout_of(w, member, SpvDecorationRowMajor) != UINT32_MAX;
    const uint32_t stride = layout_of(w, member, SpvDecorationMatrixStride);
    w->constant += in_scalars(w, layout_of(w, member, SpvDecorationOffset));
    w->column_stride = is_row_major ? w->scalar_bytes : stride;
    w->row_stride = is_row_major && stride != UINT32_MAX ? stride : w->scalar_bytes;
}

static uint32_t stride_of(const walk *w)
{
    const vkr_ir *ir = w->c->source;
    if (w->is_shared)
        return count_scalars(ir, vkr_part_type(ir, w->type, 0));
    if (is_array(ir, w->type))
        return in_scalars(w, layout_of(w, VKR_NO_MEMBER, SpvDecorationArrayStride));
    return in_scalars(w, vkr_op(ir, w->type) == SpvOpTypeMatrix ? w->column_stride : w->row_stride);
}

static void enter(walk *w, vkr_id index)
{
    vkra_context *c = w->c;
    uint64_t literal = 0;
    const bool is_literal = vkr_scalar_bits(c->source, index, &literal);
    const bool is_struct = vkr_op(c->source, w->type) == SpvOpTypeStruct;
    const vkr_id part = vkr_part_type(c->source, w->type, is_struct ? (uint32_t)literal : 0);
    if (!part || (is_struct && !is_literal))
        vkr_fail_at(c->source, c->at, VKREFIT_ERROR_INVALID_MODULE,
                    "the indices of its pointer do not fit the type");
    if (is_struct) {
        enter_member(w, (uint32_t)literal);
    } else if (is_literal) {
        w->constant += (uint32_t)literal * stride_of(w);
    } else {
        const uint32_t stride = stride_of(w);
        vkr_id step = times(c, as_uint(c, index), stride);
        w->varying =
            w->varying ? VKR_EMIT(c->out, SpvOpIAdd, c->uint_type, w->varying, step) : step;
    }
    w->type = part;
}

static vkr_id cell_index(const walk *w, uint32_t cells)
{
    vkra_context *c = w->c;
    const vkr_id constant = vkr_constant_u32(c->out, w->constant * cells);
    if (!w->varying)
        return constant;
    const vkr_id varying = times(c, w->varying, cells);
    return w->constant ? VKR_EMIT(c->out, SpvOpIAdd, c->uint_type, varying, constant) : varying;
}

static void locate_in_view(vkra_context *c, const vkra_path *path, vkra_form form,
                           vkra_location *location)
{
    const vkr_ir *ir = c->source;
    vkr_arena *arena = c->out->arena;
    const uint32_t bytes = form == VKRA_SWAP_WORD ? sizeof(float) : SCALAR_BYTES;
    walk w = {c, path->storage == SpvStorageClassWorkgroup, type_of_variable(ir, path->root), bytes,
              .row_stride = bytes};
    bool wants_descriptor = !w.is_shared && is_array(ir, w.type);
    for (uint32_t i = path->chains.count; i-- > 0;) {
        const vkr_id chain = path->chains.items[i];
        const bool is_untyped = is_untyped_chain(vkr_op(ir, chain));
        if (is_untyped)
            w.type = vkr_operand(ir, chain, 3);
        for (uint32_t word = 4 + is_untyped; word < vkr_word_count(ir, chain); word++) {
            const vkr_id index = vkr_operand(ir, chain, word);
            if (wants_descriptor) {
                location->is_non_uniform |= is_non_uniform(ir, index);
                vkr_list_push(arena, &location->indices, index);
                w.type = vkr_part_type(ir, w.type, 0);
            } else {
                enter(&w, index);
            }
            wants_descriptor = false;
        }
    }
    if (!w.is_shared)
        vkr_list_push(arena, &location->indices, vkr_constant_u32(c->out, 0));
    vkr_list_push(
        arena, &location->indices,
        cell_index(&w, form == VKRA_SWAP_WORD ? 1 : cells_in_scalar(c, location->cell_type)));
}

static void locate_in_variable(vkra_context *c, const vkra_path *path, vkra_location *location)
{
    const vkr_ir *ir = c->source;
    const vkr_id last = path->chains.count ? path->chains.items[0] : path->root;
    location->cell_type = vkr_operand(ir, vkr_type_of(ir, last), 3);
    if (vkr_op(ir, path->root) != SpvOpVariable || !location->cell_type)
        vkra_refuse(c, "through an untyped pointer to shared memory");
    for (uint32_t i = path->chains.count; i-- > 0;)
        for (uint32_t word = 4; word < vkr_word_count(ir, path->chains.items[i]); word++)
            vkr_list_push(c->out->arena, &location->indices,
                          vkr_operand(ir, path->chains.items[i], word));
}

vkra_location vkra_locate(vkra_context *c, const vkra_path *path, vkra_form form)
{
    vkra_location location = {path->root, .cell_type = cell_type_for(c, form),
                              .storage = path->storage, .is_non_uniform = path->is_non_uniform};
    if (path->storage == SpvStorageClassPhysicalStorageBuffer) {
        location.base = vkr_bitcast(c->out, c->bits_type, path->root);
        for (int i = 0; i < 2; i++)
            vkr_list_push(c->out->arena, &location.indices, vkr_constant_u32(c->out, 0));
    } else if (form == VKRA_LOCK_PLAIN) {
        locate_in_variable(c, path, &location);
    } else {
        location.base = *view_for(c, path->root, form);
        locate_in_view(c, path, form, &location);
    }
    return location;
}

/* ---- Accesses ---- */

vkr_id vkra_pointer(vkra_context *c, const vkra_location *location, uint32_t word)
{
    vkr_ir *out = c->out;
    const uint32_t count = location->indices.count;
    if (!count)
        return location->base;
    vkr_id *operands = VKR_NEW_RAW(out->arena, vkr_id, count + 1);
    operands[0] = location->base;
    memcpy(operands + 1, location->indices.items, count * sizeof *operands);
    if (location->storage == SpvStorageClassPhysicalStorageBuffer) {
        vkr_id block = block_of(c, location->cell_type, location->storage);
        operands[0] = vkr_bitcast(out, vkr_type_pointer(out, location->storage, block), *operands);
    }
    if (word)
        operands[count] =
            VKR_EMIT(out, SpvOpIAdd, c->uint_type, operands[count], vkr_constant_u32(out, word));
    vkr_id pointer =
        vkr_add(out, VKR_BODY, SpvOpAccessChain,
                vkr_type_pointer(out, location->storage, location->cell_type), operands, count + 1);
    if (location->is_non_uniform)
        vkr_decorate(out, pointer, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationNonUniform));
    return pointer;
}

/* Like the load or store `id`, with its memory operands, but of one cell. */
static vkr_id access_cell(vkra_context *c, vkr_id id, const vkra_location *location, uint32_t word,
                          vkr_id value)
{
    const uint32_t first = value ? 1 : 3, count = vkr_word_count(c->source, id) - first;
    const uint32_t mask_at = value ? 2 : 1;
    uint32_t *operands = vkr_duplicate(c->out->arena, vkr_words(c->source, id) + first, count,
                                       count, sizeof *operands);
    operands[0] = vkra_pointer(c, location, word);
    if (value)
        operands[1] = value;
    if (mask_at + 1 < count && (operands[mask_at] & SpvMemoryAccessAlignedMask))
        operands[mask_at + 1] = sizeof(uint32_t);
    return vkr_add(c->out, VKR_BODY, vkr_op(c->source, id), value ? 0 : location->cell_type,
                   operands, count);
}

void vkra_access_view(vkra_context *c, vkr_id id, const vkra_path *path)
{
    vkr_ir *out = c->out;
    const bool has_words = c->variables[path->root].word_view != 0;
    const vkra_location location = vkra_locate(c, path, has_words ? VKRA_LOCK : VKRA_SWAP);
    const vkr_id whole_type = has_words ? c->bits_type : location.cell_type;
    const bool stores = vkr_op(c->source, id) == SpvOpStore;
    const vkr_id whole = stores ? vkr_bitcast(out, whole_type, vkr_operand(c->source, id, 2)) : 0;
    vkr_id cells[2] = {0};
    for (uint32_t i = 0; i < cells_in_scalar(c, location.cell_type); i++)
        cells[i] = access_cell(c, id, &location, i,
                               stores && has_words ? vkr_extract(out, whole, i) : whole);
    if (stores)
        return;
    const vkr_id loaded = has_words ? vkr_construct(out, whole_type, cells, 2) : cells[0];
    const vkr_id type = vkr_type_of(c->source, id);
    vkr_define(out, id, type == whole_type ? SpvOpCopyObject : SpvOpBitcast, type,
               VKR_WORDS(loaded));
    vkr_append(out, VKR_BODY, id);
}
