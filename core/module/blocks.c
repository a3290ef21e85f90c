/* Puts each function's blocks in structured order, and checks what the passes rely on. */
#include "base/limits.h"
#include "module/parser.h"

/* IDs are below these bits. */
#define VISITED 0x80000000u
#define FINISHED 0x40000000u

typedef struct orderer {
    vkr_ir *ir;
    uint32_t *position;
    vkr_block *blocks;
    uint32_t *earliest_predecessor;
    vkr_list stack;
} orderer;

#define BROKEN(o, id, what) \
    vkr_fail_at((o)->ir, id, VKREFIT_ERROR_INVALID_MODULE, "broken control flow: " what)

static void push_target(orderer *o, const vkr_function *function, vkr_id from, vkr_id label)
{
    if (vkr_op(o->ir, label) != SpvOpLabel || label <= function->entry || label > function->end)
        BROKEN(o, from, "its target is not a block that may be branched to");
    if (!(o->position[label] & VISITED))
        vkr_list_push(o->ir->arena, &o->stack, label);
}

/* What is pushed last is visited first, and so ends up last in the order. */
static void push_successors(orderer *o, const vkr_function *function, vkr_id terminator)
{
    const vkr_ir *ir = o->ir;
    SpvOp op = vkr_op(ir, terminator), header = vkr_op(ir, terminator - 1);
    VKR_EACH_TARGET (at, ir, terminator)
        push_target(o, function, terminator, at.id);
    if (header != SpvOpLoopMerge && header != SpvOpSelectionMerge)
        return;
    if (op != SpvOpBranchConditional &&
        op != (header == SpvOpLoopMerge ? SpvOpBranch : SpvOpSwitch))
        BROKEN(o, terminator - 1, "the right kind of branch must follow it");
    const uint32_t *merge = vkr_words(ir, terminator - 1);
    if (header == SpvOpLoopMerge)
        push_target(o, function, terminator - 1, merge[2]);
    push_target(o, function, terminator - 1, merge[1]);
}

static void list_in_postorder(orderer *o, const vkr_function *function)
{
    vkr_ir *ir = o->ir;
    vkr_list_push(ir->arena, &o->stack, function->entry);
    while (o->stack.count) {
        vkr_id *top = &o->stack.items[o->stack.count - 1];
        vkr_id label = *top & ~FINISHED, terminator = o->position[label] & ~VISITED;
        if (*top & FINISHED) {
            o->blocks[ir->block_count++] = (vkr_block){.label = label, .terminator = terminator};
            o->stack.count--;
        } else if (o->position[label] & VISITED) {
            o->stack.count--;
        } else {
            o->position[label] |= VISITED;
            *top |= FINISHED;
            push_successors(o, function, terminator);
        }
    }
}

static void forget_unvisited(orderer *o, const vkr_function *function)
{
    for (vkr_id id = function->entry; id < function->end; id++)
        if (vkr_op(o->ir, id) == SpvOpLabel && !(o->position[id] & VISITED))
            o->position[id] = 0;
}

static void reverse_and_number(orderer *o, const vkr_function *function)
{
    for (uint32_t low = function->first_block, high = function->end_block; low < high; low++) {
        vkr_block last = o->blocks[--high];
        o->blocks[high] = o->blocks[low];
        o->blocks[low] = last;
        o->position[o->blocks[low].label] = low;
        o->position[o->blocks[high].label] = high;
    }
}

/* The stack holds the headers of the open constructs. Returns whether this one nests in them. */
static bool open_construct(orderer *o, uint32_t index)
{
    vkr_block *block = &o->blocks[index];
    vkr_id merge = block->terminator - 1;
    SpvOp op = vkr_op(o->ir, merge);
    if (op != SpvOpLoopMerge && op != SpvOpSelectionMerge)
        return true;
    block->merge = o->position[vkr_words(o->ir, merge)[1]];
    if (op == SpvOpLoopMerge)
        block->continue_target = o->position[vkr_words(o->ir, merge)[2]];
    if (block->merge <= index || (block->continue_target && block->continue_target < index))
        BROKEN(o, merge, "it names a block that comes before it");
    if (o->stack.count >= VKR_MAX_CONTROL_NESTING)
        vkr_fail_at(o->ir, merge, VKREFIT_ERROR_LIMIT,
                    "control-flow nesting is over the limit of %d", VKR_MAX_CONTROL_NESTING);
    bool nests =
        block->continue_target < block->merge &&
        (!o->stack.count || block->merge < o->blocks[o->stack.items[o->stack.count - 1]].merge);
    vkr_list_push(o->ir->arena, &o->stack, index);
    return nests;
}

