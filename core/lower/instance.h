/* A function is lowered once for each way in which it is called: the type of a pointer does not say
 * how the matrices behind it are laid out, nor a function how its entry point rounds. Nearly every
 * function has one instance, and the first keeps the function's IDs. */
#ifndef VKRL_INSTANCE_H
#define VKRL_INSTANCE_H

#include "lower/place.h"

struct vkrl_instance {
    vkrl_instance *next;    /* to be lowered */
    vkrl_instance *sibling; /* of the same function */
    vkr_id function, output;
    vkr_float_modes modes;
    /* By parameter: NULL, or the argument of a call if that points to an unusual layout. */
    const vkrl_place **arguments;
};

/* Each of these queues what has not been asked for before. */
void vkrl_request_entry_points(vkrl_context *c);
void vkrl_request_function(vkrl_context *c, vkr_id function);
void vkrl_lower_call(vkrl_context *c, vkr_id id);

/* Starts `c->instance`: gives its instructions their output IDs, and appends its OpFunction and its
 * parameters. */
void vkrl_begin_instance(vkrl_context *c);
/* Takes the wide parameters apart. */
void vkrl_unpack_parameters(vkrl_context *c);

#endif
