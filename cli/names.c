#include "names.h"

#include "cli.h"
#include "text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const name stage_names[] = {
    {0x1, "vertex"},
    {0x2, "tessellation_control"},
    {0x4, "tessellation_evaluation"},
    {0x8, "geometry"},
    {0x10, "fragment"},
    {0x20, "compute"},
    {0x40, "task"},
    {0x80, "mesh"},
    {0x100, "raygen"},
    {0x200, "any_hit"},
    {0x400, "closest_hit"},
    {0x800, "miss"},
    {0x1000, "intersection"},
    {0x2000, "callable"},
    {0},
};

const name feature_names[] = {
    {VKREFIT_FEATURE_FLOAT64, "fp64"},
    {VKREFIT_FEATURE_INT64, "int64"},
    {0},
};

const name qualifier_names[] = {
    {VKREFIT_QUALIFIER_READ_ONLY, "readonly"},  {VKREFIT_QUALIFIER_WRITE_ONLY, "writeonly"},
    {VKREFIT_QUALIFIER_ROW_MAJOR, "row_major"}, {VKREFIT_QUALIFIER_FLAT, "flat"},
    {VKREFIT_QUALIFIER_PATCH, "patch"},         {0},
};

const name descriptor_type_names[] = {
    {0, "sampler"},
    {1, "combined_image_sampler"},
    {2, "sampled_image"},
    {3, "storage_image"},
    {4, "uniform_texel_buffer"},
    {5, "storage_texel_buffer"},
    {6, "uniform_buffer"},
    {7, "storage_buffer"},
    {10, "input_attachment"},
    {1000150000, "acceleration_structure"},
    {0},
};

const name type_kind_names[] = {
    {VKREFIT_TYPE_OTHER, "other"},
    {VKREFIT_TYPE_BOOL, "bool"},
    {VKREFIT_TYPE_INT, "int"},
    {VKREFIT_TYPE_UINT, "uint"},
    {VKREFIT_TYPE_FLOAT, "float"},
    {VKREFIT_TYPE_VECTOR, "vector"},
    {VKREFIT_TYPE_MATRIX, "matrix"},
    {VKREFIT_TYPE_ARRAY, "array"},
    {VKREFIT_TYPE_RUNTIME_ARRAY, "runtime_array"},
    {VKREFIT_TYPE_STRUCT, "struct"},
    {VKREFIT_TYPE_POINTER, "pointer"},
    {VKREFIT_TYPE_IMAGE, "image"},
    {VKREFIT_TYPE_SAMPLER, "sampler"},
    {VKREFIT_TYPE_SAMPLED_IMAGE, "sampled_image"},
    {VKREFIT_TYPE_ACCELERATION_STRUCTURE, "acceleration_structure"},
    {0},
};

void label_append(label *to, const char *format, ...)
{
    size_t used = strlen(to->text), room = sizeof to->text - used;
    va_list arguments;
    va_start(arguments, format);
    if ((size_t)vsnprintf(to->text + used, room, format, arguments) >= room)
        memcpy(to->text + sizeof to->text - sizeof "...", "...", sizeof "...");
    va_end(arguments);
}

label name_of(const name *names, uint32_t value)
{
    label result = {""};
    while (names->text && names->value != value)
        names++;
    if (names->text)
        label_append(&result, "%s", names->text);
    else
        label_append(&result, "%" PRIu32, value);
    return result;
}

label names_of_bits(const name *names, uint32_t bits)
{
    label result = {""};
    for (; names->text; names++)
        if (bits & names->value)
            label_append(&result, "%s%s", *result.text ? ", " : "", names->text);
    return result;
}

uint32_t choose_name(const char *command, const char *option, const name *names, const char *text)
{
    char *word = text_trimmed(text, strlen(text));
    label allowed = {""};
    for (; names->text && strcasecmp(names->text, word) != 0; names++)
        label_append(&allowed, "%s%s", *allowed.text ? ", " : "", names->text);
    free(word);
    if (!names->text)
        fail_usage(command, "%s is one of %s, not '%s'", option, allowed.text, text);
    return names->value;
}

