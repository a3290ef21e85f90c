/* Finds the atomics to emulate, chooses a form for each, and amends the module's declarations. */
#include "atomics/site.h"

enum {
    TO_SHARED = 4, /* the shift from a buffer's vkrefit_atomic_kind to that of shared memory */
    IN_BUFFERS = (1 << TO_SHARED) - 1,
    IN_SHARED = IN_BUFFERS << TO_SHARED,
    ALL_KINDS = IN_BUFFERS | IN_SHARED,
    OF_INTEGERS = VKREFIT_ATOMIC_BUFFER_INT64 | VKREFIT_ATOMIC_SHARED_INT64,
    FLOAT_ADD = ALL_KINDS + 1, /* of 32-bit floats in buffers */

    CAPABILITY_FLOAT16_VECTOR = 5404,
    IN_FRAGMENT_STAGE = 1,
    IN_OTHER_STAGE = 2,
};

typedef struct site_list {
    vkra_site *items;
    uint32_t count;
} site_list;

/* ---- Which ---- */

static uint32_t usable_swaps(const vkr_atomics_options *options)
{
    return options->lowered & VKREFIT_FEATURE_INT64 ? 0 : options->target->atomics & OF_INTEGERS;
}

static uint32_t emulated_kinds(const vkr_atomics_options *options)
{
    uint32_t kinds = (options->adds_floats ? FLOAT_ADD : 0) |
                     (options->lowered & VKREFIT_FEATURE_INT64 ? OF_INTEGERS : 0) |
                     (options->lowered & VKREFIT_FEATURE_FLOAT64 ? ALL_KINDS & ~OF_INTEGERS : 0);
    if (options->mode != VKREFIT_ATOMICS64_ON)
        return kinds;
    /* A lock protects a value only if all its atomics take it, also those that the device has. */
    const uint32_t swaps = usable_swaps(options);
    return kinds | (ALL_KINDS & ~options->target->atomics) | (swaps & IN_BUFFERS ? 0 : IN_BUFFERS) |
           (swaps & IN_SHARED ? 0 : IN_SHARED);
}

static vkr_id type_at(const vkr_ir *ir, vkr_id id, uint32_t word)
{
    return vkr_alias_of(ir, vkr_type_of(ir, vkr_alias_of(ir, vkr_operand(ir, id, word))));
}

static bool is_atomic(SpvOp op)
{
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
           op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
}

/* The type of a 64-bit atomic or of an atomic addition of a float, or 0 for any other instruction.
 */
static vkr_id type_of_atomic(const vkr_ir *ir, vkr_id id)
{
    const SpvOp op = vkr_op(ir, id);
    if (!is_atomic(op))
        return 0;
    const vkr_id type =
        op == SpvOpAtomicStore ? type_at(ir, id, 4) : vkr_alias_of(ir, vkr_type_of(ir, id));
    const uint32_t width = vkr_scalar_width(ir, type);
    return width == 64 || (width == 32 && op == SpvOpAtomicFAddEXT) ? type : 0;
}

/* Its vkrefit_atomic_kind, FLOAT_ADD, or 0. */
static uint32_t kind_of(const vkr_ir *ir, vkr_id id)
{
    const vkr_id type = type_of_atomic(ir, id);
    const SpvOp op = vkr_op(ir, id);
    if (!type)
        return 0;
    const uint32_t kind = !vkr_feature_of_type(ir, type)     ? FLOAT_ADD
                          : vkr_op(ir, type) == SpvOpTypeInt ? VKREFIT_ATOMIC_BUFFER_INT64
                          : op == SpvOpAtomicFAddEXT         ? VKREFIT_ATOMIC_BUFFER_FLOAT64_ADD
                          : op > SpvOpAtomicXor              ? VKREFIT_ATOMIC_BUFFER_FLOAT64_MIN_MAX
                                                             : VKREFIT_ATOMIC_BUFFER_FLOAT64;
    switch (vkr_word(ir, type_at(ir, id, vkr_first_operand(ir, id)), 2)) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return kind;
    case SpvStorageClassWorkgroup:
        return kind << TO_SHARED & IN_SHARED;
    default:
        return 0;
    }
}

