/* vkrefit: specialize, prune and deduplicate SPIR-V, and lower its 64-bit types to 32-bit words.
 *
 * The library has no global state. A parsed module is immutable: any number of threads may use it
 * at once. No function keeps a pointer to its arguments, other than an allocator's `user`.
 *
 * Structures grow only at their end. Those that the caller fills start with `struct_size`, and zero
 * is the default of every other field. Those that the library fills are reached by pointer only. */
#ifndef VKREFIT_H
#define VKREFIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(VKREFIT_EXPORTS) && !defined(_WIN32)
#define VKREFIT_API __attribute__((visibility("default")))
#else
#define VKREFIT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* "MAJOR.MINOR.PATCH" of the library in use. */
VKREFIT_API const char *vkrefit_version(void);

/* ---- Errors and memory ---- */

typedef enum vkrefit_status {
    VKREFIT_OK = 0,
    VKREFIT_ERROR_INVALID_MODULE = 1,
    VKREFIT_ERROR_INVALID_ARGUMENT = 2,
    VKREFIT_ERROR_UNSUPPORTED = 3,
    VKREFIT_ERROR_LIMIT = 4,
    VKREFIT_ERROR_OUT_OF_MEMORY = 5,
    VKREFIT_ERROR_INTERNAL = 6, /* the library's check of its own output failed */
} vkrefit_status;

/* Every function that takes one accepts NULL. */
typedef struct vkrefit_error {
    vkrefit_status status;
    uint32_t word_offset; /* of the instruction at fault in the input; 0 if there is none */
    char message[504];    /* one line, without control characters */
} vkrefit_error;

/* `allocate` gives memory aligned as malloc's, or NULL. Both are called on the caller's thread. */
typedef struct vkrefit_allocator {
    void *user;
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
} vkrefit_allocator;

/* ---- Modules ---- */

typedef enum vkrefit_feature {
    VKREFIT_FEATURE_FLOAT64 = 1 << 0,
    VKREFIT_FEATURE_INT64 = 1 << 1,
    /* exp, log, sin or their kin on doubles, which no device has and every rewrite replaces. Only
     * vkrefit_code_features gives this bit. */
    VKREFIT_FEATURE_DOUBLE_FUNCTIONS = 1 << 8,
} vkrefit_feature;

/* The vkrefit_feature bits that `code` declares. Reads only its start, allocates nothing, and
 * accepts any bytes. */
VKREFIT_API uint32_t vkrefit_code_features(const void *code, size_t code_size);

typedef struct vkrefit_module vkrefit_module;

typedef struct vkrefit_parse_params {
    size_t struct_size;
    const void *code;                   /* SPIR-V in either byte order, at any alignment */
    size_t code_size;                   /* in bytes */
    const vkrefit_allocator *allocator; /* NULL: malloc and free */
} vkrefit_parse_params;

/* On failure *module is NULL. */
VKREFIT_API vkrefit_status vkrefit_module_parse(const vkrefit_parse_params *params,
                                                vkrefit_module **module, vkrefit_error *error);

/* The bytes of memory that the module holds. */
VKREFIT_API size_t vkrefit_module_footprint(const vkrefit_module *module);

/* Accepts NULL. Outputs made from the module stay valid. */
VKREFIT_API void vkrefit_module_destroy(vkrefit_module *module);

/* ---- Targets ---- */

typedef enum vkrefit_ability {
    /* Vulkan 1.2 or VK_KHR_buffer_device_address, so lowering may add
     * SPV_KHR_physical_storage_buffer to a module that has only the EXT extension. */
    VKREFIT_HAS_KHR_ADDRESSES = 1 << 0,
    /* GLSL.std.450's Fma of 32-bit floats rounds once, also under NoContraction. */
    VKREFIT_HAS_FUSED_FMA = 1 << 1,
    /* One instruction gives both words of a 32-bit product, at about the cost of two shifts. */
    VKREFIT_HAS_QUICK_WIDE_PRODUCTS = 1 << 2,
    /* An invocation that holds a lock gets to release it while those of other subgroups spin. */
    VKREFIT_HAS_FORWARD_PROGRESS = 1 << 3,
} vkrefit_ability;