static void append_number_type(label *to, const vkrefit_type *type)
{
    bool is_float = type->kind == VKREFIT_TYPE_FLOAT;
    if (is_float && type->encoding != VKREFIT_ABSENT)
        label_append(to, "float%" PRIu32 "_encoding%" PRIu32, type->width, type->encoding);
    else if (is_float && type->width == 64)
        label_append(to, "double");
    else if (type->width == 32)
        label_append(to, "%s", name_of(type_kind_names, type->kind).text);
    else
        label_append(to, "%s%" PRIu32 "_t", name_of(type_kind_names, type->kind).text, type->width);
}

/* What comes before "vec", "mat" or "image". */
static void append_prefix(label *to, const vkrefit_type *scalar)
{
    char letter = name_of(type_kind_names, scalar->kind).text[0];
    if (scalar->kind == VKREFIT_TYPE_FLOAT && scalar->width == 64)
        label_append(to, "d");
    else if (scalar->width && scalar->width != 32)
        label_append(to, "%c%" PRIu32, letter, scalar->width);
    else if (scalar->kind != VKREFIT_TYPE_FLOAT)
        label_append(to, "%c", letter);
}

static void append_image(label *to, const vkrefit_type *image, const char *noun)
{
    if (image->element && image->element->kind != VKREFIT_TYPE_OTHER)
        append_prefix(to, image->element);
    label dim = name_of(dim_names, image->image_dim);
    if (!strcmp(dim.text, "SubpassData"))
        label_append(to, "subpassInput");
    else
        label_append(to, "%s%s", noun, dim.text);
    label_append(to, "%s%s", image->image_multisampled ? "MS" : "",
                 image->image_arrayed ? "Array" : "");
}

static void append_innermost(label *to, const vkrefit_type *type)
{
    const vkrefit_type *element = type->element;
    switch (type->kind) {
    case VKREFIT_TYPE_INT:
    case VKREFIT_TYPE_UINT:
    case VKREFIT_TYPE_FLOAT:
        append_number_type(to, type);
        break;
    case VKREFIT_TYPE_VECTOR:
        append_prefix(to, element);
        label_append(to, "vec%" PRIu32, type->count);
        break;
    case VKREFIT_TYPE_MATRIX:
        append_prefix(to, element->element ? element->element : element);
        label_append(to, "mat%" PRIu32, type->count);
        if (element->count != type->count)
            label_append(to, "x%" PRIu32, element->count);
        break;
    case VKREFIT_TYPE_STRUCT:
        if (*type->name)
            label_append(to, "%.*s", (int)sizeof to->text, type->name);
        else
            label_append(to, "struct%" PRIu32, type->index);
        break;
    case VKREFIT_TYPE_IMAGE:
        append_image(to, type, type->image_storage ? "image" : "texture");
        break;
    case VKREFIT_TYPE_SAMPLED_IMAGE:
        append_image(to, element, "sampler");
        break;
    default:
        label_append(to, "%s", name_of(type_kind_names, type->kind).text);
    }
}

/* Arrays and pointers follow the innermost type, outermost first: "Node*[4]" is four pointers. */
label type_label(const vkrefit_type *type)
{
    enum {
        MAX_LEVELS = 16 /* they can be endless */
    };
    label suffix = {""}, dimensions = {""}, result = {""};
    for (int level = 0; level < MAX_LEVELS; level++, type = type->element) {
        if (type->kind == VKREFIT_TYPE_RUNTIME_ARRAY) {
            label_append(&dimensions, "[]");
        } else if (type->kind == VKREFIT_TYPE_ARRAY) {
            label_append(&dimensions, type->count ? "[%" PRIu32 "]" : "[?]", type->count);
        } else if (type->kind == VKREFIT_TYPE_POINTER) {
            label outer = suffix;
            suffix = (label){""};
            label_append(&suffix, "*%s%s", dimensions.text, outer.text);
            dimensions = (label){""};
        } else {
            break;
        }
    }
    append_innermost(&result, type);
    label_append(&result, "%s%s", dimensions.text, suffix.text);
    return result;
}
