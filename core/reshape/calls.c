/* Front ends pass an argument by storing it in a variable of its own. A call's "form" says, for
 * each parameter, whether that variable can give way to its value, or to a constant. A callee gets
 * one version for each form if they are few and it is small, and else one for what all forms share.
 */
#include "module/code.h"
#include "passes/locals.h"
#include "reshape/reshape.h"
#include "reshape/scalars.h"

enum {
    MAX_VERSIONS = 4,
    FIRST_ARGUMENT = 4,
};

/* An entry of a form. Any other is the ID of a constant, which the first instruction never is. */
enum {
    AS_IT_IS = 0,
    BY_VALUE = 1,
};

typedef struct version {
    const uint32_t *form;
    vkr_id function;
} version;

typedef struct callee {
    version versions[MAX_VERSIONS];
    uint32_t version_count; /* over MAX_VERSIONS if there are too many */
    uint32_t parameter_count;
    uint32_t *shared_form;
    vkr_id result;  /* the constant that it always returns, or 0 */
    bool must_stay; /* something other than a call names it */
} callee;

typedef struct variable {
    vkr_id last_store;
    uint32_t other_uses; /* of any value */
} variable;

typedef struct specializer {
    const vkr_ir *source;
    vkr_ir *out;
    const uint16_t *scalars;
    callee *callees;            /* by function */
    variable *variables;        /* by ID */
    const uint32_t **arguments; /* by ID, of a call: what read_call gives */
    vkr_id *map;                /* by ID, for the version that is being written */
    vkr_list words;
    bool has_changed;
} specializer;

static callee *callee_of(const specializer *s, vkr_id function)
{
    return &s->callees[s->source->position[function]];
}

/* ---- Finding the forms ---- */

static void count_uses(specializer *s)
{
    const vkr_ir *source = s->source;
    for (vkr_id id = 1; id < source->count; id++) {
        SpvOp op = vkr_op(source, id);
        if (vkr_is(source, id, VKR_NOTE))
            continue;
        VKR_EACH_ID_OPERAND (at, source, id) {
            if (vkr_op(source, at.id) == SpvOpFunction)
                callee_of(s, at.id)->must_stay |= op != SpvOpFunctionCall || at.index != 3;
            else if (op != SpvOpStore || at.index != 1 || vkr_access_is_special(source, id))
                s->variables[at.id].other_uses++;
        }
    }
}

static void describe(specializer *s, const vkr_function *function)
{
    const vkr_ir *source = s->source;
    callee *of = callee_of(s, function->id);
    bool varies = false;
    for (vkr_id id = function->id; id < function->end; id++) {
        of->parameter_count += vkr_op(source, id) == SpvOpFunctionParameter;
        of->must_stay |= vkr_is(source, id, VKR_DEBUG_INFO);
        if (vkr_op(source, id) != SpvOpReturnValue)
            continue;
        vkr_id value = vkr_words(source, id)[1];
        varies |= !vkr_is(source, value, VKR_CONSTANT) || (of->result && of->result != value);
        of->result = value;
    }
    of->result = varies ? 0 : of->result;
}

/* What an argument stands for: the value in its variable, if nothing else can tell, or itself. */
static vkr_id value_of(const specializer *s, vkr_id argument, vkr_id label)
{
    const vkr_ir *source = s->source;
    const variable *holder = &s->variables[argument];
    bool is_own_variable = vkr_op(source, argument) == SpvOpVariable &&
                           vkr_words(source, argument)[3] == SpvStorageClassFunction &&
                           holder->other_uses == 1 && holder->last_store > label;
    vkr_id value = is_own_variable ? vkr_words(source, holder->last_store)[2] : 0;
    vkr_id type = vkr_type_of(source, value);
    return s->scalars[type] && type == vkr_pointee_of(source, argument) ? value : argument;
}

static void note_form(specializer *s, callee *of, const uint32_t *form)
{
    const size_t size = of->parameter_count * sizeof *form;
    if (!of->shared_form)
        of->shared_form = vkr_duplicate(s->out->arena, form, size, size, 1);
    for (uint32_t i = 0; i < of->version_count && i < MAX_VERSIONS; i++)
        if (!memcmp(of->versions[i].form, form, size))
            return;
    if (of->version_count < MAX_VERSIONS)
        of->versions[of->version_count].form = form;
    of->version_count += of->version_count <= MAX_VERSIONS;
}

