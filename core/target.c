/* All that is known of drivers. A stage reads the target's bits, and never its name. */
#include "base/arena.h"

enum {
    VENDOR_APPLE = 0x106b,
    VENDOR_GOOGLE = 0x1ae0,
    VENDOR_QUALCOMM = 0x5143,
    VENDOR_MESA = 0x10005,
};

/* VkDriverId */
enum {
    DRIVER_SWIFTSHADER = 10,
    DRIVER_LLVMPIPE = 13,
    DRIVER_MOLTENVK = 14,
    DRIVER_TURNIP = 18,
    DRIVER_HONEYKRISP = 26,
};

#define MESA_VERSION(major, minor) ((major) << 22 | (minor) << 12)

/* The first row that fits a device is its target. */
typedef struct row {
    vkrefit_target target;
    uint32_t driver_id;
    /* These two stand in for the driver's ID, where a device does not give it. */
    uint32_t vendor_id;
    const char *name_start;
    /* What else must hold, if not zero. */
    const char *name_part;
    uint32_t least_version;
} row;

#define TARGET(...) .target = {.struct_size = sizeof(vkrefit_target), .name = __VA_ARGS__}

#define INTEGER_ATOMICS (VKREFIT_ATOMIC_BUFFER_INT64 | VKREFIT_ATOMIC_SHARED_INT64)

/* A budget is what the compiler takes one or two seconds for, and a slow cost what it takes ten. */
#define LAVAPIPE_COSTS .inline_budget = 10000, .slow_cost = 60000

/* Vulkan promises no forward progress. The CPU drivers have it, as they run invocations on the
 * operating system's threads. No lock has been run on a GPU, so none of those is said to. */
static const row rows[] = {
    {TARGET("portable")},

    /* SwiftShader unrolls before it specializes, so frozen constants make it unroll far more than
     * it would alone. It runs a loop for all lanes until the last one leaves, and a load gives 0
     * to those that have left. Its optimizer loses a precise function of constants on the way to a
     * phi, and frozen constants make more of those. Subzero, its code generator for x86, shifts one
     * lane at a time, and has crashed while it compiled 145,000 instructions. */
    {TARGET("swiftshader", .inline_budget = 16000, .slow_cost = 60000, .fatal_cost = 140000,
            .abilities = VKREFIT_HAS_FORWARD_PROGRESS,
            .weaknesses = VKREFIT_BAD_AT_UNROLLING | VKREFIT_BAD_AT_DIVERGENT_EXITS |
                          VKREFIT_BAD_AT_PRECISE_FUNCTIONS | VKREFIT_BAD_AT_SHIFTS),
     DRIVER_SWIFTSHADER, VENDOR_GOOGLE, "SwiftShader", .name_part = "(Subzero)"},

    /* Its other code generator shifts all lanes at once. */
    {TARGET("swiftshader-llvm", .abilities = VKREFIT_HAS_FORWARD_PROGRESS,
            .weaknesses = VKREFIT_BAD_AT_UNROLLING | VKREFIT_BAD_AT_DIVERGENT_EXITS |
                          VKREFIT_BAD_AT_PRECISE_FUNCTIONS),
     DRIVER_SWIFTSHADER, VENDOR_GOOGLE, "SwiftShader"},

    /* LLVM copies the arithmetic behind every value that outlives a barrier, for minutes. It
     * converts floats to integers one lane at a time. Its loops do not wait for helpers. A core
     * runs eight invocations at a time, and a comparison takes it twice as long as a sum. */
    {TARGET("lavapipe", LAVAPIPE_COSTS, .abilities = VKREFIT_HAS_FORWARD_PROGRESS,
            .weaknesses = VKREFIT_BAD_AT_BARRIERS | VKREFIT_BAD_AT_CONVERSIONS |
                          VKREFIT_BAD_AT_HELPER_LOOPS | VKREFIT_BAD_AT_LATENCY,
            .atomics = INTEGER_ATOMICS),
     DRIVER_LLVMPIPE, VENDOR_MESA, "llvmpipe", .least_version = MESA_VERSION(26, 2)},

    /* 22.3 guards against endless loops by counting rounds, and 26.2 does not. Those between are
     * untried. It is bad at barriers too, but the loops that help would spend its rounds. */
    {TARGET("lavapipe-old", LAVAPIPE_COSTS,
            .weaknesses = VKREFIT_BAD_AT_LONG_LOOPS | VKREFIT_BAD_AT_HELPER_LOOPS,
            .atomics = INTEGER_ATOMICS),
     DRIVER_LLVMPIPE, VENDOR_MESA, "llvmpipe"},

    /* Mesa's driver for Apple's GPUs, whose multiply-add is fused, and which have a 64-bit product.
     */
    {TARGET("apple", .inline_budget = 50000, .slow_cost = 130000,
            .abilities = VKREFIT_HAS_FUSED_FMA | VKREFIT_HAS_QUICK_WIDE_PRODUCTS),
     DRIVER_HONEYKRISP, VENDOR_MESA, "Apple"},

    /* Metal's fma is correctly rounded. SPIRV-Cross makes each NoContraction operation a call of a
     * function that is not optimized. */
    {TARGET("moltenvk", .abilities = VKREFIT_HAS_FUSED_FMA | VKREFIT_HAS_QUICK_WIDE_PRODUCTS,
            .weaknesses = VKREFIT_BAD_AT_NO_CONTRACTION),
     DRIVER_MOLTENVK, VENDOR_APPLE, ""},

    /* Mesa's driver for the Adreno, whose multiply-add rounds twice. It multiplies 16 or 24 bits at
       a time. The atomics are the 740's. */
    {TARGET("adreno", .weaknesses = VKREFIT_BAD_AT_WIDE_ARITHMETIC,
            .atomics = VKREFIT_ATOMIC_BUFFER_INT64),
     DRIVER_TURNIP, VENDOR_QUALCOMM, "Turnip"},
};

const vkrefit_target *vkrefit_target_at(uint32_t index)
{
    return index < VKR_COUNT_OF(rows) ? &rows[index].target : NULL;
}

static bool fits(const row *known, const vkrefit_driver *driver)
{
    const char *name = driver->device_name ? driver->device_name : "";
    bool is_that_driver = driver->driver_id
                              ? driver->driver_id == known->driver_id
                              : driver->vendor_id == known->vendor_id &&
                                    !strncmp(name, known->name_start, strlen(known->name_start));
    return is_that_driver && driver->driver_version >= known->least_version &&
           (!known->name_part || strstr(name, known->name_part));
}

const vkrefit_target *vkrefit_target_for(const vkrefit_driver *driver)
{
    vkrefit_driver ours = {0};
    if (driver)
        memcpy(&ours, driver,
               driver->struct_size < sizeof ours ? driver->struct_size : sizeof ours);
    for (size_t i = 1; i < VKR_COUNT_OF(rows); i++)
        if (fits(&rows[i], &ours))
            return &rows[i].target;
    return &rows[0].target;
}
