/* A specializer that bench_rewrite times. To add one, build a shared library that exports
 * `const bench_peer vkrefit_bench_peer` and name it in `./dev bench --peer LIBRARY`. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stddef.h>
#include <stdint.h>

typedef struct bench_peer {
    const char *name;
    /* Does all that does not depend on the constants. Returns NULL to refuse the module. `words`
     * outlives the result. */
    void *(*analyze)(const uint32_t *words, size_t size);
    /* Makes a module with default constants and frees it. Returns its size, or 0 to refuse. */
    size_t (*specialize)(const void *analysis);
    void (*release)(void *analysis);
} bench_peer;

#endif
