#include "page.h"
#include "reflect.h"
#include "table.h"
#include "values.h"

#include <inttypes.h>
#include <stdlib.h>

static label number_label(uint64_t number)
{
    label result = {""};
    label_append(&result, "%" PRIu64, number);
    return result;
}

static void add_number(table *to, uint32_t number)
{
    table_add(to, "%s", number == VKREFIT_ABSENT ? "" : number_label(number).text);
}

static void add_name(table *to, const name *names, uint32_t value)
{
    table_add(to, "%s", value == VKREFIT_ABSENT ? "" : name_of(names, value).text);
}

static void add_users(table *to, uint32_t stages)
{
    table_add(to, "%s", stages ? names_of_bits(stage_names, stages).text : "unused");
}

static void add_variable(table *to, const vkrefit_variable *variable)
{
    table_add(to, "%s", variable->name);
    table_add(to, "%s", type_label(variable->type).text);
    table_add(to, "%s", names_of_bits(qualifier_names, variable->qualifiers).text);
    add_users(to, variable->used_stages);
}

static void print_entry_points(const vkrefit_reflection *of)
{
    table rows = table_start("name|stage|local size|from constants");
    for (uint32_t i = 0; i < of->entry_point_count; i++) {
        const vkrefit_entry_point *entry = of->entry_points[i];
        const uint32_t *size = entry->local_size;
        table_add(&rows, "%s", entry->name);
        add_name(&rows, stage_names, entry->stage);
        if (size[0] || size[1])
            table_add(&rows, "%" PRIu32 " x %" PRIu32 " x %" PRIu32, size[0], size[1], size[2]);
        else
            table_add(&rows, "%s", "");
        label ids = {""};
        for (int axis = 0; axis < 3; axis++)
            if (entry->local_size_constant_ids[axis] != VKREFIT_ABSENT)
                label_append(&ids, "%s%c: %" PRIu32, *ids.text ? ", " : "", "xyz"[axis],
                             entry -> local_size_constant_ids[axis]);
        table_add(&rows, "%s", ids.text);
    }
    table_finish(&rows, "Entry points");
}

static void print_constants(const vkrefit_reflection *of)
{
    table rows = table_start("id|name|type|default|set to");
    for (uint32_t i = 0; i < of->constant_count; i++) {
        const vkrefit_constant *constant = of->constants[i];
        table_add(&rows, "%" PRIu32, constant->constant_id);
        table_add(&rows, "%s", constant->name);
        table_add(&rows, "%s", type_label(constant->type).text);
        table_add(&rows, "%s", value_label(constant->type, constant->default_bits).text);
        bool is_set = constant->bits != constant->default_bits;
        table_add(&rows, "%s", is_set ? value_label(constant->type, constant->bits).text : "");
    }
    table_finish(&rows, "Specialization constants");
}

static void print_interface(const char *direction, const vkrefit_entry_point *entry,
                            const vkrefit_variable *const *variables, uint32_t count)
{
    table rows = table_start("location|component|built-in|name|type|qualifiers|used by");
    for (uint32_t i = 0; i < count; i++) {
        add_number(&rows, variables[i]->location);
        add_number(&rows, variables[i]->component);
        add_name(&rows, built_in_names, variables[i]->built_in);
        add_variable(&rows, variables[i]);
    }
    char *title = format_text("%s of %s (%s)", direction, entry->name,
                              name_of(stage_names, entry->stage).text);
    table_finish(&rows, title);
    free(title);
}