/* Each is one of Vulkan's features, such as shaderBufferInt64Atomics. */
typedef enum vkrefit_atomic_kind {
    VKREFIT_ATOMIC_BUFFER_INT64 = 1 << 0,
    VKREFIT_ATOMIC_BUFFER_FLOAT64 = 1 << 1, /* load, store and exchange */
    VKREFIT_ATOMIC_BUFFER_FLOAT64_ADD = 1 << 2,
    VKREFIT_ATOMIC_BUFFER_FLOAT64_MIN_MAX = 1 << 3,
    VKREFIT_ATOMIC_SHARED_INT64 = 1 << 4,
    VKREFIT_ATOMIC_SHARED_FLOAT64 = 1 << 5,
    VKREFIT_ATOMIC_SHARED_FLOAT64_ADD = 1 << 6,
    VKREFIT_ATOMIC_SHARED_FLOAT64_MIN_MAX = 1 << 7,
} vkrefit_atomic_kind;

typedef enum vkrefit_weakness {
    /* Unrolling. The Unroll hint is dropped from each loop that a specialization constant bounds.
     */
    VKREFIT_BAD_AT_UNROLLING = 1 << 0,
    /* Shifting. Emulation multiplies instead, which gives the same results in more instructions. */
    VKREFIT_BAD_AT_SHIFTS = 1 << 1,
    /* Compiling arithmetic whose result outlives a barrier. It goes into a loop that runs once. */
    VKREFIT_BAD_AT_BARRIERS = 1 << 2,
    /* Long loops: an invocation is cut short after 65,535 rounds of all its loops together. */
    VKREFIT_BAD_AT_LONG_LOOPS = 1 << 3,
    /* NoContraction, which makes an operation far slower. */
    VKREFIT_BAD_AT_NO_CONTRACTION = 1 << 4,
    /* Loops that lanes leave at different times: it loses values that they computed inside. What
     * such a loop reads goes through a variable that the driver's optimizer leaves alone. */
    VKREFIT_BAD_AT_DIVERGENT_EXITS = 1 << 5,
    /* What integers of several words need: a product's high word, a carry, the highest bit. */
    VKREFIT_BAD_AT_WIDE_ARITHMETIC = 1 << 6,
    /* Converting floats to integers. */
    VKREFIT_BAD_AT_CONVERSIONS = 1 << 7,
    /* NoContraction on a GLSL.std.450 function of constants, whose value it may lose. The
     * decoration is dropped from all of them but Fma. */
    VKREFIT_BAD_AT_PRECISE_FUNCTIONS = 1 << 8,
    /* Loops in fragment shaders: one ends as soon as only helper invocations are left in it. */
    VKREFIT_BAD_AT_HELPER_LOOPS = 1 << 9,
    /* Waiting for a result, above all a comparison's, as no other invocations run meanwhile.
     * Emulation takes a few more instructions, of which fewer depend on each other. */
    VKREFIT_BAD_AT_LATENCY = 1 << 10,
} vkrefit_weakness;

/* What a device has, and what its compiler is bad at. All zero describes any conforming device.
 * To amend one of the library's targets, copy it and set `struct_size` to the size of the copy. */
typedef struct vkrefit_target {
    size_t struct_size;
    const char *name;    /* as `vkrefit rewrite --target` takes it; yours may be NULL */
    uint32_t abilities;  /* vkrefit_ability bits */
    uint32_t weaknesses; /* vkrefit_weakness bits */
    /* Three marks on the cost of a module that needs emulation; see vkrefit_output. Past the first
     * it is compacted, past the second there is a warning, and past the third it is refused. With
     * 0, the first two suit any device, and nothing is refused. */
    uint64_t inline_budget, slow_cost, fatal_cost;
    /* vkrefit_atomic_kind bits. Emulation builds on the INT64 ones unless that type is lowered, and
     * the output then needs their features and shaderInt64. */
    uint32_t atomics;
} vkrefit_target;

/* From VkPhysicalDeviceProperties and VkPhysicalDeviceDriverProperties. */
typedef struct vkrefit_driver {
    size_t struct_size;
    const char *device_name;
    uint32_t vendor_id, driver_version;
    uint32_t driver_id; /* a VkDriverId, or 0 if the device does not say */
} vkrefit_driver;

/* The library's targets in turn, and NULL after the last. The first is "portable". */
VKREFIT_API const vkrefit_target *vkrefit_target_at(uint32_t index);

