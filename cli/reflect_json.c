#include "page.h"
#include "reflect.h"
#include "text.h"
#include "values.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t size)
{
    return checked(malloc(size));
}

static cJSON *add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_text(cJSON *to, const char *key, const char *text)
{
    char *valid = text_utf8(text);
    cJSON_AddStringToObject(to, key, valid);
    free(valid);
}

static void add_if_given(cJSON *to, const char *key, uint32_t number)
{
    if (number != VKREFIT_ABSENT)
        cJSON_AddNumberToObject(to, key, number);
}

static void add_name(cJSON *to, const char *key, const name *names, uint32_t value)
{
    if (value != VKREFIT_ABSENT)
        cJSON_AddStringToObject(to, key, name_of(names, value).text);
}

static void add_bits(cJSON *to, const char *key, const name *names, uint32_t bits)
{
    cJSON *list = cJSON_AddArrayToObject(to, key);
    for (; names->text; names++)
        if (bits & names->value)
            cJSON_AddItemToArray(list, cJSON_CreateString(names->text));
}

static void add_type(cJSON *to, const vkrefit_type *type)
{
    add_text(to, "type", type_label(type).text);
    cJSON_AddNumberToObject(to, "type_index", type->index);
}

static void add_users(cJSON *to, uint32_t stages)
{
    cJSON_AddBoolToObject(to, "used", stages != 0);
    add_bits(to, "used_stages", stage_names, stages);
}

/* As text, since cJSON's numbers would round 64 bits. What JSON has no number for is a string. */
static void add_value(cJSON *to, const char *key, const vkrefit_type *type, uint64_t bits)
{
    label value = value_label(type, bits);
    if (strstr(value.text, "inf") || strstr(value.text, "nan") || strchr(value.text, ':'))
        cJSON_AddStringToObject(to, key, value.text);
    else
        cJSON_AddRawToObject(to, key, value.text);
}

static void add_constant(cJSON *list, const vkrefit_constant *constant)
{
    cJSON *object = add_object(list);
    cJSON_AddNumberToObject(object, "id", constant->constant_id);
    add_text(object, "name", constant->name);
    add_type(object, constant->type);
    cJSON_AddNumberToObject(object, "size", constant->size);
    add_value(object, "default", constant->type, constant->default_bits);
    add_value(object, "value", constant->type, constant->bits);
}

static void add_variable(cJSON *list, const vkrefit_variable *variable)
{
    cJSON *object = add_object(list);
    add_text(object, "name", variable->name);
    add_type(object, variable->type);
    add_name(object, "storage_class", storage_class_names, variable->storage_class);
    add_if_given(object, "set", variable->set);
    add_if_given(object, "binding", variable->binding);
    add_name(object, "descriptor_type", descriptor_type_names, variable->descriptor_type);
    if (group_of(variable) == GROUP_DESCRIPTORS)
        cJSON_AddNumberToObject(object, "count", variable->descriptor_count);
    if (group_of(variable) == GROUP_PUSH_CONSTANTS)
        cJSON_AddNumberToObject(object, "size", (double)variable->type->size);
    add_if_given(object, "location", variable->location);
    add_if_given(object, "component", variable->component);
    add_name(object, "built_in", built_in_names, variable->built_in);
    add_bits(object, "qualifiers", qualifier_names, variable->qualifiers);
    add_bits(object, "features", feature_names, variable->type->features);
    add_users(object, variable->used_stages);
}

static void add_entry_point(cJSON *list, const vkrefit_entry_point *entry)
{
    cJSON *object = add_object(list);
    add_text(object, "name", entry->name);
    add_name(object, "stage", stage_names, entry->stage);
    if (entry->local_size[0] || entry->local_size[1]) {
        cJSON *sizes = cJSON_AddArrayToObject(object, "local_size");
        cJSON *ids = cJSON_AddArrayToObject(object, "local_size_constant_ids");
        for (size_t axis = 0; axis < COUNT_OF(entry->local_size); axis++) {
            uint32_t id = entry->local_size_constant_ids[axis];
            cJSON_AddItemToArray(sizes, cJSON_CreateNumber(entry->local_size[axis]));
            cJSON_AddItemToArray(ids, id == VKREFIT_ABSENT ? cJSON_CreateNull()
                                                           : cJSON_CreateNumber(id));
        }
    }
    cJSON *inputs = cJSON_AddArrayToObject(object, "inputs");
    for (uint32_t i = 0; i < entry->input_count; i++)
        add_variable(inputs, entry->inputs[i]);
    cJSON *outputs = cJSON_AddArrayToObject(object, "outputs");
    for (uint32_t i = 0; i < entry->output_count; i++)
        add_variable(outputs, entry->outputs[i]);
}

