#include "atomic_options.h"

#include "names.h"
#include "values.h"

vkrefit_atomics64 parse_atomics64(const char *command, const char *text)
{
    static const name modes[] = {
        {VKREFIT_ATOMICS64_AUTO, "auto"},
        {VKREFIT_ATOMICS64_ON, "on"},
        {VKREFIT_ATOMICS64_OFF, "off"},
        {0},
    };
    return choose_name(command, "--atomics64", modes, text);
}

void add_device_atomic(atomic_options *options, const char *command, const char *text)
{
    static const name kinds[] = {
        {0, "none"},
        {VKREFIT_ATOMIC_BUFFER_INT64, "buffer-int64"},
        {VKREFIT_ATOMIC_BUFFER_FLOAT64, "buffer-float64"},
        {VKREFIT_ATOMIC_BUFFER_FLOAT64_ADD, "buffer-float64-add"},
        {VKREFIT_ATOMIC_BUFFER_FLOAT64_MIN_MAX, "buffer-float64-min-max"},
        {VKREFIT_ATOMIC_SHARED_INT64, "shared-int64"},
        {VKREFIT_ATOMIC_SHARED_FLOAT64, "shared-float64"},
        {VKREFIT_ATOMIC_SHARED_FLOAT64_ADD, "shared-float64-add"},
        {VKREFIT_ATOMIC_SHARED_FLOAT64_MIN_MAX, "shared-float64-min-max"},
        {0},
    };
    uint64_t bits;
    if (!parse_unsigned(text, &bits) || bits > UINT32_MAX)
        bits = choose_name(command, "--device-atomics", kinds, text);
    options->has_kinds = true;
    options->kinds |= (uint32_t)bits;
}

static uint64_t lock_address(void *options)
{
    return ((const atomic_options *)options)->lock_address;
}

void apply_atomic_options(atomic_options *options, vkrefit_rewrite_params *params)
{
    options->lock_memory =
        (vkrefit_lock_memory){sizeof(vkrefit_lock_memory), options, lock_address};
    params->lock_memory = &options->lock_memory;
    if (!options->has_kinds)
        return;
    options->target = params->target ? *params->target : *vkrefit_target_at(0);
    options->target.atomics = options->kinds;
    params->target = &options->target;
}
