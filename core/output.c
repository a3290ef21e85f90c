#include "output.h"

/* One allocation holds this, the pointers to the warnings, the code, and then all text. */
typedef struct owned_output {
    vkrefit_output output;
    vkrefit_allocator allocator;
    vkrefit_function_cost costliest[VKR_MOST_COSTLIEST];
    const vkrefit_function_cost *costliest_pointers[VKR_MOST_COSTLIEST];
    uint32_t *code;
    const char *warnings[];
} owned_output;

static const char *append_text(char **end, const char *text)
{
    size_t size = strlen(text) + 1;
    *end += size;
    return memcpy(*end - size, text, size);
}

static owned_output *allocate(vkr_arena *arena, uint32_t words, const char *passed_through,
                              const vkr_cost_report *cost)
{
    const uint32_t count = arena->warning_count;
    size_t size = sizeof(owned_output) + count * sizeof(const char *) +
                  (words + VKR_READ_AHEAD) * sizeof(uint32_t) +
                  (passed_through ? strlen(passed_through) + 1 : 0);
    for (uint32_t i = 0; i < count; i++)
        size += strlen(arena->warnings[i]) + 1;
    for (uint32_t i = 0; i < cost->count; i++)
        size += cost->costliest[i].name ? strlen(cost->costliest[i].name) + 1 : 0;
    owned_output *owned = arena->allocator.allocate(arena->allocator.user, size);
    if (!owned)
        vkr_fail(arena, VKREFIT_ERROR_OUT_OF_MEMORY, 0, "out of memory");

    owned->allocator = arena->allocator;
    owned->code = (uint32_t *)(owned->warnings + count);
    char *text = (char *)(owned->code + words + VKR_READ_AHEAD);
    for (uint32_t i = 0; i < count; i++)
        owned->warnings[i] = append_text(&text, arena->warnings[i]);
    for (uint32_t i = 0; i < cost->count; i++) {
        owned->costliest[i] = cost->costliest[i];
        if (cost->costliest[i].name)
            owned->costliest[i].name = append_text(&text, cost->costliest[i].name);
        owned->costliest_pointers[i] = &owned->costliest[i];
    }
    owned->output = (vkrefit_output){
        .code = owned->code,
        .code_size = words * sizeof(uint32_t),
        .passed_through = passed_through ? append_text(&text, passed_through) : NULL,
        .warnings = owned->warnings,
        .warning_count = count,
        .cost = cost->total,
        .uncompacted_cost = cost->uncompacted,
        .costliest = owned->costliest_pointers,
        .costliest_count = cost->count,
    };
    return owned;
}

vkrefit_output *vkr_output_of(const vkr_ir *ir, const vkr_numbering *numbering,
                              const vkr_cost_report *cost)
{
    owned_output *owned = allocate(ir->arena, numbering->words, NULL, cost);
    owned->output.instructions_out = numbering->instructions;
    if (!vkr_emit(ir, numbering, owned->code)) {
        vkrefit_output_destroy(&owned->output);
        vkr_fail_for_undefined_operand(ir, numbering);
    }
    return &owned->output;
}

vkrefit_output *vkr_output_of_emitted(vkr_arena *arena, vkr_emitted module,
                                      const vkr_cost_report *cost)
{
    owned_output *owned = allocate(arena, module.words, NULL, cost);
    owned->output.instructions_out = module.instructions;
    memcpy(owned->code, module.code, module.words * sizeof *module.code);
    return &owned->output;
}

vkrefit_output *vkr_output_of_input(vkr_arena *arena, const vkr_ir *parsed)
{
    owned_output *owned =
        allocate(arena, parsed->input_words, parsed->opaque, &(vkr_cost_report){0});
    owned->output.instructions_out = parsed->parsed_count - 1;
    vkr_emit_input(parsed, owned->code);
    return &owned->output;
}

void vkrefit_output_destroy(vkrefit_output *output)
{
    owned_output *owned = (owned_output *)output;
    if (owned)
        owned->allocator.release(owned->allocator.user, owned);
}
