#include "selection.h"

#include "cli.h"
#include "text.h"
#include "values.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add_spec(selection *chosen, const char *command, const char *text)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text || !equals[1])
        fail_usage(command, "--spec takes ID=VALUE or NAME=VALUE, not '%s'", text);
    chosen->specs = checked(realloc(chosen->specs, (chosen->spec_count + 1) * sizeof(spec_option)));
    chosen->specs[chosen->spec_count++] = (spec_option){
        .constant = text_trimmed(text, (size_t)(equals - text)),
        .value = text_trimmed(equals + 1, strlen(equals + 1)),
    };
}

void selection_take_option(selection *chosen, const char *command, int option)
{
    uint64_t flags;
    switch (option) {
    case OPTION_ENTRY:
        chosen->entry_point = optarg;
        break;
    case OPTION_STAGE:
        if (!parse_unsigned(optarg, &flags) || flags > UINT32_MAX)
            flags = choose_name(command, "--stage", stage_names, optarg);
        chosen->stages |= (uint32_t)flags;
        break;
    case OPTION_SPEC:
        add_spec(chosen, command, optarg);
        break;
    case OPTION_IGNORE_UNKNOWN_SPECS:
        chosen->ignore_unknown_specs = true;
        break;
    default:
        suggest_help(command);
    }
}

void selection_release(selection *chosen)
{
    for (size_t i = 0; i < chosen->spec_count; i++) {
        free(chosen->specs[i].constant);
        free(chosen->specs[i].value);
    }
    free(chosen->specs);
}

static vkrefit_reflection *reflect_constants(const input *from, vkrefit_error *error)
{
    vkrefit_reflect_params params = {.struct_size = sizeof params,
                                     .flags = VKREFIT_REFLECT_CONSTANTS_ONLY};
    vkrefit_reflection *reflection;
    vkrefit_module_reflect(from->module, &params, &reflection, error);
    return reflection;
}

static bool names_constant(const spec_option *spec, const vkrefit_constant *constant)
{
    uint64_t id;
    if (parse_unsigned(spec->constant, &id))
        return id == constant->constant_id;
    return *constant->name && !strcmp(spec->constant, constant->name);
}

/* Compilers give a local size its own nameless constant: the named one has the user's type. */
static const vkrefit_constant *find_constant(const vkrefit_reflection *in, const spec_option *spec)
{
    const vkrefit_constant *found = NULL;
    for (uint32_t i = 0; i < in->constant_count; i++)
        if (names_constant(spec, in->constants[i]) && (!found || !*found->name))
            found = in->constants[i];
    return found;
}

static bool match_all(selection *chosen, const vkrefit_reflection *in)
{
    bool all = true;
    for (size_t i = 0; i < chosen->spec_count; i++) {
        chosen->specs[i].matched |= find_constant(in, &chosen->specs[i]) != NULL;
        all &= chosen->specs[i].matched;
    }
    return all;
}

static bool match_module(selection *chosen, const input *from)
{
    vkrefit_reflection *reflection = reflect_constants(from, NULL);
    bool all = reflection && match_all(chosen, reflection);
    vkrefit_reflection_destroy(reflection);
    return all;
}

static void report_unmatched(const selection *chosen, const char *where)
{
    for (size_t i = 0; i < chosen->spec_count; i++)
        if (!chosen->specs[i].matched)
            report("no specialization constant '%s' in %s", chosen->specs[i].constant, where);
}

static void report_constants(const input *from)
{
    vkrefit_reflection *reflection = reflect_constants(from, NULL);
    if (!reflection)
        return;
    report_detail("%s has%s", from->name, reflection->constant_count ? ":" : " none.");
    for (uint32_t i = 0; i < reflection->constant_count; i++) {
        const vkrefit_constant *constant = reflection->constants[i];
        report_detail("  %" PRIu32 ": %s%s%s = %s", constant->constant_id,
                      type_label(constant->type).text, *constant->name ? " " : "", constant->name,
                      value_label(constant->type, constant->default_bits).text);
    }
    vkrefit_reflection_destroy(reflection);
}