/* The library's target for a driver: "portable" for one that it does not know, or for NULL. */
VKREFIT_API const vkrefit_target *vkrefit_target_for(const vkrefit_driver *driver);

/* ---- Rewriting ---- */

/* Laid out as VkSpecializationMapEntry. */
typedef struct vkrefit_spec_entry {
    uint32_t constant_id;
    uint32_t offset;
    size_t size; /* that of the constant's type; 4 for a boolean */
} vkrefit_spec_entry;

/* Laid out as VkSpecializationInfo. Entries for constants that the module lacks are ignored. */
typedef struct vkrefit_specialization {
    uint32_t entry_count;
    const vkrefit_spec_entry *entries;
    size_t data_size;
    const void *data;
} vkrefit_specialization;

typedef enum vkrefit_fp64 {
    VKREFIT_FP64_KEEP = 0,
    VKREFIT_FP64_EXACT = 1, /* IEEE 754 binary64 */
    VKREFIT_FP64_FAST = 2,  /* pairs of floats */
    VKREFIT_FP64_F32 = 3,   /* floats */
} vkrefit_fp64;

typedef enum vkrefit_int64 {
    VKREFIT_INT64_KEEP = 0,
    VKREFIT_INT64_EXACT = 1,
} vkrefit_int64;

typedef enum vkrefit_rewrite_flag {
    VKREFIT_REWRITE_KEEP_SPECS = 1 << 0,   /* constants that are not given stay specializable */
    VKREFIT_REWRITE_NO_OPTIMIZE = 1 << 1,  /* fold nothing; implies KEEP_SPECS */
    VKREFIT_REWRITE_STRIP = 1 << 2,        /* drop debug information, but not debug printf */
    VKREFIT_REWRITE_CANONICALIZE = 1 << 3, /* number IDs by content */
    /* These four each add a bit to the target. */
    VKREFIT_REWRITE_KHR_ADDRESSES = 1 << 4,    /* VKREFIT_HAS_KHR_ADDRESSES */
    VKREFIT_REWRITE_NO_NEW_UNROLLING = 1 << 5, /* VKREFIT_BAD_AT_UNROLLING */
    VKREFIT_REWRITE_AVOID_SHIFTS = 1 << 6,     /* VKREFIT_BAD_AT_SHIFTS */
    VKREFIT_REWRITE_WRAP_ARITHMETIC = 1 << 7,  /* VKREFIT_BAD_AT_BARRIERS */
    /* Check thoroughly what each stage leaves, and fail with VKREFIT_ERROR_INTERNAL at a fault. */
    VKREFIT_REWRITE_VERIFY = 1 << 8,
    VKREFIT_REWRITE_MEASURE = 1 << 9, /* give the output's cost even if nothing is emulated */
    /* Nothing will specialize the output, so a constant may be frozen without a warning. */
    VKREFIT_REWRITE_LAST_SPECIALIZATION = 1 << 10,
    /* Emulate atomic additions of 32-bit floats in buffers, which needs nothing of the device. */
    VKREFIT_REWRITE_FLOAT_ATOMIC_ADD = 1 << 11,
} vkrefit_rewrite_flag;

/* Whether emulated operations share one copy of their routine, so that the driver compiles less. */
typedef enum vkrefit_compact {
    VKREFIT_COMPACT_AUTO = 0, /* past the target's inline_budget */
    VKREFIT_COMPACT_ALWAYS = 1,
    VKREFIT_COMPACT_NEVER = 2,
} vkrefit_compact;

/* Device memory for the table that a compacted module reads. Without it the table is part of the
 * module, and a long one takes the driver far longer. */
typedef struct vkrefit_table_memory {
    size_t struct_size;
    void *user;
    /* Copies the table to where shaders can read it for as long as the output is in use. Returns
     * its VkDeviceAddress, a multiple of 4, or 0 to decline. With an address, the output needs
     * SPV_KHR_physical_storage_buffer and the feature bufferDeviceAddress. A rewrite calls this at
     * most once, on the caller's thread, and may still fail afterwards. */
    uint64_t (*place)(void *user, const void *table, size_t size);
} vkrefit_table_memory;

