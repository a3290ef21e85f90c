/* Interning takes a pointer that is used before its definition as unlike any other. Here all such
 * pointers start as equal, and each round splits those whose pointees turn out to differ. */
#include "module/intern.h"
#include "passes/state.h"

/* A round is needed for each forward pointer on the shortest path to a difference. Past this many,
 * which keeps the time linear, the types are left as they are. */
enum {
    MAX_ROUNDS = 32
};

typedef struct refinement {
    vkr_ir *ir;
    vkr_list affected; /* what depends on a forward pointer, in order */
    vkr_list forward;
    vkr_id *assumed; /* by forward pointer: the first one that it is taken to equal */
} refinement;

static void find_affected(refinement *r)
{
    vkr_ir *ir = r->ir;
    bool *is_affected = VKR_NEW(ir->arena, bool, ir->count);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS]) {
        if (!vkr_can_intern(ir, id))
            continue;
        VKR_EACH_ID_OPERAND (at, ir, id) {
            bool is_forward = at.id >= id && vkr_is_address_type(ir, at.id);
            if (is_forward && !r->assumed[at.id]) {
                vkr_list_push(ir->arena, &r->forward, at.id);
                r->assumed[at.id] = r->forward.items[0];
            }
            is_affected[id] |= is_forward || is_affected[at.id];
        }
        /* Any other address may equal a forward one. */
        is_affected[id] |= vkr_is_address_type(ir, id);
        if (is_affected[id])
            vkr_list_push(ir->arena, &r->affected, id);
    }
}

/* Returns whether the assumption held. */
static bool run_round(refinement *r, vkr_id *twins)
{
    vkr_ir *ir = r->ir;
    vkr_forget_interned(ir);
    VKR_EACH_ID (id, r->affected)
        ir->alias[id] = r->assumed[id] ? r->assumed[id] : id;
    VKR_EACH_ID (id, r->affected) {
        vkr_id twin = twins[id] = vkr_find_twin(ir, id);
        if (!r->assumed[id])
            ir->alias[id] = ir->alias[twin];
    }
    bool held = true;
    VKR_EACH_ID (pointer, r->forward) {
        /* A class is named after its first forward pointer. */
        vkr_id twin = twins[pointer];
        held &= r->assumed[pointer] == twin;
        r->assumed[pointer] = twin;
    }
    return held;
}

void vkr_merge_recursive_types(vkr_optimizer *opt)
{
    vkr_ir *ir = &opt->ir;
    if (!ir->has_forward_pointers)
        return;
    refinement r = {.ir = ir, .assumed = VKR_NEW(ir->arena, vkr_id, ir->count)};
    find_affected(&r);
    vkr_id *before = vkr_duplicate(ir->arena, ir->alias, ir->count, ir->count, sizeof *before);
    vkr_id *twins = VKR_NEW(ir->arena, vkr_id, ir->count);
    bool held = false;
    for (int round = 0; round < MAX_ROUNDS && !held; round++)
        held = run_round(&r, twins);
    if (!held)
        memcpy(ir->alias, before, ir->count * sizeof *before);
    /* A frozen constant's value may just have been merged. */
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        ir->alias[id] = ir->alias[ir->alias[id]];
    vkr_forget_interned(ir);
    VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
        if (vkr_can_intern(ir, id) && ir->alias[id] == id)
            vkr_find_twin(ir, id);
}
