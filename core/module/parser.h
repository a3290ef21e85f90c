/* What the parser's steps share. parse.c lists them in order. */
#ifndef VKR_PARSER_H
#define VKR_PARSER_H

#include "module/numbers.h"
#include "module/parse.h"

/* So many zeros follow the parser's words. The scan notices that an instruction of up to 32 words
 * is cut off when it meets them. */
enum {
    VKR_PADDING_WORDS = 32
};

typedef struct vkr_parser {
    vkr_ir *ir;
    uint32_t *words;
    vkr_number_map map;
    /* The instructions that need a look after the scan, and then the count of all. */
    vkr_id *landmarks;
    const vkr_id *code_landmarks; /* those from the first function on */
    /* Until a landmark is read, it has here the mask of its operands that are not yet renumbered.
     */
    uint32_t *position;
    vkr_id first_function; /* where the declarations end */
    vkr_function *functions;
    uint32_t function_capacity, label_count;
    vkr_list group_uses;
} vkr_parser;

#define VKR_INVALID(p, id, ...) vkr_fail_at((p)->ir, id, VKREFIT_ERROR_INVALID_MODULE, __VA_ARGS__)

/* Makes the module opaque and returns false, as each step does that meets something unknown. */
bool vkr_give_up(vkr_parser *p, const char *what, uint32_t number);

/* Fills `insts`, the map, the landmarks, and the sections but for what follows a function. */
bool vkr_scan(vkr_parser *p);
/* Finds the ID operands of an instruction that is not plain. */
bool vkr_decode(vkr_parser *p, vkr_id id, uint32_t case_words);

/* The instructions of a function; both are 0 outside one. */
typedef struct vkr_scope {
    vkr_id start, end;
} vkr_scope;

void vkr_renumber_pending(vkr_parser *p, vkr_id id, vkr_scope scope);
/* Finds a switch's targets, once its selector is renumbered and so its width known. */
void vkr_renumber_cases(vkr_parser *p, vkr_id id);

/* Reads the declarations and the functions. */
bool vkr_read_structure(vkr_parser *p);

/* Orders and checks the blocks of each function. A label's position comes in as its terminator. */
void vkr_order_blocks(vkr_parser *p);

/* Also renumbers them, expands decoration groups, and drops repeated decorations. */
void vkr_link_notes(vkr_parser *p);

#endif