/* A shared variable is replaced or locked as a whole, which must take the device's own atomics on
 * it along. Blocks may show the same bytes as either type. */
static uint32_t kinds_for_module(const vkr_ir *ir, const vkr_atomics_options *options)
{
    const uint32_t kinds = emulated_kinds(options);
    const uint32_t related = vkr_has_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR)
                                 ? IN_SHARED
                                 : IN_SHARED & ~OF_INTEGERS;
    for (vkr_id id = 1; id < ir->count; id++)
        if (kind_of(ir, id) & kinds & related)
            return kinds | related;
    return kinds;
}

/* ---- Declarations ---- */

/* The capabilities that a device may lack. */
static const SpvCapability capabilities[] = {
    SpvCapabilityInt64Atomics, SpvCapabilityAtomicFloat32AddEXT, SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT};

static const struct extension {
    const char *name;
    SpvCapability users[4];
} extensions[] = {
    {"SPV_EXT_shader_atomic_float_add",
     {SpvCapabilityAtomicFloat16AddEXT, SpvCapabilityAtomicFloat32AddEXT,
      SpvCapabilityAtomicFloat64AddEXT, (SpvCapability)CAPABILITY_FLOAT16_VECTOR}},
    {"SPV_EXT_shader_atomic_float_min_max",
     {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat32MinMaxEXT,
      SpvCapabilityAtomicFloat64MinMaxEXT, (SpvCapability)CAPABILITY_FLOAT16_VECTOR}},
};

/* The capability that an atomic needs beside that of its type. */
static SpvCapability capability_for(const vkr_ir *ir, vkr_id atomic, vkr_id type)
{
    const SpvOp op = vkr_op(ir, atomic);
    return !vkr_feature_of_type(ir, type)     ? SpvCapabilityAtomicFloat32AddEXT
           : vkr_op(ir, type) == SpvOpTypeInt ? SpvCapabilityInt64Atomics
           : op == SpvOpAtomicFAddEXT         ? SpvCapabilityAtomicFloat64AddEXT
           : op > SpvOpAtomicXor              ? SpvCapabilityAtomicFloat64MinMaxEXT
                                              : SpvCapabilityFloat64;
}

static bool is_needed(const vkr_ir *ir, SpvCapability capability)
{
    VKR_EACH_ID (id, ir->sections[VKR_BODY]) {
        const vkr_id type = type_of_atomic(ir, id);
        if (type && capability_for(ir, id, type) == capability)
            return true;
    }
    return false;
}

static bool is_spare(const vkr_ir *ir, const struct extension *extension)
{
    for (size_t i = 0; i < VKR_COUNT_OF(extension->users); i++)
        if (vkr_has_capability(ir, extension->users[i]))
            return false;
    return vkr_has_extension(ir, extension->name);
}

static void amend_capability(vkr_ir *out, SpvCapability capability)
{
    const bool must_stay = is_needed(out, capability);
    /* That one implies Int64. */
    if (capability == SpvCapabilityInt64Atomics &&
        (must_stay || vkr_has_capability(out, capability)))
        vkr_require_capability(out, SpvCapabilityInt64);
    if (must_stay) {
        vkr_require_capability(out, capability);
        return;
    }
    VKR_EACH_ID (id, out->sections[VKR_CAPABILITIES])
        if (vkr_word(out, id, 1) == (uint32_t)capability)
            vkr_remove(out, id);
}

static void amend_declarations(vkr_ir *out)
{
    for (size_t i = 0; i < VKR_COUNT_OF(capabilities); i++)
        amend_capability(out, capabilities[i]);
    for (size_t i = 0; i < VKR_COUNT_OF(extensions); i++)
        if (is_spare(out, &extensions[i]))
            VKR_EACH_ID (id, out->sections[VKR_EXTENSIONS])
                if (strcmp(vkr_string(out, id, 1), extensions[i].name) == 0)
                    vkr_remove(out, id);
}