static void add_function(cJSON *list, const vkrefit_function *function)
{
    cJSON *object = add_object(list);
    add_text(object, "name", function->name);
    cJSON_AddNumberToObject(object, "fp64_instructions", function->fp64_instructions);
    cJSON_AddNumberToObject(object, "used_fp64_instructions", function->used_fp64_instructions);
    add_users(object, function->used_stages);
}

static void add_member(cJSON *list, const vkrefit_member *member)
{
    cJSON *object = add_object(list);
    add_text(object, "name", member->name);
    add_type(object, member->type);
    add_if_given(object, "offset", member->offset);
    cJSON_AddNumberToObject(object, "size", (double)member->size);
    add_if_given(object, "matrix_stride", member->matrix_stride);
    add_if_given(object, "location", member->location);
    add_if_given(object, "component", member->component);
    add_name(object, "built_in", built_in_names, member->built_in);
    add_bits(object, "qualifiers", qualifier_names, member->qualifiers);
}

static void add_type_definition(cJSON *list, const vkrefit_type *type)
{
    cJSON *object = add_object(list);
    add_text(object, "name", type_label(type).text);
    add_name(object, "kind", type_kind_names, type->kind);
    cJSON_AddNumberToObject(object, "size", (double)type->size);
    add_if_given(object, "width", type->width ? type->width : VKREFIT_ABSENT);
    add_if_given(object, "count", type->count ? type->count : VKREFIT_ABSENT);
    add_if_given(object, "stride", type->stride);
    add_if_given(object, "element_index", type->element ? type->element->index : VKREFIT_ABSENT);
    add_bits(object, "features", feature_names, type->features);
    if (type->kind == VKREFIT_TYPE_IMAGE) {
        add_name(object, "dim", dim_names, type->image_dim);
        add_name(object, "format", image_format_names, type->image_format);
        cJSON_AddBoolToObject(object, "arrayed", type->image_arrayed);
        cJSON_AddBoolToObject(object, "multisampled", type->image_multisampled);
    }
    cJSON *members = type->members ? cJSON_AddArrayToObject(object, "members") : NULL;
    for (uint32_t i = 0; members && i < type->count; i++)
        add_member(members, type->members[i]);
}

static void add_lists(cJSON *root, const vkrefit_reflection *of)
{
    cJSON *list = cJSON_AddArrayToObject(root, "entry_points");
    for (uint32_t i = 0; i < of->entry_point_count; i++)
        add_entry_point(list, of->entry_points[i]);
    list = cJSON_AddArrayToObject(root, "specialization_constants");
    for (uint32_t i = 0; i < of->constant_count; i++)
        add_constant(list, of->constants[i]);

    cJSON *groups[GROUP_OTHERS + 1] = {NULL};
    groups[GROUP_DESCRIPTORS] = cJSON_AddArrayToObject(root, "descriptor_bindings");
    groups[GROUP_PUSH_CONSTANTS] = cJSON_AddArrayToObject(root, "push_constants");
    groups[GROUP_OTHERS] = cJSON_AddArrayToObject(root, "other_variables");
    for (uint32_t i = 0; i < of->variable_count; i++)
        if (group_of(of->variables[i]) != GROUP_INTERFACE)
            add_variable(groups[group_of(of->variables[i])], of->variables[i]);

    list = cJSON_AddArrayToObject(root, "functions");
    for (uint32_t i = 0; i < of->function_count; i++)
        add_function(list, of->functions[i]);
    list = cJSON_AddArrayToObject(root, "types");
    for (uint32_t i = 0; i < of->type_count; i++)
        add_type_definition(list, of->types[i]);
}

void print_reflection_json(const vkrefit_reflection *of, const input *from)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    cJSON *root = cJSON_CreateObject();
    char *name = text_utf8(from->name);
    cJSON_AddStringToObject(root, "file", name);
    free(name);
    cJSON_AddStringToObject(root, "hash", hash_text(from->hash).digits);
    label version = {""};
    label_append(&version, SPIRV_VERSION_FORMAT, SPIRV_VERSION(of->spirv_version));
    cJSON_AddStringToObject(root, "spirv_version", version.text);
    add_bits(root, "features", feature_names, of->features);
    add_bits(root, "used_features", feature_names, of->used_features);
    add_lists(root, of);

    char *text = checked(cJSON_Print(root));
    page_print("%s", text);
    free(text);
    cJSON_Delete(root);
}