static bool follow_branches(orderer *o, uint32_t index)
{
    bool regular = true;
    vkr_id terminator = o->blocks[index].terminator;
    VKR_EACH_TARGET (at, o->ir, terminator) {
        uint32_t target = o->position[at.id];
        vkr_block *loop = &o->blocks[target];
        if (target > index) {
            if (!o->earliest_predecessor[target])
                o->earliest_predecessor[target] = index;
            continue;
        }
        if (!loop->continue_target)
            BROKEN(o, terminator, "it branches back to a block that is no loop header");
        regular &= (!loop->latch || loop->latch == index) && index >= loop->continue_target &&
                   index < loop->merge && vkr_op(o->ir, terminator) != SpvOpSwitch;
        loop->latch = index;
    }
    return regular;
}

/* Drivers accept some control flow that breaks SPIR-V's rules. That is noted, and left as it is. */
static void find_constructs(orderer *o, vkr_function *function)
{
    bool regular = true;
    for (uint32_t index = function->first_block; index < function->end_block; index++) {
        vkr_list *open = &o->stack;
        while (open->count && o->blocks[open->items[open->count - 1]].merge <= index) {
            uint32_t closed = open->items[--open->count], entered = o->earliest_predecessor[index];
            regular &= !o->blocks[closed].continue_target || o->blocks[closed].latch;
            /* A selection may merge at a continue target, which the rest of the loop reaches too.
             */
            regular &= !entered || entered >= closed || !o->blocks[closed].continue_target;
        }
        uint32_t entered = o->earliest_predecessor[index];
        regular &= !open->count || !entered || entered >= open->items[open->count - 1];
        regular &= open_construct(o, index);
        regular &= follow_branches(o, index);
    }
    o->stack.count = 0;
    function->is_irregular = !regular;
}

/* Whether the function has one block, that branches nowhere. Most have. */
static bool is_straight(const orderer *o, const vkr_function *function)
{
    vkr_id terminator = o->position[function->entry];
    SpvOp op = vkr_op(o->ir, terminator), before = vkr_op(o->ir, terminator - 1);
    return terminator + 1 == function->end && (op == SpvOpReturn || op == SpvOpReturnValue) &&
           before != SpvOpLoopMerge && before != SpvOpSelectionMerge;
}

static void order_function(orderer *o, vkr_function *function)
{
    vkr_ir *ir = o->ir;
    function->first_block = ir->block_count;
    if (is_straight(o, function)) {
        o->blocks[ir->block_count] = (vkr_block){function->entry, function->end - 1, 0, 0, 0};
        o->position[function->entry] = ir->block_count++;
        function->end_block = ir->block_count;
        return;
    }
    list_in_postorder(o, function);
    function->end_block = ir->block_count;
    if (function->end_block - function->first_block < function->label_count)
        forget_unvisited(o, function);
    reverse_and_number(o, function);
    find_constructs(o, function);
}

void vkr_order_blocks(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    orderer o = {.ir = ir, .position = p->position, .stack = vkr_make_list(ir->arena, 64)};
    ir->blocks = o.blocks = VKR_NEW_RAW(ir->arena, vkr_block, p->label_count + 1);
    o.earliest_predecessor = VKR_NEW(ir->arena, uint32_t, p->label_count + 1);
    o.blocks[0] = (vkr_block){0};
    ir->block_count = 1;
    for (vkr_function *at = p->functions; at < p->functions + ir->function_count; at++)
        order_function(&o, at);
}
