#include "base/arena.h"

#include "module/limits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if VKR_SANITIZED
#include <sanitizer/asan_interface.h>
enum {
    RED_ZONE = 32
};
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum {
    RED_ZONE = 0
};
#endif

enum {
    ALIGNMENT = 8,
    MIN_CHUNK = 4096,
    MAX_CHUNK = 256 << 10
};

struct vkr_chunk {
    vkr_chunk *next;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

void vkr_arena_init(vkr_arena *arena, const vkrefit_allocator *allocator, size_t chunk_size)
{
    *arena = (vkr_arena){
        .allocator = {NULL, allocate_with_malloc, release_with_free},
        .chunk_size = chunk_size < MIN_CHUNK   ? MIN_CHUNK
                      : chunk_size > MAX_CHUNK ? MAX_CHUNK
                                               : chunk_size,
    };
    if (allocator)
        arena->allocator = *allocator;
}

void vkr_arena_release(vkr_arena *arena)
{
    /* The arena may itself live in one of its chunks. */
    vkr_arena old = *arena;
    arena->chunks = NULL;
    arena->next = arena->end = NULL;
    arena->footprint = 0;
    for (vkr_chunk *chunk = old.chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->size);
        old.allocator.release(old.allocator.user, chunk);
    }
}

vkrefit_status vkr_arena_run(vkr_arena *arena, void (*job)(vkr_arena *, void *), void *argument,
                             vkrefit_error *error)
{
    vkrefit_error unwanted;
    jmp_buf exit;
    arena->error = error ? error : &unwanted;
    arena->error->status = VKREFIT_OK;
    arena->error->word_offset = 0;
    arena->error->message[0] = '\0';
    arena->exit = &exit;
    if (!setjmp(exit)) {
        if (!arena->allocator.allocate || !arena->allocator.release)
            vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the allocator lacks a function");
        job(arena, argument);
    }
    vkrefit_status status = arena->error->status;
    arena->error = NULL;
    arena->exit = NULL;
    return status;
}

void vkr_fail(vkr_arena *arena, vkrefit_status status, uint32_t word_offset, const char *format,
              ...)
{
    vkrefit_error *error = arena->error;
    error->status = status;
    error->word_offset = arena->hides_offsets ? 0 : word_offset;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *at = error->message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    longjmp(*arena->exit, 1);
}

static char *add_chunk(vkr_arena *arena, uint64_t size)
{
    if (arena->footprint + size > VKR_MAX_ARENA_BYTES)
        vkr_fail(arena, VKREFIT_ERROR_LIMIT, 0,
                 "the module needs more than the limit of %d MiB of memory",
                 VKR_MAX_ARENA_BYTES >> 20);
    vkr_chunk *chunk = arena->allocator.allocate(arena->allocator.user, sizeof *chunk + size);
    if (!chunk)
        vkr_fail(arena, VKREFIT_ERROR_OUT_OF_MEMORY, 0, "out of memory");
    chunk->next = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    arena->footprint += sizeof *chunk + size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk->bytes;
}

void *vkr_allocate_slowly(vkr_arena *arena, size_t count, size_t size)
{
    /* Whatever is too large is refused by add_chunk, and must not wrap around before that. */
    uint64_t wanted = (uint64_t)(count < VKR_MAX_ARENA_BYTES ? count : VKR_MAX_ARENA_BYTES) * size;
    uint64_t bytes = (wanted + RED_ZONE + ALIGNMENT) & ~(uint64_t)(ALIGNMENT - 1);
    char *memory = arena->next;
    if (bytes <= (uintptr_t)arena->end - (uintptr_t)memory) {
        arena->next += bytes;
    } else if (bytes > arena->chunk_size / 8) {
        memory = add_chunk(arena, bytes);
    } else {
        memory = add_chunk(arena, arena->chunk_size);
        arena->next = memory + bytes;
        arena->end = memory + arena->chunk_size;
    }
    ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
    return memory;
}

void *vkr_duplicate(vkr_arena *arena, const void *array, size_t count, size_t capacity, size_t size)
{
    void *copy = vkr_allocate(arena, capacity, size);
    return count ? memcpy(copy, array, count * size) : copy;
}

void vkr_list_grow(vkr_arena *arena, vkr_list *list, size_t extra)
{
    size_t capacity = list->count + (extra > list->count ? extra : list->count) + 15;
    list->items = vkr_duplicate(arena, list->items, list->count, capacity, sizeof *list->items);
    list->capacity = (uint32_t)capacity;
}

void vkr_read_params(vkr_arena *arena, void *ours, size_t our_size, const void *theirs)
{
    if (!theirs)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the parameters are NULL");
    size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof(size_t) || their_size > MIN_CHUNK)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0,
                 "struct_size must be the size of the parameter structure");
    for (size_t at = our_size; at < their_size; at++)
        if (((const char *)theirs)[at])
            vkr_fail(arena, VKREFIT_ERROR_UNSUPPORTED, 0,
                     "a parameter is set that is newer than this library");
    memset(ours, 0, our_size);
    memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
}