bool vkr_needs_atomics_stage(const vkr_ir *ir, uint32_t features,
                             const vkr_atomics_options *options)
{
    uint32_t kinds = emulated_kinds(options) & (features ? UINT32_MAX : FLOAT_ADD);
    if ((kinds & FLOAT_ADD) && !vkr_has_capability(ir, SpvCapabilityAtomicFloat32AddEXT))
        kinds &= ALL_KINDS;
    if (!kinds)
        return false;
    VKR_EACH_ID (id, ir->sections[VKR_BODY])
        if (kind_of(ir, id) & kinds)
            return true;
    /* Pruning may have left a declaration without its atomics. */
    for (size_t i = 0; i < VKR_COUNT_OF(capabilities); i++)
        if (vkr_has_capability(ir, capabilities[i]) && !is_needed(ir, capabilities[i]))
            return true;
    return is_spare(ir, &extensions[0]) || is_spare(ir, &extensions[1]);
}

/* ---- What the module does with them ---- */

/* By function: the kinds of stage that call it. */
static const uint8_t *find_stages(const vkra_context *c)
{
    const vkr_ir *ir = c->source;
    uint8_t *stages = VKR_NEW(c->out->arena, uint8_t, ir->function_count);
    vkr_list pending = {0};
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS]) {
        const uint32_t function = ir->position[vkr_operand(ir, entry, 2)];
        const uint8_t stage = vkr_word(ir, entry, 1) == SpvExecutionModelFragment
                                  ? IN_FRAGMENT_STAGE
                                  : IN_OTHER_STAGE;
        if (!(stages[function] & stage))
            vkr_list_push(c->out->arena, &pending, function);
        stages[function] |= stage;
    }
    VKR_EACH_ID (caller, pending) {
        for (vkr_id id = ir->functions[caller].id; id < ir->functions[caller].end; id++) {
            if (vkr_op(ir, id) != SpvOpFunctionCall)
                continue;
            const uint32_t callee = ir->position[vkr_operand(ir, id, 3)];
            if (stages[caller] & ~stages[callee])
                vkr_list_push(c->out->arena, &pending, callee);
            stages[callee] |= stages[caller];
        }
    }
    return stages;
}

static vkra_site read_site(vkra_context *c, vkr_id id, uint8_t stages)
{
    const vkr_ir *ir = c->source;
    const uint32_t first = vkr_first_operand(ir, id);
    const SpvOp op = vkr_op(ir, id);
    const bool compares = op == SpvOpAtomicCompareExchange || op == SpvOpAtomicCompareExchangeWeak;
    uint64_t semantics = 0;
    c->at = id;
    if (c->options->mode == VKREFIT_ATOMICS64_OFF)
        vkra_refuse(c, "while atomics64 is off");
    if (!vkr_scalar_bits(ir, vkr_operand(ir, id, first + 2), &semantics))
        vkra_refuse(c, "whose memory semantics are not constant");
    if (stages == (IN_FRAGMENT_STAGE | IN_OTHER_STAGE))
        vkra_refuse(c, "that a fragment shader shares with another stage: choose one entry point");
    const vkra_site site = {
        .id = id,
        .type = type_of_atomic(ir, id),
        .op = op,
        .scope = vkr_operand(ir, id, first + 1),
        .value = vkr_operand(ir, id, first + 3 + compares),
        .comparator = compares ? vkr_operand(ir, id, first + 5) : 0,
        .semantics = (uint32_t)semantics,
        .path = vkra_trace(c, vkr_operand(ir, id, first)),
        .is_in_fragment_stage = stages == IN_FRAGMENT_STAGE,
    };
    if (!site.path.root)
        vkra_refuse(c, "through a pointer that is neither an address nor an access chain of a "
                       "variable");
    return site;
}

