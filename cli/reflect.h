/* The two forms of `vkrefit reflect`, for the page. */
#ifndef CLI_REFLECT_H
#define CLI_REFLECT_H

#include "files.h"
#include "shader_hash.h"

void print_reflection_tables(const vkrefit_reflection *of, const input *from);
void print_reflection_json(const vkrefit_reflection *of, const input *from);

/* Both forms sort variables into these. An entry point lists its own inputs and outputs. */
typedef enum variable_group {
    GROUP_INTERFACE,
    GROUP_DESCRIPTORS,
    GROUP_PUSH_CONSTANTS,
    GROUP_OTHERS,
} variable_group;

variable_group group_of(const vkrefit_variable *variable);

/* "1.3" */
#define SPIRV_VERSION_FORMAT "%u.%u"
#define SPIRV_VERSION(word) (unsigned)((word) >> 16 & 0xFF), (unsigned)((word) >> 8 & 0xFF)

#endif