/* Returns what stands for each argument, and after those the form. */
static const uint32_t *read_call(specializer *s, vkr_id call, vkr_id label)
{
    const vkr_ir *source = s->source;
    const uint32_t *words = vkr_words(source, call);
    const uint32_t count = vkr_word_count(source, call) - FIRST_ARGUMENT;
    callee *of = callee_of(s, words[3]);
    of->must_stay |= count != of->parameter_count;
    if (of->must_stay)
        return NULL;
    uint32_t *values = VKR_NEW_RAW(s->out->arena, uint32_t, 2 * (size_t)count),
             *form = values + count;
    for (uint32_t i = 0; i < count; i++) {
        vkr_id argument = words[FIRST_ARGUMENT + i], value = value_of(s, argument, label);
        values[i] = value;
        bool is_known =
            vkr_is(source, value, VKR_CONSTANT) && s->scalars[vkr_type_of(source, value)];
        form[i] = is_known ? value : value != argument ? BY_VALUE : AS_IT_IS;
    }
    note_form(s, of, form);
    for (uint32_t i = 0; i < count; i++) {
        bool both_have_values =
            values[i] != words[FIRST_ARGUMENT + i] && of->shared_form[i] != AS_IT_IS;
        if (of->shared_form[i] != form[i])
            of->shared_form[i] = both_have_values ? BY_VALUE : AS_IT_IS;
    }
    return values;
}

static void read_calls(specializer *s)
{
    const vkr_ir *source = s->source;
    vkr_id label = 0;
    for (vkr_id id = source->functions[0].id; id < source->count; id++) {
        if (vkr_op(source, id) == SpvOpLabel)
            label = id;
        else if (vkr_op(source, id) == SpvOpStore)
            s->variables[vkr_words(source, id)[1]].last_store = id;
        else if (vkr_op(source, id) == SpvOpFunctionCall)
            s->arguments[id] = read_call(s, id, label);
    }
}

static bool changes_anything(const callee *of, const uint32_t *form)
{
    for (uint32_t i = 0; i < of->parameter_count; i++)
        if (form[i] != AS_IT_IS)
            return true;
    return false;
}

/* Leaves a function that stays as it is without versions. */
static void choose_versions(specializer *s, const vkr_function *function, uint32_t *room)
{
    callee *of = callee_of(s, function->id);
    const uint64_t growth = (uint64_t)(function->end - function->id) * (of->version_count - 1);
    if (of->must_stay || !of->version_count) {
        of->version_count = 0;
    } else if (of->version_count > 1 && of->version_count <= MAX_VERSIONS && growth <= *room) {
        *room -= (uint32_t)growth;
    } else {
        of->versions[0].form = of->shared_form;
        of->version_count = changes_anything(of, of->shared_form);
    }
    for (uint32_t i = 0; i < of->version_count; i++)
        of->versions[i].function = vkr_reserve(s->out);
    s->has_changed |= of->version_count != 0;
}

/* ---- Writing the versions ---- */

static vkr_id mapped(const specializer *s, vkr_id id)
{
    return s->map[id] ? s->map[id] : id;
}

static void push_word(specializer *s, uint32_t word)
{
    vkr_list_push(s->out->arena, &s->words, word);
}

static void write_call(specializer *s, vkr_id call)
{
    const vkr_ir *source = s->source;
    const uint32_t *words = vkr_words(source, call), *values = s->arguments[call];
    const callee *of = callee_of(s, words[3]);
    const version *chosen = of->version_count ? of->versions : NULL;
    const uint32_t count = vkr_word_count(source, call) - FIRST_ARGUMENT;
    while (of->version_count > 1 &&
           memcmp(chosen->form, values + count, count * sizeof *values) != 0)
        chosen++;
    s->words.count = 0;
    push_word(s, chosen ? chosen->function : words[3]);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entry = chosen ? chosen->form[i] : AS_IT_IS;
        if (entry <= BY_VALUE)
            push_word(s, mapped(s, entry == BY_VALUE ? values[i] : words[FIRST_ARGUMENT + i]));
    }

    /* The call may have effects, so it stays even if its result is known. */
    const vkr_id result = mapped(s, call);
    if (of->result && s->variables[call].other_uses) {
        vkr_add(s->out, VKR_BODY, SpvOpFunctionCall, words[1], s->words.items, s->words.count);
        vkr_define(s->out, result, SpvOpCopyObject, words[1], VKR_WORDS(of->result));
        s->has_changed = true;
    } else {
        vkr_define(s->out, result, SpvOpFunctionCall, words[1], s->words.items, s->words.count);
    }
    vkr_append(s->out, VKR_BODY, result);
    if (result != call)
        vkr_copy_notes(s->out, source, call, result);
}