bool selection_check_batch(selection *chosen, const input_list *inputs)
{
    enum {
        MOST_LISTED = 8
    };
    bool matched = !chosen->spec_count || chosen->ignore_unknown_specs;
    input from;
    for (size_t i = 0; !matched && i < inputs->count; i++) {
        matched = load_module_quietly(inputs->files[i].path, &from) && match_module(chosen, &from);
        vkrefit_module_destroy(from.module);
    }
    if (matched)
        return true;
    report_unmatched(chosen, "any input");
    for (size_t i = 0; i < inputs->count && i < MOST_LISTED; i++) {
        if (load_module(inputs->files[i].path, &from))
            report_constants(&from);
        vkrefit_module_destroy(from.module);
    }
    if (inputs->count > MOST_LISTED)
        report_detail("'vkrefit reflect' lists those of the other inputs.");
    return false;
}

static bool is_ambiguous(const vkrefit_reflection *in, const spec_option *spec, uint32_t found_id)
{
    for (uint32_t i = 0; i < in->constant_count; i++)
        if (names_constant(spec, in->constants[i]) && in->constants[i]->constant_id != found_id)
            return true;
    return false;
}

/* One allocation: the values follow the entries. */
typedef struct values {
    vkrefit_specialization info;
    vkrefit_spec_entry entries[];
} values;

/* A constant that is set again keeps the last value. */
static void set_value(values *all, const vkrefit_constant *constant, uint64_t bits)
{
    uint32_t at = 0;
    while (at < all->info.entry_count && all->entries[at].constant_id != constant->constant_id)
        at++;
    all->info.entry_count += at == all->info.entry_count;
    all->entries[at] =
        (vkrefit_spec_entry){constant->constant_id, at * (uint32_t)sizeof bits, constant->size};
    size_t unused = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof bits - constant->size : 0;
    memcpy((char *)all->info.data + all->entries[at].offset, (char *)&bits + unused,
           constant->size);
}

static bool apply_spec(values *all, const spec_option *spec, const vkrefit_reflection *in,
                       const input *from)
{
    const vkrefit_constant *constant = find_constant(in, spec);
    if (!constant)
        return true;
    if (is_ambiguous(in, spec, constant->constant_id)) {
        report("%s: several constants are named '%s': give the ID", from->name, spec->constant);
        report_constants(from);
        return false;
    }
    uint64_t bits;
    const char *expected = parse_value(constant, spec->value, &bits);
    if (expected)
        report("%s: --spec %s=%s: the constant's type is %s, which takes %s", from->name,
               spec->constant, spec->value, type_label(constant->type).text, expected);
    else
        set_value(all, constant, bits);
    return !expected;
}

static bool apply_specs(values *all, selection *chosen, const input *from)
{
    vkrefit_error error;
    vkrefit_reflection *reflection = reflect_constants(from, &error);
    if (!reflection) {
        report("%s: cannot apply --spec: %s", from->name, error.message);
        return false;
    }
    bool done = match_all(chosen, reflection) || chosen->ignore_unknown_specs;
    if (!done) {
        report_unmatched(chosen, from->name);
        report_constants(from);
    }
    for (size_t i = 0; done && i < chosen->spec_count; i++)
        done = apply_spec(all, &chosen->specs[i], reflection, from);
    vkrefit_reflection_destroy(reflection);
    return done;
}

vkrefit_specialization *selection_specialize(selection *chosen, const input *from)
{
    size_t count = chosen->spec_count, data_size = count * sizeof(uint64_t);
    values *all = checked(calloc(1, sizeof *all + count * sizeof all->entries[0] + data_size));
    all->info = (vkrefit_specialization){0, all->entries, data_size, all->entries + count};
    if (!count || apply_specs(all, chosen, from))
        return &all->info;
    free(all);
    return NULL;
}