static site_list find_sites(vkra_context *c)
{
    const vkr_ir *ir = c->source;
    const uint8_t *stages = find_stages(c);
    site_list sites = {0};
    for (vkr_id id = 1; id < ir->count; id++)
        sites.count += (kind_of(ir, id) & c->kinds) != 0;
    sites.items = VKR_NEW_RAW(c->out->arena, vkra_site, sites.count);
    sites.count = 0;
    for (uint32_t i = 0; i < ir->function_count; i++)
        for (vkr_id id = ir->functions[i].id; id < ir->functions[i].end; id++)
            if (kind_of(ir, id) & c->kinds)
                sites.items[sites.count++] = read_site(c, id, stages[i]);
    return sites;
}

static bool is_shared_pointer(const vkr_ir *ir, vkr_id id)
{
    const vkr_id type = vkr_type_of(ir, id);
    return vkr_op(ir, type) == SpvOpTypePointer &&
           vkr_word(ir, type, 2) == SpvStorageClassWorkgroup;
}

/* Whether a view can serve the pointer at that word. */
static bool suits_view(const vkr_ir *ir, vkr_id id, uint32_t word)
{
    switch (vkr_op(ir, id)) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject:
        return true;
    case SpvOpLoad:
        return vkr_scalar_width(ir, vkr_type_of(ir, id)) == 64;
    case SpvOpStore:
        return word == 1 && vkr_scalar_width(ir, type_at(ir, id, 2)) == 64;
    default:
        return false;
    }
}

/* Marks the shared variables that can have no view, and returns by ID whether a value is used. */
static const bool *survey_uses(vkra_context *c)
{
    const vkr_ir *ir = c->source;
    bool *is_used = VKR_NEW(c->out->arena, bool, ir->count);
    for (vkr_id id = ir->functions[0].id; id < ir->count; id++) {
        if (vkr_is(ir, id, VKR_DEBUG_INFO))
            continue;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            is_used[at.id] = true;
            if (is_shared_pointer(ir, at.id) && !suits_view(ir, id, at.index) &&
                !(kind_of(ir, id) & c->kinds))
                c->variables[vkra_trace(c, at.id).root].is_tangled = true;
        }
    }
    return is_used;
}

/* ---- Forms ---- */

static bool has_progress(const vkra_context *c)
{
    return (c->options->target->abilities & VKREFIT_HAS_FORWARD_PROGRESS) != 0;
}

static bool adds_float(const vkra_context *c, const vkra_site *site)
{
    return !vkr_feature_of_type(c->source, site->type);
}

/* Shared memory is all in sight. Another shader may use a buffer meanwhile, so there a lock is
 * preferred where it is known to work. */
static vkra_form choose_form(vkra_context *c, const vkra_site *site, bool are_buffers_observed)
{
    const uint32_t swaps = usable_swaps(c->options);
    if (adds_float(c, site))
        return VKRA_SWAP_WORD;
    if (vkra_is_shared(site))
        return !vkra_can_view_shared(c, site->path.root)   ? VKRA_LOCK_PLAIN
               : swaps & IN_SHARED                         ? VKRA_SWAP
               : c->variables[site->path.root].is_observed ? VKRA_LOCK
                                                           : VKRA_CARRY;
    if (swaps & IN_BUFFERS)
        return VKRA_SWAP;
    return are_buffers_observed || (has_progress(c) && vkra_find_device_lock(c)) ? VKRA_LOCK
                                                                                 : VKRA_CARRY;
}

static bool has_loop(const vkra_site *site)
{
    return vkra_is_locked(site) || (site->form != VKRA_CARRY && site->op > SpvOpAtomicExchange);
}

static void check_form(vkra_context *c, const vkra_site *site)
{
    if (has_loop(site) && (c->options->target->weaknesses & VKREFIT_BAD_AT_LONG_LOOPS))
        vkra_refuse(c, "that needs a loop, which this driver may cut short");
    if (!vkra_is_locked(site))
        return;
    if (!has_progress(c) && c->options->mode != VKREFIT_ATOMICS64_ON)
        vkra_refuse(c, "that needs a lock, which could hang this target, unless atomics64 is on");
    if (!(vkra_is_shared(site) && c->shared_lock) && !vkra_find_device_lock(c))
        vkra_refuse(c, vkra_is_shared(site)
                           ? "that needs a lock, with no room for one in shared memory and no "
                             "lock address"
                           : "that needs a lock, without a lock address");
}

