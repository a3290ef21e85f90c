/* What the tool calls Vulkan's and SPIR-V's enumerants, and types. */
#ifndef CLI_NAMES_H
#define CLI_NAMES_H

#include "cli.h"
#include "vkrefit.h"

/* Short text that is passed by value. It ends in "..." if it did not fit. */
typedef struct label {
    char text[240];
} label;

void label_append(label *to, const char *format, ...) PRINTF_LIKE(2);

typedef struct name {
    uint32_t value;
    const char *text; /* NULL ends a list */
} name;

extern const name stage_names[], feature_names[], qualifier_names[], descriptor_type_names[],
    type_kind_names[];
/* Generated from the SPIR-V grammar. */
extern const name built_in_names[], storage_class_names[], image_format_names[], dim_names[];

/* The name of `value`, or else its number. */
label name_of(const name *names, uint32_t value);
/* The names of the bits that are set, with commas between them. */
label names_of_bits(const name *names, uint32_t bits);
/* Finds `text` in any letter case, or exits with a message that lists what `option` takes. */
uint32_t choose_name(const char *command, const char *option, const name *names, const char *text);

/* As GLSL spells it. */
label type_label(const vkrefit_type *type);

#endif
