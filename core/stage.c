#include "stage.h"

#include "module/builder.h"
#include "module/emit.h"
#include "module/order.h"
#include "module/parse.h"

static vkr_emitted emit(const vkr_ir *ir)
{
    vkr_numbering numbering = vkr_number(ir);
    uint32_t *code = VKR_NEW_RAW(ir->arena, uint32_t, numbering.words + VKR_READ_AHEAD);
    if (!vkr_emit(ir, &numbering, code))
        vkr_fail_for_undefined_operand(ir, &numbering);
    return (vkr_emitted){code, numbering.words, numbering.instructions};
}

/* Returns what it parsed. */
static vkr_emitted parse_again(const vkr_ir *ir, vkr_ir *parsed)
{
    const vkr_emitted emitted = emit(ir);
    ir->arena->hides_offsets = true;
    vkr_parse(ir->arena, emitted.code, emitted.words * sizeof *emitted.code, parsed);
    if (parsed->opaque)
        vkr_fail(ir->arena, VKREFIT_ERROR_UNSUPPORTED, 0, "cannot lower the module: %s",
                 parsed->opaque);
    return emitted;
}

static _Noreturn void blame(const vkr_ir *ir, const char *when, const vkr_stage *stage,
                            vkr_fault fault)
{
    vkr_fail_at(ir, fault.at, VKREFIT_ERROR_INTERNAL, "%s the stage '%s', %s", when, stage->name,
                fault.what);
}

static void check_properties(const vkr_rewrite *rewrite, const char *when, const vkr_stage *stage,
                             unsigned properties)
{
    if (!properties)
        return;
    vkr_fault fault =
        vkr_find_broken_property(&rewrite->ir, properties, rewrite->request->unwanted);
    if (fault.what)
        blame(&rewrite->ir, when, stage, fault);
}

static bool input_seems_valid(const vkr_rewrite *rewrite)
{
    vkr_ir input = rewrite->module->ir;
    input.arena = rewrite->arena;
    if (rewrite->code)
        vkr_parse(rewrite->arena, rewrite->code, rewrite->code_size, &input);
    return !vkr_find_invalidity(&input).what;
}

/* Drivers accept some invalid modules, so a fault is ours only if the caller's module has none. */
static vkr_emitted check_validity(const vkr_rewrite *rewrite, const vkr_stage *stage)
{
    const bool hid_offsets = rewrite->arena->hides_offsets;
    vkr_ir parsed;
    const vkr_emitted emitted = parse_again(&rewrite->ir, &parsed);
    vkr_fault fault = vkr_find_invalidity(&parsed);
    if (fault.what && input_seems_valid(rewrite))
        blame(&parsed, "after", stage, fault);
    rewrite->arena->hides_offsets = hid_offsets;
    return emitted;
}

static uint64_t read_clock(const vkrefit_observer *observer)
{
    return observer->read_clock ? observer->read_clock(observer->user) : 0;
}

void vkr_run_stage(vkr_rewrite *rewrite, const vkr_stage *stage)
{
    const vkrefit_observer *observer = &rewrite->request->observer;
    const bool verifies = vkr_asks_for(rewrite->request, VKREFIT_REWRITE_VERIFY);
    if (verifies)
        check_properties(rewrite, "before", stage, stage->assumes);

    const uint64_t start = read_clock(observer);
    vkr_ir source;
    if (rewrite->last_stage)
        parse_again(&rewrite->ir, &source);
    if (stage->edits_clone) {
        vkr_clone(rewrite->arena, &source, &rewrite->ir);
        vkr_intern_globals(&rewrite->ir);
    }
    stage->run(rewrite, rewrite->last_stage ? &source : NULL, &rewrite->ir);
    if (stage->edits_clone)
        vkr_put_in_order(&rewrite->ir);
    rewrite->last_stage = stage;

    if (observer->stage_ended) {
        vkrefit_stage_report report = {stage->name, .duration = read_clock(observer) - start};
        const vkr_emitted emitted = emit(&rewrite->ir);
        report.code = emitted.code;
        report.code_size = emitted.words * sizeof *emitted.code;
        observer->stage_ended(observer->user, &report);
    }
    if (verifies) {
        check_validity(rewrite, stage);
        check_properties(rewrite, "after", stage, stage->leaves);
    }
}

vkr_emitted vkr_verify_result(const vkr_rewrite *rewrite)
{
    return vkr_asks_for(rewrite->request, VKREFIT_REWRITE_VERIFY)
               ? emit(&rewrite->ir)
               : check_validity(rewrite, rewrite->last_stage);
}

bool vkr_result_seems_valid(const vkr_rewrite *rewrite)
{
    vkr_ir parsed;
    parse_again(&rewrite->ir, &parsed);
    return !vkr_find_invalidity(&parsed).what;
}