static void write_code(specializer *s, vkr_id first, vkr_id end)
{
    for (vkr_id id = first; id < end; id++) {
        if (vkr_op(s->source, id) == SpvOpFunctionCall)
            write_call(s, id);
        else
            vkr_append_mapped(s->out, s->source, id, s->map);
    }
}

/* A parameter that was a pointer becomes a variable. Lists each with the value that it starts at.
 */
static void write_parameter(specializer *s, vkr_id parameter, uint32_t entry, vkr_list *starts)
{
    const vkr_id pointee = vkr_pointee_of(s->source, parameter);
    if (entry == AS_IT_IS) {
        push_word(s, vkr_type_of(s->source, parameter));
        vkr_append_mapped(s->out, s->source, parameter, s->map);
        return;
    }
    if (entry == BY_VALUE) {
        push_word(s, pointee);
        entry = vkr_add(s->out, VKR_BODY, SpvOpFunctionParameter, pointee, NULL, 0);
    } else if (vkr_type_of(s->source, entry) == vkr_type_of(s->source, parameter)) {
        s->map[parameter] = entry;
        return;
    }
    vkr_list_push(s->out->arena, starts, parameter);
    vkr_list_push(s->out->arena, starts, entry);
}

static void write_version(specializer *s, const vkr_function *function, const version *of)
{
    const vkr_ir *source = s->source;
    vkr_ir *out = s->out;
    const vkr_id code = vkr_after_variables(source, function);
    for (vkr_id id = function->id + 1; id <= function->end; id++)
        s->map[id] = vkr_reserve(out);
    vkr_append(out, VKR_BODY, of->function);
    vkr_copy_notes(out, source, function->id, of->function);

    vkr_list starts = {0};
    s->words.count = 0;
    push_word(s, vkr_type_of(source, function->id));
    for (vkr_id id = function->id + 1, index = 0; id < function->entry; id++)
        if (vkr_op(source, id) == SpvOpFunctionParameter)
            write_parameter(s, id, of->form[index++], &starts);
    vkr_id type = vkr_global(out, SpvOpTypeFunction, 0, s->words.items, s->words.count);
    vkr_define(out, of->function, SpvOpFunction, vkr_type_of(source, function->id),
               VKR_WORDS(vkr_words(source, function->id)[3], type));

    write_code(s, function->entry, code);
    for (uint32_t i = 0; i < starts.count; i += 2) {
        vkr_id parameter = starts.items[i];
        vkr_define(out, s->map[parameter], SpvOpVariable, vkr_type_of(source, parameter),
                   VKR_WORDS(SpvStorageClassFunction));
        vkr_append(out, VKR_BODY, s->map[parameter]);
    }
    for (uint32_t i = 0; i < starts.count; i += 2)
        VKR_EMIT(out, SpvOpStore, 0, s->map[starts.items[i]], starts.items[i + 1]);
    write_code(s, code, function->end + 1);
}

bool vkr_specialize_calls(const vkr_ir *source, vkr_ir *out, uint32_t most_instructions)
{
    vkr_arena *arena = out->arena;
    specializer s = {source, out, .scalars = vkr_count_scalars(source, VKR_SMALL_TYPE_NODES)};
    s.callees = VKR_NEW(arena, callee, source->function_count);
    s.variables = VKR_NEW(arena, variable, source->count);
    s.arguments = VKR_NEW(arena, const uint32_t *, source->count);
    s.map = VKR_NEW(arena, vkr_id, source->count);
    const vkr_function *functions = source->functions, *end = functions + source->function_count;
    uint32_t room = most_instructions > source->count ? most_instructions - source->count : 0;

    count_uses(&s);
    for (const vkr_function *function = functions; function < end; function++)
        describe(&s, function);
    read_calls(&s);
    for (const vkr_function *function = functions; function < end; function++)
        choose_versions(&s, function, &room);
    for (const vkr_function *function = functions; function < end; function++) {
        const callee *of = callee_of(&s, function->id);
        if (!of->version_count)
            write_code(&s, vkr_start_of(function), function->end + 1);
        for (uint32_t i = 0; i < of->version_count; i++)
            write_version(&s, function, &of->versions[i]);
    }
    return s.has_changed;
}
