/* Tells a user where in their shader an instruction is. vkr_fail_at, in ir.h, adds this itself. */
#ifndef VKR_MESSAGES_H
#define VKR_MESSAGES_H

#include "module/ir.h"

typedef struct vkr_location {
    char text[256];
} vkr_location;

/* " (in function NAME, at FILE:LINE)", with as much as the module says; "" outside functions. It
 * takes time in the size of the function. */
vkr_location vkr_locate(const vkr_ir *ir, vkr_id id);

#endif