/* Which 64-bit atomics are emulated. */
typedef enum vkrefit_atomics64 {
    /* Those of a lowered type. One that needs a lock is refused without HAS_FORWARD_PROGRESS. */
    VKREFIT_ATOMICS64_AUTO = 0,
    VKREFIT_ATOMICS64_ON = 1,  /* also any other that the target lacks, with a lock if need be */
    VKREFIT_ATOMICS64_OFF = 2, /* none: those of a lowered type are refused */
} vkrefit_atomics64;

/* Device memory for the lock that emulated atomics take. */
typedef struct vkrefit_lock_memory {
    size_t struct_size;
    void *user;
    /* Returns the VkDeviceAddress of a 32-bit word that starts as zero, or 0 to decline. All
     * shaders of a device must get the same word, and they then need what those with a table do. It
     * is called only for a module that would use it, on the caller's thread. */
    uint64_t (*address)(void *user);
} vkrefit_lock_memory;

/* A vertex attribute of doubles that is bound as 32-bit words: as R32G32_UINT for one double, and
 * as R32G32B32A32_UINT for two. A third and a fourth are bound likewise at the second location. */
typedef struct vkrefit_double_attribute {
    uint32_t location;
    uint32_t components; /* 1 to 4 */
    uint32_t second_location;
} vkrefit_double_attribute;

/* The values that an audited shader has met or made outside the range of its precision. */
typedef struct vkrefit_audit_counts {
    uint64_t too_small; /* they lose bits, or become zero */
    uint64_t too_large; /* they lose bits, or become infinite and may then give NaN */
} vkrefit_audit_counts;

/* The module as one stage of a rewrite left it. Stages and their names may change. */
typedef struct vkrefit_stage_report {
    const char *name;
    const uint32_t *code;
    size_t code_size;
    uint64_t duration; /* in the units of the observer's clock */
} vkrefit_stage_report;

/* Both functions are called on the caller's thread. A report lasts until `stage_ended` returns. */
typedef struct vkrefit_observer {
    size_t struct_size;
    void *user;
    uint64_t (*read_clock)(void *user); /* NULL: durations are 0 */
    void (*stage_ended)(void *user, const vkrefit_stage_report *report);
} vkrefit_observer;

typedef struct vkrefit_rewrite_params {
    size_t struct_size;
    const char *entry_point; /* NULL: entry points of any name are kept */
    uint32_t stages;         /* VkShaderStageFlags; 0: entry points of any stage are kept */
    uint32_t flags;          /* vkrefit_rewrite_flag bits */
    const vkrefit_specialization *specialization;
    vkrefit_fp64 fp64;
    vkrefit_int64 int64;
    const vkrefit_allocator *allocator; /* NULL: the module's */
    const vkrefit_target *target;       /* NULL: portable */
    const vkrefit_observer *observer;   /* may be NULL */
    vkrefit_compact compact;
    const vkrefit_table_memory *table_memory; /* may be NULL */
    /* Where the vertex shader reads floats from one of these, it converts them. That needs `fp64`,
     * and a module that is left with one entry point. */
    const vkrefit_double_attribute *double_attributes;
    uint32_t double_attribute_count;
    /* 0, or the VkDeviceAddress of a vkrefit_audit_counts for the shader to add to while it runs,
     * in FAST or F32. The output then needs SPV_KHR_physical_storage_buffer, the feature
     * bufferDeviceAddress, and the feature for atomics in its stage, if Vulkan has one. */
    uint64_t audit_address;
    vkrefit_atomics64 atomics64;
    const vkrefit_lock_memory *lock_memory; /* may be NULL */
} vkrefit_rewrite_params;

typedef struct vkrefit_function_cost {
    const char *name; /* from the module, up to any '(', so any bytes; NULL if it has none */
    uint64_t cost;    /* of all its copies, with their emulated operations but no other callee */
    uint64_t copies;  /* that inlining makes of it */
} vkrefit_function_cost;

