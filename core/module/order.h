/* Puts the sections of a changed module in the order of the output. */
#ifndef VKR_ORDER_H
#define VKR_ORDER_H

#include "module/ir.h"

/* Takes out what vkr_remove left behind, and the notes of whatever is in no section. Then it does
 * both of the following. */
void vkr_put_in_order(vkr_ir *ir);

/* Puts each global after those that it refers to, with a forward pointer wherever it must not. */
void vkr_sort_globals(vkr_ir *ir);

/* The non-semantic instructions that stood after a function may name it, so they leave the globals
 * for the end of the module. */
void vkr_put_trailers_last(vkr_ir *ir);

#endif
