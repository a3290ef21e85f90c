/* Values as runs of 32-bit words, or of cells of two words, so that values of any type can take
 * turns in one place. A scalar or a vector of up to two words has a cell to itself. */
#ifndef VKRC_WORDS_H
#define VKRC_WORDS_H

#include "compact/survey.h"

enum {
    VKRC_MOST_WORDS = 256
};

const vkrc_size *vkrc_find_sizes(const vkr_ir *source);

/* 0 if a value of the source cannot be taken apart: it is too large, or holds a narrow number, a
 * logical pointer or something opaque. */
static inline uint32_t vkrc_words_of(const vkrc_survey *survey, vkr_id value)
{
    return survey->sizes[vkr_type_of(survey->source, value)].words;
}

/* Returns the number of words. */
uint32_t vkrc_split(const vkrc_survey *survey, vkr_id value, vkr_id *words);
/* The value that is in the first of `words`, which is one word or a vector of them. */
vkr_id vkrc_reinterpret(const vkrc_survey *survey, vkr_id type, vkr_id words);
/* Returns the number of words, or 0 unless the value is a constant of 32-bit parts. */
uint32_t vkrc_constant_bits(const vkrc_survey *survey, vkr_id value, uint32_t *bits);

static inline uint32_t vkrc_cells_of(const vkrc_survey *survey, vkr_id value)
{
    return survey->sizes[vkr_type_of(survey->source, value)].cells;
}

bool vkrc_is_one_cell(const vkrc_survey *survey, vkr_id type);
void vkrc_append_cells(const vkrc_survey *survey, vkr_list *cells, vkr_id value);
vkr_id vkrc_join_cells(const vkrc_survey *survey, vkr_id type, const vkr_id *cells);

/* Whether the value is not to be taken apart, but made again wherever its operands are at hand. */
bool vkrc_can_remake(const vkrc_survey *survey, vkr_id value);

/* By ID: whether a value can be had in another block than its own without dominating it, because
 * it is global, a variable or a parameter, has words, or can be remade from such in a few steps. */
const bool *vkrc_find_portable(const vkrc_survey *survey);

#endif
