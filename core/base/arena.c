#include "base/arena.h"

#include "base/limits.h"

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
    MAX_CHUNK = 256 << 10,
    CACHE_LINE = 64,
    MOST_PREFETCHED = 128 << 10,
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

static size_t chunk_size_for(size_t expected)
{
    return expected < MIN_CHUNK ? MIN_CHUNK : expected > MAX_CHUNK ? MAX_CHUNK : expected;
}

void vkr_arena_open(vkr_arena *arena, const vkrefit_allocator *allocator, const vkr_arena *source,
                    size_t expected)
{
    static const vkrefit_allocator standard = {NULL, allocate_with_malloc, release_with_free};
    arena->allocator = allocator ? *allocator : source ? source->allocator : standard;
    arena->source = source;
    arena->chunk_size = chunk_size_for(expected);
    if (!arena->allocator.allocate || !arena->allocator.release)
        vkr_fail(arena, VKREFIT_ERROR_INVALID_ARGUMENT, 0, "the allocator lacks a function");
}

void vkr_arena_fork(vkr_arena *arena, vkr_arena *second, size_t expected)
{
    *second = (vkr_arena){.allocator = arena->allocator,
                          .source = arena->source,
                          .fork = arena,
                          .chunk_size = chunk_size_for(expected),
                          .error = arena->error,
                          .exit = arena->exit};
    arena->fork = second;
}

void vkr_prefetch(const void *memory, size_t size)
{
    for (size_t at = 0; at < size && size <= MOST_PREFETCHED; at += CACHE_LINE)
        __builtin_prefetch((const char *)memory + at);
}

void vkr_arena_prefetch(const vkr_arena *arena)
{
    for (const vkr_chunk *chunk = arena->footprint <= MOST_PREFETCHED ? arena->chunks : NULL; chunk;
         chunk = chunk->next) {
        const bool is_open = chunk->bytes + chunk->size == arena->end;
        vkr_prefetch(chunk->bytes, is_open ? (size_t)(arena->next - chunk->bytes) : chunk->size);
    }
}

static void release_chunks(const vkrefit_allocator allocator, vkr_chunk *chunk,
                           const vkr_chunk *end)
{
    for (vkr_chunk *next; chunk != end; chunk = next) {
        next = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->size);
        allocator.release(allocator.user, chunk);
    }
}

void vkr_arena_release(vkr_arena *arena)
{
    /* The arena may itself live in one of its chunks. */
    vkr_chunk *chunks = arena->chunks;
    arena->chunks = NULL;
    arena->next = arena->end = NULL;
    arena->footprint = 0;
    release_chunks(arena->allocator, chunks, NULL);
}

void vkr_arena_rewind(vkr_arena *arena, const vkr_arena *earlier)
{
    release_chunks(arena->allocator, arena->chunks, earlier->chunks);
    *arena = *earlier;
}

bool vkr_arena_try(vkr_arena *arena, void (*step)(void *), void *argument)
{
    const vkr_arena earlier = *arena;
    jmp_buf exit;
    arena->exit = &exit;
    if (!setjmp(exit)) {
        step(argument);
        arena->exit = earlier.exit;
        return true;
    }
    if (arena->error->status != VKREFIT_ERROR_LIMIT)
        longjmp(*earlier.exit, 1);
    vkr_arena_rewind(arena, &earlier);
    *arena->error = (vkrefit_error){VKREFIT_OK, 0, ""};
    return false;
}

vkrefit_status vkr_arena_run(vkr_arena *arena, void (*job)(vkr_arena *, void *), void *argument,
                             vkrefit_error *error)
{
    vkrefit_error unwanted;
    jmp_buf exit;
    *arena = (vkr_arena){.error = error ? error : &unwanted, .exit = &exit};
    arena->error->status = VKREFIT_OK;
    arena->error->word_offset = 0;
    arena->error->message[0] = '\0';
    if (!setjmp(exit))
        job(arena, argument);
    vkrefit_status status = arena->error->status;
    arena->error = NULL;
    arena->exit = NULL;
    arena->source = arena->fork = NULL;
    return status;
}

static void format_line(vkrefit_error *line, const char *format, va_list arguments)
{
    (void)vsnprintf(line->message, sizeof line->message, format, arguments);
    for (char *at = line->message; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
}

void vkr_fail(vkr_arena *arena, vkrefit_status status, uint32_t word_offset, const char *format,
              ...)
{
    vkrefit_error *error = arena->error;
    error->status = status;
    error->word_offset = arena->hides_offsets ? 0 : word_offset;
    va_list arguments;
    va_start(arguments, format);
    format_line(error, format, arguments);
    va_end(arguments);
    longjmp(*arena->exit, 1);
}

void vkr_warn(vkr_arena *arena, const char *format, ...)
{
    if (vkr_warnings_are_full(arena))
        return;
    if (arena->warning_count == VKR_MAX_WARNINGS - 1) {
        arena->warnings[arena->warning_count++] = "further warnings are left out";
        return;
    }
    if (!arena->warnings)
        arena->warnings = VKR_NEW_RAW(arena, const char *, VKR_MAX_WARNINGS);
    vkrefit_error *line = VKR_NEW_RAW(arena, vkrefit_error, 1);
    va_list arguments;
    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    arena->warnings[arena->warning_count++] = line->message;
}

static char *add_chunk(vkr_arena *arena, uint64_t size)
{
    uint64_t held = arena->footprint + (arena->source ? arena->source->footprint : 0) +
                    (arena->fork ? arena->fork->footprint : 0);
    if (held + size > VKR_MAX_ARENA_BYTES)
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
    } else if (bytes > arena->chunk_size / 4) {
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
    if (their_size < our_size)
        memset(ours, 0, our_size);
    memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
}