typedef struct vkrefit_output {
    const uint32_t *code; /* in the host's byte order */
    size_t code_size;     /* in bytes */
    uint32_t emulated;    /* vkrefit_feature bits of the types that were lowered */
    uint32_t instructions_in, instructions_out;
    /* NULL, or why `code` is the input as it came, with nothing of the request applied: it holds
     * something newer than this build. Such a module that needs lowering is an error instead. */
    const char *passed_through;
    /* What the user should know of a rewrite that succeeded. Each is one line, as an error's. */
    const char *const *warnings;
    uint32_t warning_count;
    /* The instructions that the driver has to compile once it has inlined every call, and what
     * they would be without compaction. 0 unless something is emulated or MEASURE is set. */
    uint64_t cost, uncompacted_cost;
    /* The few functions with the largest parts of uncompacted_cost, the largest first. */
    const vkrefit_function_cost *const *costliest;
    uint32_t costliest_count;
    uint64_t table_address; /* what table_memory gave, or 0 */
    uint64_t lock_address;  /* what lock_memory gave, or 0 */
} vkrefit_output;

/* The same module and parameters give the same bytes. On failure *output is NULL. */
VKREFIT_API vkrefit_status vkrefit_module_rewrite(const vkrefit_module *module,
                                                  const vkrefit_rewrite_params *params,
                                                  vkrefit_output **output, vkrefit_error *error);

/* Parses and rewrites in one call, for code that is rewritten only once. The bytes are the same,
 * for less time and memory. Without an allocator in `params`, it uses malloc and free. */
VKREFIT_API vkrefit_status vkrefit_code_rewrite(const void *code, size_t code_size,
                                                const vkrefit_rewrite_params *params,
                                                vkrefit_output **output, vkrefit_error *error);

/* Accepts NULL. */
VKREFIT_API void vkrefit_output_destroy(vkrefit_output *output);

/* ---- Reflection ----
 *
 * Everything that a reflection points to lives as long as it does. No pointer is NULL unless its
 * comment says so. Names are the module's own bytes, which need not be printable or UTF-8, and are
 * "" where it has none. Enumerations may gain values. */

/* A number that the module does not give. */
#define VKREFIT_ABSENT UINT32_MAX

typedef enum vkrefit_type_kind {
    VKREFIT_TYPE_OTHER = 0,
    VKREFIT_TYPE_BOOL = 1,
    VKREFIT_TYPE_INT = 2,
    VKREFIT_TYPE_UINT = 3,
    VKREFIT_TYPE_FLOAT = 4,
    VKREFIT_TYPE_VECTOR = 5,
    VKREFIT_TYPE_MATRIX = 6,
    VKREFIT_TYPE_ARRAY = 7,
    VKREFIT_TYPE_RUNTIME_ARRAY = 8,
    VKREFIT_TYPE_STRUCT = 9,
    VKREFIT_TYPE_POINTER = 10, /* a buffer device address */
    VKREFIT_TYPE_IMAGE = 11,
    VKREFIT_TYPE_SAMPLER = 12,
    VKREFIT_TYPE_SAMPLED_IMAGE = 13,
    VKREFIT_TYPE_ACCELERATION_STRUCTURE = 14,
} vkrefit_type_kind;

typedef enum vkrefit_qualifier {
    VKREFIT_QUALIFIER_READ_ONLY = 1 << 0,
    VKREFIT_QUALIFIER_WRITE_ONLY = 1 << 1,
    VKREFIT_QUALIFIER_ROW_MAJOR = 1 << 2,
    VKREFIT_QUALIFIER_FLAT = 1 << 3,
    VKREFIT_QUALIFIER_PATCH = 1 << 4,
} vkrefit_qualifier;

typedef struct vkrefit_type vkrefit_type;

typedef struct vkrefit_member {
    const char *name;
    const vkrefit_type *type;
    uint64_t size;                          /* as the type's, but matrices have one here */
    uint32_t offset, matrix_stride;         /* in bytes, or VKREFIT_ABSENT */
    uint32_t location, component, built_in; /* or VKREFIT_ABSENT; built_in is a SpvBuiltIn */
    uint32_t qualifiers;                    /* vkrefit_qualifier bits */
} vkrefit_member;

/* Types are shared, and pointers can lead back to where they start. To visit each type once, go
 * through the reflection's `types`. */
