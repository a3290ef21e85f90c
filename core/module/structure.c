/* Reads the landmarks: checks the declarations, and finds the functions and their blocks. */
#include "base/limits.h"
#include "module/parser.h"

#include <GLSL.std.450.h>

/* An import's position is its vkr_instruction_set. */
static void classify_extended(vkr_parser *p, vkr_id id)
{
    vkr_inst *inst = &p->ir->insts[id];
    vkr_id import = inst->words[3];
    if (vkr_op(p->ir, import) != SpvOpExtInstImport)
        VKR_INVALID(p, id, "its instruction set is not an import");
    uint32_t number = inst->words[4];
    if (p->position[import] == VKR_SET_NON_SEMANTIC)
        inst->flags |= VKR_DEBUG_INFO | VKR_IGNORES_POINTERS;
    else if (p->position[import] == VKR_SET_GLSL && inst->op == SpvOpExtInst &&
             number != GLSLstd450Modf && number != GLSLstd450Frexp)
        inst->flags |= VKR_PURE | VKR_FOLDABLE | VKR_IGNORES_POINTERS;
}

/* A type's position is its depth. Pointers count too: walks over types follow logical ones. */
static void check_nesting(vkr_parser *p, vkr_id type)
{
    vkr_ir *ir = p->ir;
    uint32_t depth = 0;
    VKR_EACH_ID_OPERAND (at, ir, type)
        if (p->position[at.id] > depth && vkr_is(ir, at.id, VKR_TYPE))
            depth = p->position[at.id];
    if (depth >= VKR_MAX_TYPE_NESTING)
        vkr_fail_at(ir, type, VKREFIT_ERROR_LIMIT, "type nesting is over the limit of %d",
                    VKR_MAX_TYPE_NESTING);
    p->position[type] = vkr_is_address_type(ir, type) ? 0 : depth + 1;
}

static inline void renumber(vkr_parser *p, vkr_id landmark, vkr_scope scope)
{
    if (p->position[landmark] || vkr_word_count(p->ir, landmark) > 32)
        vkr_renumber_pending(p, landmark, scope);
}

/* What may stand outside functions without being emitted as it is. */
static bool read_sectionless(vkr_parser *p, vkr_id id)
{
    SpvOp op = vkr_op(p->ir, id);
    p->ir->has_forward_pointers |= op == SpvOpTypeForwardPointer;
    if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate)
        vkr_list_push(p->ir->arena, &p->group_uses, id);
    else if (op > SpvOpPtrDiff && !vkr_is(p->ir, id, VKR_TERMINATOR))
        return vkr_give_up(p, "outside its functions it has opcode", op);
    else if (op != SpvOpDecorationGroup && op != SpvOpTypeForwardPointer && op != SpvOpNop)
        VKR_INVALID(p, id, "it stands outside a function");
    return true;
}

static inline bool read_declaration(vkr_parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    SpvOp op = vkr_op(ir, id);
    renumber(p, id, (vkr_scope){0});
    if (vkr_is(ir, id, VKR_TYPE)) {
        ir->features |= vkr_feature_of_type(ir, id);
    } else if (op == SpvOpCapability) {
        uint32_t capability = vkr_words(ir, id)[1];
        ir->features |= vkr_feature_of_capability(capability);
        if (capability == SpvCapabilityKernel || capability == SpvCapabilityLinkage)
            return vkr_give_up(p, "it is no Vulkan shader: it has capability", capability);
    } else if (op == SpvOpExtInstImport) {
        p->position[id] = vkr_set_of_import(ir, id);
        if (p->position[id] == VKR_SET_UNKNOWN)
            return vkr_give_up(p, "it imports an instruction set as ID", vkr_word(ir, id, 1));
    } else if (vkr_is_extended(op)) {
        classify_extended(p, id);
    } else if (op == SpvOpLine) {
        ir->has_lines = true;
    } else if (vkr_op_lookup(op)->section == VKR_NO_SECTION) {
        return read_sectionless(p, id);
    }
    return true;
}

static bool read_declarations(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    for (const vkr_id *landmark = p->landmarks; landmark < p->code_landmarks; landmark++)
        if (!vkr_is(ir, *landmark, VKR_NOTE) && !read_declaration(p, *landmark))
            return false;
    /* Fewer globals cannot nest that deep. */
    if (ir->sections[VKR_GLOBALS].count >= VKR_MAX_TYPE_NESTING)
        VKR_EACH_ID (id, ir->sections[VKR_GLOBALS])
            if (vkr_is(ir, id, VKR_TYPE))
                check_nesting(p, id);
    return true;
}

