/* The memory and the error exit of one call into the library. All that a call allocates is in its
 * arena, so a failure at any depth jumps straight to the entry point and leaks nothing. */
#ifndef VKR_ARENA_H
#define VKR_ARENA_H

#include "vkrefit.h"

#include <setjmp.h>
#include <string.h>

#define VKR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* These keep a side path from taking the registers of the loop that calls it. */
#define VKR_OUT_OF_LINE __attribute__((noinline))
#define VKR_RARE __attribute__((noinline, cold))
#define VKR_INLINE inline __attribute__((always_inline))
#define VKR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define VKR_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

typedef struct vkr_chunk vkr_chunk;

enum {
    VKR_MAX_WARNINGS = 32
};

typedef struct vkr_arena {
    vkrefit_allocator allocator;
    vkr_chunk *chunks;
    char *next, *end;
    size_t footprint;
    const struct vkr_arena *source, *fork; /* they count towards the limit too */
    size_t chunk_size;
    vkrefit_error *error;
    jmp_buf *exit;
    const char **warnings;
    uint32_t warning_count;
    bool hides_offsets; /* the module at hand is no longer the one that the caller knows */
} vkr_arena;

/* Calls `job` with `arena` made empty, and returns VKREFIT_OK or what it failed with. `error` may
 * be NULL. The arena keeps its memory either way, and may then be moved by assignment. */
vkrefit_status vkr_arena_run(vkr_arena *arena, void (*job)(vkr_arena *, void *), void *argument,
                             vkrefit_error *error);

/* A job calls this before it allocates. `source` is NULL, or the arena of the module that it works
 * on. A NULL allocator means that of `source`, or else malloc. `expected` is a guess in bytes. */
void vkr_arena_open(vkr_arena *arena, const vkrefit_allocator *allocator, const vkr_arena *source,
                    size_t expected);

/* Makes a second arena for the same job, with the same limit, that is released on its own. */
void vkr_arena_fork(vkr_arena *arena, vkr_arena *second, size_t expected);

/* Asks the processor for memory that is about to be read, if it fits in the cache. */
void vkr_prefetch(const void *memory, size_t size);

/* Asks the processor for the memory of a small arena that is about to be read all over. */
void vkr_arena_prefetch(const vkr_arena *arena);

void vkr_arena_release(vkr_arena *arena);

/* Takes back what was allocated and warned of since `earlier` was copied from the arena. */
void vkr_arena_rewind(vkr_arena *arena, const vkr_arena *earlier);

/* Runs a step that the job can do without. If it meets a limit, this rewinds and returns false. */
bool vkr_arena_try(vkr_arena *arena, void (*step)(void *), void *argument);

/* Leaves the job. Control characters in the message, which may quote a shader, become '?'. */
_Noreturn void vkr_fail(vkr_arena *arena, vkrefit_status status, uint32_t word_offset,
                        const char *format, ...) VKR_PRINTF(4);

/* Adds a line to the job's warnings, made printable likewise. The last that fits only says
 * that there are more. */
void vkr_warn(vkr_arena *arena, const char *format, ...) VKR_PRINTF(2);

static inline bool vkr_warnings_are_full(const vkr_arena *arena)
{
    return arena->warning_count == VKR_MAX_WARNINGS;
}

/* AddressSanitizer sees only whole chunks, unless it is told of the allocations inside them. */
#if defined(__SANITIZE_ADDRESS__)
#define VKR_SANITIZED 1
#elif defined(__has_feature)
#define VKR_SANITIZED __has_feature(address_sanitizer)
#else
#define VKR_SANITIZED 0
#endif

void *vkr_allocate_slowly(vkr_arena *arena, size_t count, size_t size);

/* These never return NULL. Memory is aligned to 8 bytes. */
static inline void *vkr_allocate(vkr_arena *arena, size_t count, size_t size)
{
    uint64_t bytes = ((uint64_t)count * size + 8) & ~UINT64_C(7);
    if (VKR_SANITIZED || count > INT32_MAX ||
        bytes > (uintptr_t)arena->end - (uintptr_t)arena->next)
        return vkr_allocate_slowly(arena, count, size);
    arena->next += bytes;
    return arena->next - bytes;
}

static inline void *vkr_allocate_zeroed(vkr_arena *arena, size_t count, size_t size)
{
    return memset(vkr_allocate(arena, count, size), 0, count * size);
}

/* A copy of `count` elements with room for `capacity`. The old array stays readable. */
void *vkr_duplicate(vkr_arena *arena, const void *array, size_t count, size_t capacity,
                    size_t size);

#define VKR_NEW(arena, type, count) ((type *)vkr_allocate_zeroed(arena, count, sizeof(type)))
#define VKR_NEW_RAW(arena, type, count) ((type *)vkr_allocate(arena, count, sizeof(type)))

/* A growing list of words or IDs. Zero is an empty one. */
typedef struct vkr_list {
    uint32_t *items;
    uint32_t count, capacity;
} vkr_list;

void vkr_list_grow(vkr_arena *arena, vkr_list *list, size_t extra);

/* An empty list with room for `capacity`. It is quicker than letting one grow. */
static inline vkr_list vkr_make_list(vkr_arena *arena, uint32_t capacity)
{
    return (vkr_list){VKR_NEW_RAW(arena, uint32_t, capacity), 0, capacity};
}

static inline void vkr_list_reserve(vkr_arena *arena, vkr_list *list, size_t extra)
{
    if (extra >= list->capacity - list->count)
        vkr_list_grow(arena, list, extra);
}

static inline void vkr_list_push(vkr_arena *arena, vkr_list *list, uint32_t item)
{
    if (list->count == list->capacity)
        vkr_list_grow(arena, list, 1);
    list->items[list->count++] = item;
}

/* Copies a caller's parameter structure, which starts with its size, into ours: fields that it
 * lacks become zero, and fields that we lack must be zero. */
void vkr_read_params(vkr_arena *arena, void *ours, size_t our_size, const void *theirs);

#endif
