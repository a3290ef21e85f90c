/* "Valid in, valid out", for modules whose environment nobody has stated. */
#ifndef RULES_H
#define RULES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct vulkan_rules {
    unsigned
        environment; /* an spv_target_env: in Debian 12, only one file may include its header */
    bool scalar_layout;
} vulkan_rules;

/* NULL if the module is valid; else spirv-val's first line, which lasts until the next call. */
const char *rules_broken(vulkan_rules rules, const uint32_t *words, size_t size);

/* Finds the strictest rules that the module keeps. Returns NULL, or why it keeps none. */
const char *rules_find(const uint32_t *words, size_t size, vulkan_rules *rules);

#endif
