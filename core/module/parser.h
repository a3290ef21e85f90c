/* What the parser's steps share. parse.c lists them in order. */
#ifndef VKR_PARSER_H
#define VKR_PARSER_H

#include "module/parse.h"

/* The input's IDs can be sparse, so the map from them has pages, made on demand. */
enum {
    VKR_PAGE_BITS = 6,
    VKR_PAGE_SIZE = 1 << VKR_PAGE_BITS
};

typedef struct vkr_parser {
    vkr_ir *ir;
    uint32_t *words;
    uint32_t bound;
    const vkr_id **pages;
    vkr_list landmarks; /* see vkr_op_info */
    vkr_list code;      /* the landmarks from the first function on */
    uint32_t *position;
    vkr_function *functions;
    uint32_t label_count;
    vkr_list group_uses;
} vkr_parser;

#define VKR_INVALID(p, id, ...) vkr_fail_at((p)->ir, id, VKREFIT_ERROR_INVALID_MODULE, __VA_ARGS__)

/* Makes the module opaque and returns false, as each step does that meets something unknown. */
bool vkr_give_up(vkr_parser *p, const char *what, uint32_t number);

/* Fills `insts`, and the map from the input's IDs. */
bool vkr_scan(vkr_parser *p);
/* Finds a switch's targets, once its selector is renumbered and so its width known. */
void vkr_decode_switch(vkr_parser *p, vkr_id id);

/* What an operand may be, besides a global that comes earlier. */
typedef struct vkr_scope {
    vkr_id first_function; /* where the globals end */
    vkr_id start, end;     /* the instructions of the function; both the same outside one */
} vkr_scope;

/* Renumbers and checks the operands of the instructions from `first` up to `end`. */
void vkr_renumber(vkr_parser *p, vkr_id first, vkr_id end, vkr_scope scope);

/* Reads the declarations and the functions. */
bool vkr_read_structure(vkr_parser *p);

/* Orders and checks the blocks of each function. A label's position comes in as its terminator. */
void vkr_order_blocks(vkr_parser *p);

/* Replaces each OpGroupDecorate and OpGroupMemberDecorate with plain decorations. */
void vkr_expand_groups(vkr_parser *p);

/* Takes them out of their section; the notes must be linked afterwards. */
void vkr_drop_repeated_decorations(vkr_ir *ir);

#endif
