#include "compact/cost.h"

enum {
    INITIALIZER_WEIGHT = 12
};

enum {
    UNSEEN,
    OPEN,
    DONE
};

static vkr_callable *find_functions(const vkr_ir *ir, vkr_costs *costs)
{
    const vkr_list *body = &ir->sections[VKR_BODY];
    uint32_t count = 0, labels = 0, calls = 0;
    VKR_EACH_ID (id, *body)
        count += vkr_op(ir, id) == SpvOpFunction;
    vkr_callable *found = VKR_NEW(ir->arena, vkr_callable, count + 1), *next = found;
    for (uint32_t at = 0; at < body->count; at++) {
        vkr_id id = body->items[at];
        labels += vkr_op(ir, id) == SpvOpLabel;
        calls += vkr_op(ir, id) == SpvOpFunctionCall;
        if (vkr_op(ir, id) == SpvOpFunction) {
            *next = (vkr_callable){.id = id, .first = at};
            labels = calls = 0;
        } else if (vkr_op(ir, id) == SpvOpFunctionEnd) {
            next->end = at + 1;
            next->is_routine =
                labels == 1 && !calls && (vkr_words(ir, next->id)[3] & SpvFunctionControlConstMask);
            costs->index[next++->id] = costs->count++;
        }
    }
    return found;
}

static void put_callees_first(const vkr_ir *ir, vkr_costs *costs, const vkr_callable *found)
{
    uint8_t *state = VKR_NEW(ir->arena, uint8_t, costs->count);
    uint32_t *scanned = VKR_NEW(ir->arena, uint32_t, costs->count);
    uint32_t *stack = VKR_NEW_RAW(ir->arena, uint32_t, costs->count), depth = 0, placed = 0;
    costs->functions = VKR_NEW(ir->arena, vkr_callable, costs->count + 1);
    for (uint32_t root = 0; root < costs->count; root++) {
        if (state[root] == UNSEEN)
            stack[depth++] = root;
        while (depth) {
            uint32_t top = stack[depth - 1], at = found[top].first + scanned[top]++;
            state[top] = at < found[top].end ? OPEN : DONE;
            if (state[top] == DONE) {
                costs->functions[placed++] = found[stack[--depth]];
            } else if (vkr_op(ir, ir->sections[VKR_BODY].items[at]) == SpvOpFunctionCall) {
                uint32_t callee = vkr_callee_of(ir, costs, ir->sections[VKR_BODY].items[at]);
                costs->is_recursive |= state[callee] == OPEN;
                if (state[callee] == UNSEEN)
                    stack[depth++] = callee;
            }
        }
    }
    for (uint32_t i = 0; i < costs->count; i++)
        costs->index[costs->functions[i].id] = i;
}

uint64_t vkr_cost_of(const vkr_ir *ir, const vkr_costs *costs, vkr_id instruction)
{
    switch (vkr_op(ir, instruction)) {
    case SpvOpFunctionCall:
        return costs->functions[vkr_callee_of(ir, costs, instruction)].inlined;
    case SpvOpVariable: {
        /* Drivers store an initializer part by part, and a store takes them longer than most. */
        vkr_id initializer = ir->alias[vkr_operand(ir, instruction, 4)];
        return vkr_op(ir, initializer) == SpvOpConstantComposite
                   ? INITIALIZER_WEIGHT * (uint64_t)(vkr_word_count(ir, initializer) - 3)
                   : 0;
    }
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
    case SpvOpLabel:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpLine:
    case SpvOpNoLine:
        return 0;
    default:
        return !vkr_is(ir, instruction, VKR_DEBUG_INFO);
    }
}

static void count_copies(const vkr_ir *ir, vkr_costs *costs)
{
    for (vkr_callable *caller = costs->functions + costs->count; caller-- > costs->functions;) {
        if (!caller->copies) {
            caller->copies = 1;
            costs->total = vkr_bounded_sum(costs->total, caller->inlined);
        }
        for (uint32_t at = caller->first; at < caller->end; at++) {
            vkr_id id = ir->sections[VKR_BODY].items[at];
            if (vkr_op(ir, id) != SpvOpFunctionCall)
                continue;
            vkr_callable *callee = &costs->functions[vkr_callee_of(ir, costs, id)];
            callee->copies = vkr_bounded_sum(callee->copies, caller->copies);
        }
    }
}

vkr_costs vkr_measure(const vkr_ir *ir)
{
    vkr_costs costs = {.index = VKR_NEW(ir->arena, uint32_t, ir->count)};
    put_callees_first(ir, &costs, find_functions(ir, &costs));
    for (vkr_callable *each = costs.functions; each < costs.functions + costs.count; each++) {
        uint64_t sum = 0;
        for (uint32_t at = each->first; at < each->end; at++)
            sum = vkr_bounded_sum(sum, vkr_cost_of(ir, &costs, ir->sections[VKR_BODY].items[at]));
        each->inlined = sum;
    }
    count_copies(ir, &costs);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        if (vkr_op(ir, id) == SpvOpVariable)
            costs.total = vkr_bounded_sum(costs.total, vkr_cost_of(ir, &costs, id));
    return costs;
}

static uint64_t own_cost(const vkr_ir *ir, const vkr_costs *costs, const vkr_callable *of)
{
    uint64_t sum = 0;
    for (uint32_t at = of->first; at < of->end; at++) {
        vkr_id id = ir->sections[VKR_BODY].items[at];
        if (vkr_op(ir, id) != SpvOpFunctionCall ||
            costs->functions[vkr_callee_of(ir, costs, id)].is_routine)
            sum = vkr_bounded_sum(sum, vkr_cost_of(ir, costs, id));
    }
    return vkr_bounded_product(sum, of->copies);
}

static const char *name_of(const vkr_ir *ir, vkr_id function)
{
    /* glslang appends the types of the parameters. */
    const char *name = vkr_name_of(ir, function);
    size_t length = strcspn(name, "(");
    return length ? memcpy(VKR_NEW(ir->arena, char, length + 1), name, length) : NULL;
}

vkr_cost_report vkr_report_cost(const vkr_ir *ir)
{
    const vkr_costs costs = vkr_measure(ir);
    vkr_cost_report report = {.total = costs.total, .uncompacted = costs.total};
    for (const vkr_callable *each = costs.functions; each < costs.functions + costs.count; each++) {
        uint64_t cost = each->is_routine ? 0 : own_cost(ir, &costs, each);
        uint32_t place = report.count;
        for (; place && report.costliest[place - 1].cost < cost; place--)
            if (place < VKR_MOST_COSTLIEST)
                report.costliest[place] = report.costliest[place - 1];
        if (!cost || place == VKR_MOST_COSTLIEST)
            continue;
        report.costliest[place] =
            (vkrefit_function_cost){name_of(ir, each->id), cost, each->copies};
        report.count += report.count < VKR_MOST_COSTLIEST;
    }
    return report;
}
