/* What the loops of emulated atomics need around them: the locks, and a way out for helpers.
 *
 * All buffers of a device take one lock. A shader cannot tell which bytes a descriptor stands for,
 * so no finer choice would give two bindings of the same bytes the same lock. */
#include "atomics/site.h"

enum {
    /* The limits that devices have on shared memory are multiples of this. */
    SHARED_LIMIT_UNIT = 16384,
    LOCK_ROOM = 16,
    SPIRV_1_6 = 0x10600,
};

bool vkra_has_vulkan_model(const vkra_context *c)
{
    return vkr_widest_scope(c->source) == SpvScopeQueueFamily;
}

bool vkra_has_workgroups(const vkr_ir *ir, vkr_id entry_point)
{
    const uint32_t model = vkr_word(ir, entry_point, 1);
    return model == SpvExecutionModelGLCompute || model == SpvExecutionModelTaskNV ||
           model == SpvExecutionModelMeshNV || model == SpvExecutionModelTaskEXT ||
           model == SpvExecutionModelMeshEXT;
}

bool vkra_find_device_lock(vkra_context *c)
{
    const vkrefit_lock_memory *memory = c->options->lock_memory;
    if (!c->has_asked_for_lock && memory->address) {
        c->has_asked_for_lock = true;
        c->lock_address = memory->address(memory->user);
        if (c->lock_address)
            c->device_lock = vkr_words_at_address(c->out, c->lock_address, true);
    }
    return c->lock_address != 0;
}

/* ---- The lock of a workgroup ---- */

typedef struct extent {
    uint32_t size, alignment;
} extent;

static uint32_t aligned(uint32_t size, uint32_t alignment)
{
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

static void extend(extent *whole, extent part)
{
    whole->size = aligned(whole->size, part.alignment) + part.size;
    whole->alignment = part.alignment > whole->alignment ? part.alignment : whole->alignment;
}

/* By the rules for storage buffers, which Vulkan gives as the upper bound. */
static extent extent_of(const vkr_ir *ir, const extent *known, vkr_id type)
{
    const extent first = known[vkr_part_type(ir, type, 0)];
    const uint32_t count = vkr_part_count(ir, type), width = vkr_scalar_width(ir, type);
    extent whole = {0};
    switch (vkr_op(ir, type)) {
    case SpvOpTypeVector:
        return (extent){count * first.size, (count == 3 ? 4 : count) * first.size};
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        return (extent){count * aligned(first.size, first.alignment), first.alignment};
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < count; i++)
            extend(&whole, known[vkr_part_type(ir, type, i)]);
        return (extent){aligned(whole.size, whole.alignment), whole.alignment};
    default:
        whole.size = width ? width / 8 : vkr_is_address_type(ir, type) ? 8 : 4;
        return (extent){whole.size, whole.size};
    }
}

/* Shaders often take all the shared memory that there is. Blocks overlay each other, and allow no
 * other variable beside them. */
static bool has_room_for_lock(const vkr_ir *ir, vkr_arena *arena)
{
    if (vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR))
        return false;
    extent *known = VKR_NEW(arena, extent, ir->count), all = {0};
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        if (vkr_is(ir, id, VKR_TYPE))
            known[id] = extent_of(ir, known, id);
        if (vkr_op(ir, id) == SpvOpVariable && vkr_word(ir, id, 3) == SpvStorageClassWorkgroup)
            extend(&all, known[vkr_operand(ir, vkr_type_of(ir, id), 3)]);
    }
    return !all.size || all.size + LOCK_ROOM <= aligned(all.size, SHARED_LIMIT_UNIT);
}

void vkra_declare_shared_lock(vkra_context *c)
{
    vkr_ir *out = c->out;
    if (!has_room_for_lock(c->source, out->arena))
        return;
    c->shared_lock = vkr_add(out, VKR_GLOBALS, SpvOpVariable,
                             vkr_type_pointer(out, SpvStorageClassWorkgroup, c->uint_type),
                             VKR_WORDS(SpvStorageClassWorkgroup));
    VKR_EACH_ID (entry, c->source->sections[VKR_ENTRY_POINTS])
        if (out->version >= VKR_SPIRV_1_4 && vkra_has_workgroups(c->source, entry))
            vkr_add_to_interface(out, entry, c->shared_lock);
}

/* Shared memory starts with any value. */
void vkra_open_shared_lock(vkra_context *c)
{
    vkr_ir *out = c->out;
    const vkr_id scope = vkr_constant_u32(out, SpvScopeWorkgroup), zero = vkr_constant_u32(out, 0);
    const vkr_id semantics = vkr_constant_u32(out, SpvMemorySemanticsAcquireReleaseMask |
                                                       SpvMemorySemanticsWorkgroupMemoryMask);
    VKR_EMIT(out, SpvOpAtomicStore, 0, c->shared_lock, scope, zero, zero);
    VKR_EMIT(out, SpvOpControlBarrier, 0, scope, scope, semantics);
}

/* ---- Helper invocations ---- */

static bool can_demote(const vkra_context *c)
{
    return vkr_has_capability(c->source, SpvCapabilityDemoteToHelperInvocation);
}

void vkra_declare_helper_test(vkra_context *c)
{
    const vkr_ir *source = c->source;
    vkr_ir *out = c->out;
    if (can_demote(c) && vkr_has_extension(source, "SPV_EXT_demote_to_helper_invocation"))
        return;
    VKR_EACH_ID (id, source->sections[VKR_GLOBALS]) {
        if (vkr_op(source, id) != SpvOpVariable ||
            vkr_decoration_value(source, id, VKR_NO_MEMBER, SpvDecorationBuiltIn, 0) !=
                SpvBuiltInHelperInvocation)
            continue;
        if (c->helper_built_in)
            vkra_refuse(c, "in a module with several HelperInvocation variables: choose one "
                           "entry point");
        c->helper_built_in = id;
    }
    if (!c->helper_built_in) {
        c->helper_built_in = vkr_add(out, VKR_GLOBALS, SpvOpVariable,
                                     vkr_type_pointer(out, SpvStorageClassInput, c->bool_type),
                                     VKR_WORDS(SpvStorageClassInput));
        vkr_decorate(out, c->helper_built_in, VKR_NO_MEMBER,
                     VKR_WORDS(SpvDecorationBuiltIn, SpvBuiltInHelperInvocation));
    }
    /* Demotion changes the value. */
    if (out->version >= SPIRV_1_6 && !vkra_has_vulkan_model(c) &&
        !vkr_find_decoration(out, c->helper_built_in, VKR_NO_MEMBER, SpvDecorationVolatile))
        vkr_decorate(out, c->helper_built_in, VKR_NO_MEMBER, VKR_WORDS(SpvDecorationVolatile));
    VKR_EACH_ID (entry, source->sections[VKR_ENTRY_POINTS])
        if (vkr_word(source, entry, 1) == SpvExecutionModelFragment &&
            !vkr_lists_in_interface(out, entry, c->helper_built_in))
            vkr_add_to_interface(out, entry, c->helper_built_in);
}

vkr_id vkra_is_helper(vkra_context *c)
{
    if (!c->helper_built_in)
        return vkr_add(c->out, VKR_BODY, SpvOpIsHelperInvocationEXT, c->bool_type, NULL, 0);
    const uint32_t operands[] = {c->helper_built_in, SpvMemoryAccessVolatileMask};
    return vkr_add(c->out, VKR_BODY, SpvOpLoad, c->bool_type, operands,
                   vkra_has_vulkan_model(c) ? 2 : 1);
}
