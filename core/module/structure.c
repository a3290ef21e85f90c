/* Sorts the declarations into sections, and finds the functions and their blocks. */
#include "module/limits.h"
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
        inst->flags |= VKR_DEBUG_INFO;
    else if (p->position[import] == VKR_SET_GLSL && inst->op == SpvOpExtInst &&
             number != GLSLstd450Modf && number != GLSLstd450Frexp)
        inst->flags |= VKR_PURE | VKR_FOLDABLE;
}

/* A type's position is its depth. Pointers count too: walks over types follow logical ones. */
static void check_type(vkr_parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    uint32_t depth = 0;
    VKR_EACH_ID_OPERAND (at, ir, id)
        if (p->position[at.id] > depth && vkr_is(ir, at.id, VKR_TYPE))
            depth = p->position[at.id];
    if (depth >= VKR_MAX_TYPE_NESTING)
        vkr_fail_at(ir, id, VKREFIT_ERROR_LIMIT, "type nesting is over the limit of %d",
                    VKR_MAX_TYPE_NESTING);
    p->position[id] = vkr_is_address_type(ir, id) ? 0 : depth + 1;
    ir->features |= vkr_feature_of_type(ir, id);
}

static vkr_section section_of_other(uint32_t op)
{
    switch (op) {
    case SpvOpCapability:
        return VKR_CAPABILITIES;
    case SpvOpExtension:
        return VKR_EXTENSIONS;
    case SpvOpExtInstImport:
        return VKR_IMPORTS;
    case SpvOpMemoryModel:
    case SpvOpSamplerImageAddressingModeNV:
        return VKR_MEMORY_MODEL;
    case SpvOpEntryPoint:
        return VKR_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return VKR_EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return VKR_SOURCES;
    case SpvOpModuleProcessed:
        return VKR_PROCESSES;
    case VKR_OP_UNTYPED_VARIABLE:
    case SpvOpUndef:
    case VKR_OP_POISON:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpExtInst:
    case VKR_OP_EXT_INST_WITH_FORWARD_REFS:
        return VKR_GLOBALS;
    default:
        return VKR_BODY;
    }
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

static bool read_other(vkr_parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    SpvOp op = vkr_op(ir, id);
    vkr_section section = section_of_other(op);
    if (section == VKR_BODY)
        return read_sectionless(p, id);
    vkr_list_push(ir->arena, &ir->sections[section], id);
    ir->has_lines |= op == SpvOpLine;
    if (vkr_is_extended(op)) {
        classify_extended(p, id);
    } else if (section == VKR_IMPORTS) {
        p->position[id] = vkr_set_of_import(ir, id);
        if (p->position[id] == VKR_SET_UNKNOWN)
            return vkr_give_up(p, "it imports an instruction set as ID", vkr_word(ir, id, 1));
    } else if (section == VKR_CAPABILITIES) {
        uint32_t capability = vkr_word(ir, id, 1);
        ir->features |= vkr_feature_of_capability(capability);
        if (capability == SpvCapabilityKernel || capability == SpvCapabilityLinkage)
            return vkr_give_up(p, "it is no Vulkan shader: it has capability", capability);
    }
    return true;
}

static bool read_declarations(vkr_parser *p, vkr_id end)
{
    vkr_ir *ir = p->ir;
    vkr_renumber(p, 1, end, (vkr_scope){end, end, end});
    vkr_list *names = &ir->sections[VKR_NAMES], *decorations = &ir->sections[VKR_DECORATIONS];
    vkr_list *globals = &ir->sections[VKR_GLOBALS];
    for (vkr_id id = 1; id < end; id++) {
        vkr_inst inst = ir->insts[id];
        vkr_list *list = globals;
        if (inst.flags & VKR_NOTE) {
            list = inst.op <= SpvOpMemberName ? names : decorations;
        } else if (inst.flags & VKR_TYPE) {
            check_type(p, id);
        } else if (!(inst.flags & (VKR_CONSTANT | VKR_SPEC_CONSTANT)) && inst.op != SpvOpVariable) {
            if (!read_other(p, id))
                return false;
            continue;
        }
        if (list->count == list->capacity)
            vkr_list_reserve(ir->arena, list, (end - id) / (list == globals ? 1 : 2) + 1);
        list->items[list->count++] = id;
    }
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
        vkr_decode_switch(p, id);
}

static void read_blocks(vkr_parser *p, vkr_function *function, const vkr_id *landmark)
{
    vkr_ir *ir = p->ir;
    vkr_id label = 0, gap = function->id + 1;
    for (vkr_id id; (id = *landmark) < function->end; landmark++) {
        SpvOp op = vkr_op(ir, id);
        if (op == SpvOpLabel && !label) {
            check_between_blocks(p, gap, id, function);
            function->entry = function->entry ? function->entry : id;
            label = id;
            p->label_count++;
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
        } else if (label) {
            VKR_INVALID(p, id, "it stands inside a block, which may lack its terminator");
        }
    }
    if (label || !function->entry)
        VKR_INVALID(p, function->end,
                    "broken control flow: the function does not end in a complete block");
    check_between_blocks(p, gap, function->end, function);
}

/* Returns where the declarations end. */
static vkr_id find_functions(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    /* From the end, since nearly all declarations are landmarks too. */
    vkr_list *landmarks = &p->landmarks;
    uint32_t count = 0, first = landmarks->count;
    bool in_function = false;
    for (uint32_t at = first; at-- > 0;) {
        SpvOp op = vkr_op(ir, landmarks->items[at]);
        in_function |= op == SpvOpFunctionEnd;
        if (op == SpvOpFunction) {
            first = at;
            in_function = false;
        } else if (!in_function && vkr_is(ir, landmarks->items[at], VKR_TYPE)) {
            break;
        }
    }
    p->code = (vkr_list){landmarks->items + first, landmarks->count - first, 0};
    VKR_EACH_ID (id, p->code)
        count += vkr_op(ir, id) == SpvOpFunction;
    ir->functions = p->functions = VKR_NEW(ir->arena, vkr_function, count);
    vkr_function *open = NULL;
    VKR_EACH_ID (id, p->code) {
        if (vkr_op(ir, id) == SpvOpFunction && !open) {
            p->position[id] = ir->function_count;
            open = &p->functions[ir->function_count++];
            open->id = id;
        } else if (vkr_op(ir, id) == SpvOpFunctionEnd && open) {
            open->end = id;
            open = NULL;
        }
    }
    if (open)
        VKR_INVALID(p, open->id, "truncated: the function has no end");
    return count ? p->functions[0].id : ir->count;
}

static bool read_between_functions(vkr_parser *p, vkr_id first, vkr_id end)
{
    vkr_renumber(p, first, end, (vkr_scope){p->functions[0].id, end, end});
    for (vkr_id id = first; id < end; id++) {
        if (!vkr_is_line(p->ir, id) && !vkr_is_extended(vkr_op(p->ir, id)))
            VKR_INVALID(p, id, "it stands after the first function");
        if (!read_other(p, id))
            return false;
    }
    return true;
}

bool vkr_read_structure(vkr_parser *p)
{
    vkr_ir *ir = p->ir;
    vkr_id first_function = find_functions(p);
    if (!read_declarations(p, first_function))
        return false;
    const vkr_id *landmark = p->code.items;
    for (uint32_t i = 0; i < ir->function_count; i++) {
        vkr_function *function = &p->functions[i];
        if (vkr_op(ir, function->id - 1) == SpvOpLine) {
            function->line = function->id - 1;
            ir->sections[VKR_GLOBALS].count--;
        }
        while (*landmark <= function->id)
            landmark++;
        vkr_renumber(p, function->id, function->end,
                     (vkr_scope){first_function, function->id, function->end});
        read_blocks(p, function, landmark);
        vkr_id next = i + 1 < ir->function_count ? function[1].id : ir->count;
        if (next > function->end + 1 && !read_between_functions(p, function->end + 1, next))
            return false;
    }
    return true;
}
