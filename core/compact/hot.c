/* Chooses the code that stays inlined, because it is run most. */
#include "compact/survey.h"

#include <stdlib.h>

typedef struct candidate {
    uint32_t header, depth;
    uint64_t cost;
} candidate;

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->header < b->header ? -1 : 1;
}

/* 0 unless the loop holds a call and no other loop. */
static uint64_t cost_of_innermost(const vkrc_survey *s, uint32_t header)
{
    const vkr_block *blocks = s->source->blocks;
    uint64_t cost = 0;
    bool calls = false;
    VKRC_EACH_BETWEEN (id, s, s->values[blocks[header].label].position,
                       s->values[blocks[blocks[header].merge].label].position) {
        const vkrc_function *callee = vkrc_callee(s, id);
        if (s->blocks[s->values[id].block].loop != header || (callee && callee->has_loop))
            return 0;
        calls |= callee != NULL;
        cost = vkr_bounded_sum(cost, vkr_cost_of(s->ir, &s->costs, id));
    }
    return calls ? cost : 0;
}

/* A loop's depth counts the loops around the calls that lead to it. */
static uint32_t find_candidates(const vkrc_survey *s, bool counts_copies, candidate *found)
{
    uint32_t *loop_depths = VKR_NEW(s->arena, uint32_t, s->source->block_count);
    uint32_t *call_depths = VKR_NEW(s->arena, uint32_t, s->costs.count), count = 0;
    for (uint32_t i = s->costs.count; i--;) {
        const vkrc_function *function = &s->functions[i];
        loop_depths[0] = call_depths[i];
        VKRC_EACH_IN (id, s, function) {
            const uint32_t block = s->values[id].block, loop = s->blocks[block].loop;
            const vkrc_function *callee = vkrc_callee(s, id);
            if (callee && call_depths[vkrc_index_of(s, callee)] < loop_depths[loop])
                call_depths[vkrc_index_of(s, callee)] = loop_depths[loop];
            if (vkr_op(s->source, id) != SpvOpLabel || loop != block)
                continue;
            loop_depths[loop] = loop_depths[s->blocks[loop].outer_loop] + 1;
            uint64_t cost = vkr_bounded_product(cost_of_innermost(s, loop),
                                                counts_copies ? function->cost->copies : 1);
            if (cost)
                found[count++] = (candidate){loop, loop_depths[loop], cost};
        }
    }
    return count;
}

static void mark_blocks(const vkrc_survey *s, uint32_t first, uint32_t end)
{
    for (uint32_t block = first; block < end; block++)
        s->blocks[block].is_hot = true;
}

void vkrc_mark_hot_code(const vkrc_survey *survey, uint64_t budget, bool counts_copies)
{
    candidate *loops = VKR_NEW_RAW(survey->arena, candidate, survey->source->block_count);
    uint32_t count = find_candidates(survey, counts_copies, loops);
    qsort(loops, count, sizeof *loops, compare_candidates);
    for (const candidate *loop = loops; loop < loops + count; loop++) {
        if (loop->cost > budget)
            continue;
        budget -= loop->cost;
        mark_blocks(survey, loop->header, survey->source->blocks[loop->header].merge);
    }
    for (uint32_t i = survey->costs.count; i--;) {
        VKRC_EACH_IN (id, survey, &survey->functions[i]) {
            const vkrc_function *callee = vkrc_callee(survey, id);
            if (callee && survey->blocks[survey->values[id].block].is_hot &&
                !survey->blocks[callee->parsed->first_block].is_hot)
                mark_blocks(survey, callee->parsed->first_block, callee->parsed->end_block);
        }
    }
}