static void print_variables(const vkrefit_reflection *of)
{
    table descriptors = table_start("set|binding|descriptor|name|type|qualifiers|used by");
    table push_constants = table_start("bytes|name|type|qualifiers|used by");
    table others = table_start("storage|name|type|qualifiers|used by");
    for (uint32_t i = 0; i < of->variable_count; i++) {
        const vkrefit_variable *variable = of->variables[i];
        if (group_of(variable) == GROUP_DESCRIPTORS) {
            add_number(&descriptors, variable->set);
            add_number(&descriptors, variable->binding);
            add_name(&descriptors, descriptor_type_names, variable->descriptor_type);
            add_variable(&descriptors, variable);
        } else if (group_of(variable) == GROUP_PUSH_CONSTANTS) {
            table_add(&push_constants, "%" PRIu64, variable->type->size);
            add_variable(&push_constants, variable);
        } else if (group_of(variable) == GROUP_OTHERS) {
            add_name(&others, storage_class_names, variable->storage_class);
            add_variable(&others, variable);
        }
    }
    table_finish(&descriptors, "Descriptor bindings");
    table_finish(&push_constants, "Push constants");
    table_finish(&others, "Other variables");
}

static void print_struct(const vkrefit_type *type)
{
    table rows = table_start(
        "offset|bytes|location|component|built-in|name|type|stride|matrix stride|qualifiers");
    for (uint32_t i = 0; i < type->count; i++) {
        const vkrefit_member *member = type->members[i];
        add_number(&rows, member->offset);
        bool has_size = member->offset != VKREFIT_ABSENT && member->size;
        table_add(&rows, "%s", has_size ? number_label(member->size).text : "");
        add_number(&rows, member->location);
        add_number(&rows, member->component);
        add_name(&rows, built_in_names, member->built_in);
        table_add(&rows, "%s", member->name);
        table_add(&rows, "%s", type_label(member->type).text);
        add_number(&rows, member->type->stride);
        add_number(&rows, member->matrix_stride);
        table_add(&rows, "%s", names_of_bits(qualifier_names, member->qualifiers).text);
    }
    char *title = format_text(type->size ? "Struct %s, %" PRIu64 " bytes" : "Struct %s",
                              type_label(type).text, type->size);
    table_finish(&rows, title);
    free(title);
}

static void print_doubles(const vkrefit_reflection *of)
{
    table rows = table_start("in|name|what|used by");
    for (uint32_t i = 0; i < of->variable_count; i++) {
        const vkrefit_variable *variable = of->variables[i];
        if (!(variable->type->features & VKREFIT_FEATURE_FLOAT64))
            continue;
        add_name(&rows, storage_class_names, variable->storage_class);
        table_add(&rows, "%s", variable->name);
        table_add(&rows, "%s", type_label(variable->type).text);
        add_users(&rows, variable->used_stages);
    }
    for (uint32_t i = 0; i < of->function_count; i++) {
        const vkrefit_function *function = of->functions[i];
        if (!function->fp64_instructions)
            continue;
        table_add(&rows, "function");
        table_add(&rows, "%s", function->name);
        table_add(&rows, "%" PRIu32 " instructions, %" PRIu32 " after pruning",
                  function->fp64_instructions, function->used_fp64_instructions);
        add_users(&rows, function->used_stages);
    }
    table_finish(&rows, "Doubles");
}

void print_reflection_tables(const vkrefit_reflection *of, const input *from)
{
    page_print("SPIR-V " SPIRV_VERSION_FORMAT, SPIRV_VERSION(of->spirv_version));
    if (of->features)
        page_print("; declares %s; once specialized, needs %s",
                   names_of_bits(feature_names, of->features).text,
                   of->used_features ? names_of_bits(feature_names, of->used_features).text
                                     : "none");
    page_print("\nShader hash %s\n", hash_text(from->hash).digits);
    print_entry_points(of);
    print_constants(of);
    for (uint32_t i = 0; i < of->entry_point_count; i++) {
        const vkrefit_entry_point *entry = of->entry_points[i];
        print_interface("Inputs", entry, entry->inputs, entry->input_count);
        print_interface("Outputs", entry, entry->outputs, entry->output_count);
    }
    print_variables(of);
    for (uint32_t i = 0; i < of->type_count; i++)
        if (of->types[i]->kind == VKREFIT_TYPE_STRUCT)
            print_struct(of->types[i]);
    print_doubles(of);
}
