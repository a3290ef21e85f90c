/* Real shaders, read where they are installed. */
#ifndef CORPUS_H
#define CORPUS_H

#include <stddef.h>
#include <stdint.h>

typedef struct corpus_module {
    char *name;
    uint32_t *words;
    size_t size; /* in bytes */
} corpus_module;

typedef struct corpus {
    char name[64];
    corpus_module *modules; /* sorted by name */
    size_t count;
} corpus;

/* `path` is a folder with .spv files at any depth, one such file, or a shared library whose data
 * symbols are modules. Keeps one module in `every`. Exits with a message if there is none. */
corpus corpus_load(const char *path, size_t every);

/* Frees the module and moves the later ones down. */
void corpus_remove(corpus *from, size_t index);

size_t corpus_bytes(const corpus *of);
void corpus_free(corpus *of);

#endif
