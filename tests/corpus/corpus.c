#include "corpus.h"

#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <fts.h>
#include <link.h>
#include <spirv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 20
};

static bool is_spirv(const void *bytes, size_t size)
{
    const uint32_t magic = SpvMagicNumber;
    return size >= HEADER_BYTES && size % 4 == 0 && !memcmp(bytes, &magic, sizeof magic);
}

static void add_module(corpus *to, const char *name, const void *bytes, size_t size)
{
    corpus_module *grown = realloc(to->modules, (to->count + 1) * sizeof *grown);
    corpus_module module = {strdup(name), malloc(size), size};
    if (!grown || !module.name || !module.words)
        err(1, "%s", name);
    memcpy(module.words, bytes, size);
    to->modules = grown;
    to->modules[to->count++] = module;
}

static void add_symbols(corpus *to, const char *library)
{
    const ElfW(Ehdr) *header = (const void *)library;
    const ElfW(Shdr) *sections = (const void *)(library + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Sym) *symbol = (const void *)(library + table->sh_offset);
        const char *names = library + sections[table->sh_link].sh_offset;
        for (size_t left = table->sh_size / sizeof *symbol; left; left--, symbol++) {
            if (symbol->st_shndx >= header->e_shnum)
                continue;
            const ElfW(Shdr) *home = &sections[symbol->st_shndx];
            if (home->sh_type != SHT_PROGBITS)
                continue;
            const char *bytes = library + home->sh_offset + (symbol->st_value - home->sh_addr);
            if (is_spirv(bytes, symbol->st_size))
                add_module(to, names + symbol->st_name, bytes, symbol->st_size);
        }
    }
}

static void add_file(corpus *to, const char *path, size_t size)
{
    int file = open(path, O_RDONLY);
    if (file < 0)
        err(1, "%s", path);
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    if (bytes == MAP_FAILED)
        err(1, "%s", path);
    if (is_spirv(bytes, size))
        add_module(to, path, bytes, size);
    else if (size > sizeof(ElfW(Ehdr)) && !memcmp(bytes, ELFMAG, SELFMAG))
        add_symbols(to, bytes);
    else
        warnx("%s: left out, as it is not SPIR-V", path);
    munmap(bytes, size);
    close(file);
}

static void add_tree(corpus *to, const char *root)
{
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL, NULL);
    if (!walk)
        err(1, "%s", root);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        const char *suffix = strrchr(entry->fts_name, '.');
        bool wanted = entry->fts_level == FTS_ROOTLEVEL || (suffix && !strcasecmp(suffix, ".spv"));
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR)
            errx(1, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        if (entry->fts_info == FTS_F && wanted)
            add_file(to, entry->fts_path, (size_t)entry->fts_statp->st_size);
    }
    fts_close(walk);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const corpus_module *)a)->name, ((const corpus_module *)b)->name);
}

/* "lib/libggml-vulkan.so" and "ggml-vulkan/" are both "ggml-vulkan". */
static void name_after(corpus *of, const char *path)
{
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start && path[start - 1] != '/')
        start--;
    const char *suffix = strstr(path + start, ".so");
    if (suffix && !strncmp(path + start, "lib", 3)) {
        start += 3;
        end = (size_t)(suffix - path);
    }
    snprintf(of->name, sizeof of->name, "%.*s", (int)(end - start), path + start);
}

corpus corpus_load(const char *path, size_t every)
{
    corpus loaded = {0};
    name_after(&loaded, path);
    add_tree(&loaded, path);
    if (!loaded.count)
        errx(1, "%s: holds no SPIR-V module", path);
    qsort(loaded.modules, loaded.count, sizeof *loaded.modules, by_name);
    for (size_t i = loaded.count; i--;)
        if (i % every)
            corpus_remove(&loaded, i);
    return loaded;
}

void corpus_remove(corpus *from, size_t index)
{
    corpus_module *module = &from->modules[index];
    free(module->name);
    free(module->words);
    memmove(module, module + 1, (--from->count - index) * sizeof *module);
}

size_t corpus_bytes(const corpus *of)
{
    size_t total = 0;
    for (size_t i = 0; i < of->count; i++)
        total += of->modules[i].size;
    return total;
}

void corpus_free(corpus *of)
{
    while (of->count)
        corpus_remove(of, of->count - 1);
    free(of->modules);
}
