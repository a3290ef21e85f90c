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

#if !defined(VKREFIT_EXPORTS)
#define VKREFIT_API
#elif defined(_WIN32)
#define VKREFIT_API __declspec(dllexport)
#else
#define VKREFIT_API __attribute__((visibility("default")))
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
} vkrefit_rewrite_flag;

typedef struct vkrefit_rewrite_params {
    size_t struct_size;
    const char *entry_point; /* NULL: entry points of any name are kept */
    uint32_t stages;         /* VkShaderStageFlags; 0: entry points of any stage are kept */
    uint32_t flags;          /* vkrefit_rewrite_flag bits */
    const vkrefit_specialization *specialization;
    vkrefit_fp64 fp64;
    vkrefit_int64 int64;
    uint64_t device_features;           /* vkrefit_feature bits that the output may start to use */
    const vkrefit_allocator *allocator; /* NULL: the module's */
} vkrefit_rewrite_params;

typedef struct vkrefit_output {
    const uint32_t *code; /* in the host's byte order */
    size_t code_size;     /* in bytes */
    uint32_t emulated;    /* vkrefit_feature bits of the types that were lowered */
    uint32_t instructions_in, instructions_out;
    /* NULL, or why `code` is the input as it came, with nothing of the request applied: it holds
     * something newer than this build. Such a module that needs lowering is an error instead. */
    const char *passed_through;
} vkrefit_output;

/* The same module and parameters give the same bytes. On failure *output is NULL. */
VKREFIT_API vkrefit_status vkrefit_module_rewrite(const vkrefit_module *module,
                                                  const vkrefit_rewrite_params *params,
                                                  vkrefit_output **output, vkrefit_error *error);

/* Accepts NULL. */
VKREFIT_API void vkrefit_output_destroy(vkrefit_output *output);

#ifdef __cplusplus
}
#endif

#endif