struct vkrefit_type {
    vkrefit_type_kind kind;
    uint32_t index; /* in the reflection's `types` */
    const char *name;
    /* NULL, or the component, column, array element, pointee, texel component or image. */
    const vkrefit_type *element;
    const vkrefit_member *const *members; /* of a struct; else NULL */
    /* The bytes that it spans in a buffer, a runtime array counting as empty; 0 without a layout.
     */
    uint64_t size;
    uint32_t count; /* of components, columns, elements (as specialized; 0: unknown) or members */
    uint32_t width; /* of a number, in bits */
    uint32_t encoding; /* of a float: a SpvFPEncoding, or VKREFIT_ABSENT for IEEE 754 */
    uint32_t stride;   /* of an array, or VKREFIT_ABSENT */
    uint32_t features; /* vkrefit_feature bits of the numbers that it holds, not those pointed to */
    uint32_t image_dim, image_format; /* of an image: a SpvDim and a SpvImageFormat */
    bool image_arrayed, image_multisampled, image_storage;
};

typedef struct vkrefit_constant {
    const char *name;
    const vkrefit_type *type;
    uint64_t default_bits, bits; /* before and after the specialization, extended with zeros */
    uint32_t constant_id;
    uint32_t size; /* for its vkrefit_spec_entry */
} vkrefit_constant;

typedef struct vkrefit_variable {
    const char *name;
    const vkrefit_type *type;
    uint32_t storage_class; /* a SpvStorageClass */
    /* VkShaderStageFlags of the entry points whose specialized and pruned code refers to it. */
    uint32_t used_stages;
    uint32_t qualifiers; /* vkrefit_qualifier bits, also if all members have it */
    uint32_t location, component, built_in; /* or VKREFIT_ABSENT; built_in is a SpvBuiltIn */
    uint32_t set, binding;                  /* or VKREFIT_ABSENT */
    uint32_t descriptor_type;               /* a VkDescriptorType, or VKREFIT_ABSENT */
    uint32_t descriptor_count;              /* 0 for a runtime array */
} vkrefit_variable;

typedef struct vkrefit_entry_point {
    const char *name;
    const vkrefit_variable *const *inputs, *const *outputs;
    uint32_t input_count, output_count;
    uint32_t stage;                      /* a VkShaderStageFlagBits */
    uint32_t local_size[3];              /* as specialized; 0 in a stage without workgroups */
    uint32_t local_size_constant_ids[3]; /* or VKREFIT_ABSENT */
} vkrefit_entry_point;

typedef struct vkrefit_function {
    const char *name;
    uint32_t used_stages; /* as a variable's */
    /* Instructions that take or give doubles: as given, and once specialized and pruned. */
    uint32_t fp64_instructions, used_fp64_instructions;
} vkrefit_function;

/* Lists are in the module's order. */
typedef struct vkrefit_reflection {
    const vkrefit_entry_point *const *entry_points;
    const vkrefit_constant *const *constants; /* several may share a constant_id */
    const vkrefit_variable *const *variables; /* all that are outside functions */
    const vkrefit_function *const *functions;
    const vkrefit_type *const *types;
    uint32_t entry_point_count, constant_count, variable_count, function_count, type_count;
    uint32_t spirv_version; /* as in the module's header: 0x00010300 is 1.3 */
    uint32_t features;      /* vkrefit_feature bits that the module declares */
    uint32_t used_features; /* those that it still needs once specialized and pruned */
} vkrefit_reflection;

typedef enum vkrefit_reflect_flag {
    /* Quicker: specializes nothing, and lists no entry points, variables or functions. */
    VKREFIT_REFLECT_CONSTANTS_ONLY = 1 << 0,
} vkrefit_reflect_flag;

/* The fields mean what they do in vkrefit_rewrite_params. */
typedef struct vkrefit_reflect_params {
    size_t struct_size;
    const char *entry_point;
    uint32_t stages;
    uint32_t flags; /* vkrefit_reflect_flag bits */
    const vkrefit_specialization *specialization;
    const vkrefit_allocator *allocator;
} vkrefit_reflect_params;

/* The result outlives the module. On failure *reflection is NULL. A module that a rewrite would
 * pass through is VKREFIT_ERROR_UNSUPPORTED. */
VKREFIT_API vkrefit_status vkrefit_module_reflect(const vkrefit_module *module,
                                                  const vkrefit_reflect_params *params,
                                                  vkrefit_reflection **reflection,
                                                  vkrefit_error *error);

/* Accepts NULL. */
VKREFIT_API void vkrefit_reflection_destroy(vkrefit_reflection *reflection);

#ifdef __cplusplus
}
#endif

#endif