static bool may_stand_anywhere(const vkr_ir *ir, vkr_id id)
{
    return vkr_is_line(ir, id) || vkr_is(ir, id, VKR_DEBUG_INFO);
}

static void check_between_blocks(vkr_parser *p, vkr_id first, vkr_id end,
                                 const vkr_function *function)
{
    for (vkr_id id = first; id < end; id++)
        if (!may_stand_anywhere(p->ir, id) &&
            (vkr_op(p->ir, id) != SpvOpFunctionParameter || function->entry))
            VKR_INVALID(p, id, "it stands outside a block");
}

static void check_terminator(vkr_parser *p, vkr_id id)
{
    SpvOp op = vkr_op(p->ir, id);
    if (op != SpvOpBranchConditional && op != SpvOpSwitch)
        return;
    if (vkr_words(p->ir, id)[1] >= id)
        VKR_INVALID(p, id, "its condition is used before its definition");
    if (op == SpvOpSwitch)
        vkr_renumber_cases(p, id);
}

/* From the landmark after the OpFunction. Returns that of the OpFunctionEnd. */
static const vkr_id *read_blocks(vkr_parser *p, vkr_function *function, const vkr_id *landmark)
{
    vkr_ir *ir = p->ir;
    const vkr_scope scope = {function->id, function->end};
    vkr_id label = 0, gap = function->id + 1;
    for (vkr_id id; (id = *landmark) < function->end; landmark++) {
        SpvOp op = vkr_op(ir, id);
        renumber(p, id, scope);
        if (op == SpvOpLabel && !label) {
            check_between_blocks(p, gap, id, function);
            function->entry = function->entry ? function->entry : id;
            label = id;
            function->label_count++;
        } else if (vkr_is(ir, id, VKR_TERMINATOR) && label) {
            check_terminator(p, id);
            p->position[label] = id;
            label = 0;
            gap = id + 1;
        } else if (vkr_is_extended(op)) {
            classify_extended(p, id);
        } else if (op == SpvOpLine) {
            ir->has_lines = true;
        } else if (op == SpvOpFunctionCall) {
            if (vkr_op(ir, vkr_words(ir, id)[3]) != SpvOpFunction)
                VKR_INVALID(p, id, "its callee is not a function");
        } else if (label && (vkr_op_lookup(op)->landmark & VKR_LANDMARK_IN_CODE)) {
            VKR_INVALID(p, id, "it stands inside a block, which may lack its terminator");
        }
    }
    if (label || !function->entry)
        VKR_INVALID(p, function->end,
                    "broken control flow: the function does not end in a complete block");
    check_between_blocks(p, gap, function->end, function);
    p->label_count += function->label_count;
    return landmark;
}

static const vkr_id *read_function(vkr_parser *p, const vkr_id *landmark)
{
    vkr_ir *ir = p->ir;
    const vkr_id id = *landmark, *end = landmark;
    while (*end < ir->count && vkr_op(ir, *end) != SpvOpFunctionEnd)
        end++;
    if (*end == ir->count)
        VKR_INVALID(p, id, "truncated: the function has no end");
    vkr_function *function = &p->functions[ir->function_count];
    *function = (vkr_function){.id = id, .end = *end};
    renumber(p, id, (vkr_scope){id, *end});
    p->position[id] = ir->function_count++;
    if (vkr_op(ir, id - 1) == SpvOpLine) {
        function->line = id - 1;
        ir->sections[VKR_GLOBALS].count--;
    }
    return read_blocks(p, function, landmark + 1) + 1;
}

bool vkr_read_structure(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    ir->functions = p->functions = VKR_NEW_RAW(ir->arena, vkr_function, p->function_capacity);
    if (!read_declarations(p))
        return false;
    const vkr_id *landmark = p->code_landmarks;
    for (vkr_id id = p->first_function; id < ir->count; id++) {
        if (vkr_op(ir, id) == SpvOpFunction) {
            landmark = read_function(p, landmark);
            id = landmark[-1];
            continue;
        }
        if (!vkr_is_line(ir, id) && !vkr_is_extended(vkr_op(ir, id)))
            VKR_INVALID(p, id, "it stands after the first function");
        landmark += *landmark == id;
        vkr_list_push(ir->arena, &ir->sections[VKR_GLOBALS], id);
        if (!read_declaration(p, id))
            return false;
    }
    return true;
}
