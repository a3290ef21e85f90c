/* What the two halves of the scan share: scan.c drives it, and batch.c takes the common
 * instructions. */
#ifndef VKR_SCAN_H
#define VKR_SCAN_H

#include "module/parser.h"

enum {
    VKR_BATCH_INSTRUCTIONS = 512
};

/* A lane of vkr_places. */
typedef struct vkr_place {
    uint16_t word, id;
} vkr_place;

/* Instructions that are indexed, but whose operands are not yet renumbered. */
typedef struct vkr_batch {
    uint32_t *words; /* the first instruction's */
    vkr_id first;
    uint32_t count;
    vkr_place places[VKR_BATCH_INSTRUCTIONS * VKR_SHAPE_PLACES]; /* from `words` and `first` */
} vkr_batch;

typedef struct vkr_cursor {
    uint32_t *words;
    vkr_id id;
    vkr_id end_of_room; /* in the arrays that the scan fills */
    vkr_id *landmark;
    uint32_t lowest; /* no entry of the map below it is in scope */
    /* The section of the last declaration, and the ID after the last of each. */
    vkr_section section;
    vkr_id section_ends[VKR_SECTION_COUNT + 1];
    bool is_out_of_order;
    vkr_batch batch;
} vkr_cursor;

/* These add instructions to the batch for as long as they have a shape and raise no doubt. The
 * first also stops at one that belongs in an earlier section. */
void vkr_batch_declarations(vkr_parser *p, vkr_cursor *at);
void vkr_batch_code(vkr_parser *p, vkr_cursor *at);

/* Renumbers the batch's operands, or leaves them pending. Call it before `lowest` changes. */
void vkr_finish_batch(vkr_parser *p, vkr_cursor *at);

#endif