static void choose_forms(vkra_context *c, site_list sites)
{
    const bool *is_used = survey_uses(c);
    const vkra_site *end = sites.items + sites.count;
    bool are_buffers_observed = false, locks_shared = false, has_helpers = false, carries = false;
    for (const vkra_site *site = sites.items; site < end; site++)
        if (!adds_float(c, site) && (is_used[site->id] || !vkra_is_addition(site->op)))
            *(vkra_is_shared(site) ? &c->variables[site->path.root].is_observed
                                   : &are_buffers_observed) = true;
    for (vkra_site *site = sites.items; site < end; site++) {
        site->form = choose_form(c, site, are_buffers_observed);
        locks_shared |= vkra_is_shared(site) && vkra_is_locked(site);
        has_helpers |= site->is_in_fragment_stage && has_loop(site);
        carries |= !vkra_is_shared(site) && site->form == VKRA_CARRY;
    }
    if (locks_shared)
        vkra_declare_shared_lock(c);
    if (has_helpers)
        vkra_declare_helper_test(c);
    for (const vkra_site *site = sites.items; site < end; site++) {
        c->at = site->id;
        check_form(c, site);
        vkra_declare_view(c, &site->path, site->form);
    }
    if (carries)
        vkr_warn(c->out->arena, "its 64-bit atomic additions are done word by word: while it runs, "
                                "other shaders may add to those values, but not read or set them");
}

/* ---- Code ---- */

/* Returns whether the instruction was an access of a variable that a view has replaced. */
static bool redirect(vkra_context *c, vkr_id id)
{
    const vkr_ir *ir = c->source;
    const SpvOp op = vkr_op(ir, id);
    const vkr_id pointer =
        op == SpvOpLoad || op == SpvOpStore ? vkr_operand(ir, id, vkr_first_operand(ir, id)) : 0;
    if (!is_shared_pointer(ir, pointer))
        return false;
    const vkra_path path = vkra_trace(c, pointer);
    if (!c->variables[path.root].word_view && !c->variables[path.root].integer_view)
        return false;
    vkra_access_view(c, id, &path);
    return true;
}

static void append_code(vkra_context *c, site_list sites)
{
    const vkr_ir *ir = c->source;
    bool *opens_lock = VKR_NEW(c->out->arena, bool, ir->function_count);
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        opens_lock[ir->position[vkr_operand(ir, entry, 2)]] |=
            c->shared_lock && vkra_has_workgroups(ir, entry);
    uint32_t next = 0;
    for (uint32_t i = 0; i < ir->function_count; i++) {
        const vkr_function *function = &ir->functions[i];
        const vkr_id opening = opens_lock[i] ? vkr_after_variables(ir, function) : 0;
        for (vkr_id id = vkr_start_of(function); id <= function->end; id++) {
            c->at = id;
            if (id == opening)
                vkra_open_shared_lock(c);
            if (next < sites.count && sites.items[next].id == id)
                vkra_append_call(c, &sites.items[next++]);
            else if (!redirect(c, id))
                vkr_append(c->out, VKR_BODY, id);
        }
    }
    for (uint32_t i = 0; i < sites.count; i++)
        vkra_append_function(c, &sites.items[i]);
}

uint64_t vkr_emulate_atomics(const vkr_ir *source, vkr_ir *out, const vkr_atomics_options *options)
{
    vkra_context c = {source,
                      out,
                      options,
                      VKR_NEW(out->arena, vkra_variable, source->count),
                      kinds_for_module(source, options),
                      .bool_type = vkr_type_bool(out)};
    c.uint_type = vkr_type_int(out, 32, false);
    c.bits_type = vkr_type_vector(out, c.uint_type, 2);
    const site_list sites = find_sites(&c);
    if (sites.count)
        choose_forms(&c, sites);
    append_code(&c, sites);
    amend_declarations(out);
    return c.lock_address;
}
