/* Three walks: count the instructions, find the results, then resolve and check the operands. */
#include "module/parse.h"

#include "module/limits.h"
#include "module/operands.h"

#include <GLSL.std.450.h>
#include <stdio.h>
#include <string.h>

/* The input's IDs can be sparse, so the map from them has pages, made on demand. */
enum {
    PAGE_BITS = 6,
    PAGE_SIZE = 1 << PAGE_BITS
};

typedef struct parser {
    vkr_ir *ir;
    uint32_t *words;
    uint32_t bound;
    const vkr_id **pages;
    uint32_t *position;
    vkr_function *functions;
    uint32_t label_count;
    vkr_list group_uses;
} parser;

static const vkr_id empty_page[PAGE_SIZE];

#define INVALID(p, id, ...) vkr_fail_at((p)->ir, id, VKREFIT_ERROR_INVALID_MODULE, __VA_ARGS__)

static void copy_input(parser *p, const void *code, size_t size)
{
    vkr_arena *arena = p->ir->arena;
    const vkrefit_status invalid = VKREFIT_ERROR_INVALID_MODULE;
    uint32_t magic = 0;
    if (size == 0)
        vkr_fail(arena, invalid, 0, "not SPIR-V: the input is empty");
    if (size >= sizeof magic)
        memcpy(&magic, code, sizeof magic);
    if (magic != SpvMagicNumber && magic != __builtin_bswap32(SpvMagicNumber))
        vkr_fail(arena, invalid, 0, "not SPIR-V: it does not start with the magic number");
    if (size > VKR_MAX_MODULE_BYTES)
        vkr_fail(arena, VKREFIT_ERROR_LIMIT, 0, "the module size is over the limit of %d MiB",
                 VKR_MAX_MODULE_BYTES >> 20);
    uint32_t count = (uint32_t)(size / sizeof(uint32_t));
    if (size % sizeof(uint32_t))
        vkr_fail(arena, invalid, count, "truncated: %u bytes are not a whole number of words",
                 (unsigned)size);
    if (count < VKR_HEADER_WORDS)
        vkr_fail(arena, invalid, count, "truncated: the header is incomplete");

    p->words = vkr_duplicate(arena, code, count, count + VKR_READ_AHEAD, sizeof(uint32_t));
    memset(p->words + count, 0, VKR_READ_AHEAD * sizeof(uint32_t));
    if (magic != SpvMagicNumber)
        for (uint32_t i = 0; i < count; i++)
            p->words[i] = __builtin_bswap32(p->words[i]);
    p->ir->input = p->words;
    p->ir->input_words = count;
    p->ir->version = p->words[1];
    p->ir->generator = p->words[2];
    p->bound = p->words[VKR_BOUND_WORD];
    if (p->bound > VKR_MAX_ID_BOUND)
        vkr_fail(arena, VKREFIT_ERROR_LIMIT, VKR_BOUND_WORD,
                 "the ID bound %u is over the limit of %d", p->bound, VKR_MAX_ID_BOUND);
    if (p->ir->version >> 16 != 1 || (p->ir->version & 0xff))
        vkr_fail(arena, invalid, 1, "0x%08x is not a SPIR-V version", p->ir->version);
}

static void count_instructions(parser *p)
{
    vkr_ir *ir = p->ir;
    uint32_t count = 1, functions = 0, labels = 0, lines = 0;
    for (uint32_t at = VKR_HEADER_WORDS, end = ir->input_words; at < end; count++) {
        uint32_t length = p->words[at] >> SpvWordCountShift, op = p->words[at] & SpvOpCodeMask;
        if (length == 0)
            vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, at, "%s has a word count of 0",
                     vkr_op_name(op));
        if (length > end - at)
            vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, at,
                     "truncated: %s has a word count of %u, but only %u words are left",
                     vkr_op_name(op), length, end - at);
        functions += op == SpvOpFunction;
        labels += op == SpvOpLabel;
        lines += op == SpvOpLine;
        at += length;
    }
    ir->count = ir->capacity = ir->parsed_count = count;
    ir->word_budget = VKR_GROWTH_ALLOWANCE_WORDS + VKR_GROWTH_FACTOR * ir->input_words;
    ir->insts = VKR_NEW_RAW(ir->arena, vkr_inst, count);
    ir->notes = VKR_NEW(ir->arena, vkr_id, count);
    ir->position = p->position = VKR_NEW(ir->arena, uint32_t, count);
    ir->functions = p->functions = VKR_NEW(ir->arena, vkr_function, functions);
    ir->has_lines = lines != 0;
    p->label_count = labels;
}

static bool give_up(parser *p, const char *what, uint32_t number)
{
    enum {
        SIZE = 128
    };
    char *reason = VKR_NEW_RAW(p->ir->arena, char, SIZE);
    (void)snprintf(reason, SIZE, "%s %u, which this build does not support", what, number);
    p->ir->opaque = reason;
    return false;
}

static void record_result(parser *p, vkr_id id, uint32_t result)
{
    if (result == 0 || result >= p->bound)
        INVALID(p, id, "its result is outside the ID bound %u", p->bound);
    const vkr_id **page = &p->pages[result >> PAGE_BITS];
    if (*page == empty_page)
        *page = VKR_NEW(p->ir->arena, vkr_id, PAGE_SIZE);
    vkr_id *entry = (vkr_id *)&(*page)[result % PAGE_SIZE];
    if (*entry)
        INVALID(p, id, "duplicate ID: its result is already defined");
    *entry = id;
}

static bool find_results(parser *p)
{
    vkr_ir *ir = p->ir;
    uint32_t page_count = (p->bound >> PAGE_BITS) + 1;
    p->pages = VKR_NEW_RAW(ir->arena, const vkr_id *, page_count);
    for (uint32_t i = 0; i < page_count; i++)
        p->pages[i] = empty_page;

    ir->insts[0] = vkr_nothing;
    const uint32_t *words = p->words + VKR_HEADER_WORDS;
    for (vkr_id id = 1; id < ir->parsed_count; id++) {
        uint32_t length = words[0] >> SpvWordCountShift, op = words[0] & SpvOpCodeMask;
        const vkr_op_info *info = vkr_op_lookup(op);
        if (!info->min_words)
            return give_up(p, "it has an instruction with opcode", op);
        ir->insts[id] = (vkr_inst){words, 0, (uint16_t)op, info->flags};
        if (length < info->min_words)
            INVALID(p, id, "wrong word count: too few operands");
        if (info->flags & VKR_HAS_RESULT)
            record_result(p, id, words[1 + (info->flags & VKR_HAS_TYPE)]);
        words += length;
    }
    return true;
}

static inline vkr_id resolve(parser *p, vkr_id user, uint32_t number)
{
    vkr_id id = number < p->bound ? p->pages[number >> PAGE_BITS][number % PAGE_SIZE] : 0;
    if (!id)
        INVALID(p, user, "ID %u is undefined (is the module truncated?)", number);
    return id;
}

static bool decode_slowly(parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    vkr_inst *inst = &ir->insts[id];
    uint32_t length = vkr_word_count(ir, id), case_words = 1;
    if (length > 32)
        inst->words = vkr_duplicate(ir->arena, inst->words, length,
                                    length + vkr_extra_masks(length), sizeof(uint32_t));
    if (inst->op == SpvOpSwitch) {
        vkr_id selector = resolve(p, id, inst->words[1]);
        if (selector >= id)
            INVALID(p, id, "its selector is used before its definition");
        case_words = vkr_case_words(ir, selector);
    }
    switch (vkr_decode_operands((uint32_t *)inst->words, case_words, &inst->id_mask)) {
    case VKR_DECODED:
        return true;
    case VKR_TOO_FEW_WORDS:
        INVALID(p, id, "wrong word count: too few operands");
    case VKR_TOO_MANY_WORDS:
        INVALID(p, id, "wrong word count: too many operands");
    case VKR_UNTERMINATED_STRING:
        INVALID(p, id, "a string is not terminated");
    default:
        return give_up(p, "it has a new kind of operand in opcode", inst->op);
    }
}

static inline bool decode(parser *p, vkr_id id)
{
    vkr_inst *inst = &p->ir->insts[id];
    const vkr_op_info *info = vkr_op_lookup(inst->op);
    uint32_t length = inst->words[0] >> SpvWordCountShift;
    if (length > info->plain_words)
        return decode_slowly(p, id);
    inst->id_mask = vkr_plain_mask(info, length);
    return true;
}

/* Renumbers the operands. True if all are earlier, and none is among the `foreign_count` IDs from
 * `foreign` on. */
static inline bool renumber(parser *p, vkr_id id, vkr_id foreign, uint32_t foreign_count)
{
    vkr_ir *ir = p->ir;
    bool unusual = false;
    VKR_EACH_ID_OPERAND (at, ir, id) {
        vkr_id operand = resolve(p, id, at.id);
        ((uint32_t *)at.words)[at.index] = operand;
        unusual |= (operand >= id) | (operand - foreign < foreign_count);
    }
    vkr_id type = vkr_type_of(ir, id);
    if ((type != 0) & (!vkr_is(ir, type, VKR_TYPE) | (type >= id)))
        INVALID(p, id, "its result type is not a type that is defined before it");
    return !unusual;
}

static void classify_extended(parser *p, vkr_id id)
{
    vkr_inst *inst = &p->ir->insts[id];
    vkr_id import = inst->words[3];
    if (import > id || vkr_op(p->ir, import) != SpvOpExtInstImport)
        INVALID(p, id, "its instruction set is not an import");
    uint32_t number = inst->words[4];
    if (p->position[import] == VKR_SET_NON_SEMANTIC)
        inst->flags |= VKR_DEBUG_INFO;
    else if (p->position[import] == VKR_SET_GLSL && number != GLSLstd450Modf &&
             number != GLSLstd450Frexp)
        inst->flags |= VKR_PURE | VKR_FOLDABLE;
}

static bool is_extended(uint32_t op)
{
    return op == SpvOpExtInst || op == VKR_OP_EXT_INST_WITH_FORWARD_REFS;
}

static void check_global_operands(parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    VKR_EACH_ID_OPERAND (at, ir, id) {
        if (vkr_op(ir, at.id) == SpvOpFunction)
            ir->insts[id].flags |= VKR_NAMES_FUNCTION;
        else if (at.id >= id && !vkr_is(ir, id, VKR_DEBUG_INFO) &&
                 !(vkr_is(ir, id, VKR_TYPE) && vkr_is_address_type(ir, at.id)))
            INVALID(p, id, "an operand is cyclic, or used before its definition");
    }
}

/* A type's position is its depth. Pointers count too: walks over types follow logical ones. */
static void check_type(parser *p, vkr_id id)
{
    uint32_t depth = 0;
    VKR_EACH_ID_OPERAND (at, p->ir, id)
        if (vkr_is(p->ir, at.id, VKR_TYPE) && p->position[at.id] > depth)
            depth = p->position[at.id];
    if (depth >= VKR_MAX_TYPE_NESTING)
        vkr_fail_at(p->ir, id, VKREFIT_ERROR_LIMIT, "type nesting is over the limit of %d",
                    VKR_MAX_TYPE_NESTING);
    p->position[id] = vkr_is_address_type(p->ir, id) ? 0 : depth + 1;
}

static vkr_section section_of(const vkr_inst *inst)
{
    if (inst->flags & (VKR_TYPE | VKR_CONSTANT | VKR_SPEC_CONSTANT))
        return VKR_GLOBALS;
    switch (inst->op) {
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
    case SpvOpName:
    case SpvOpMemberName:
        return VKR_NAMES;
    case SpvOpModuleProcessed:
        return VKR_PROCESSES;
    case SpvOpVariable:
    case VKR_OP_UNTYPED_VARIABLE:
    case SpvOpUndef:
    case VKR_OP_POISON:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpExtInst:
    case VKR_OP_EXT_INST_WITH_FORWARD_REFS:
        return VKR_GLOBALS;
    default:
        return inst->flags & VKR_NOTE ? VKR_DECORATIONS : VKR_BODY;
    }
}

/* What may stand outside functions without being emitted as it is. */
static bool parse_sectionless(parser *p, vkr_id id)
{
    SpvOp op = vkr_op(p->ir, id);
    p->ir->has_forward_pointers |= op == SpvOpTypeForwardPointer;
    if (op == SpvOpGroupDecorate || op == SpvOpGroupMemberDecorate)
        vkr_list_push(p->ir->arena, &p->group_uses, id);
    else if (op > SpvOpPtrDiff && !vkr_is(p->ir, id, VKR_TERMINATOR))
        return give_up(p, "outside its functions it has opcode", op);
    else if (op != SpvOpDecorationGroup && op != SpvOpTypeForwardPointer && op != SpvOpNop)
        INVALID(p, id, "it stands outside a function");
    return true;
}

static bool parse_global(parser *p, vkr_id id, vkr_id first_function)
{
    vkr_ir *ir = p->ir;
    if (!decode(p, id))
        return false;
    bool usual = renumber(p, id, first_function, id - first_function);
    vkr_section section = section_of(&ir->insts[id]);
    SpvOp op = vkr_op(ir, id);
    if (section == VKR_BODY)
        return parse_sectionless(p, id);
    if (first_function < id && op != SpvOpLine && op != SpvOpNoLine && !is_extended(op))
        INVALID(p, id, "it stands after the first function");
    vkr_list_push(ir->arena, &ir->sections[section], id);
    if (section == VKR_GLOBALS) {
        if (is_extended(op))
            classify_extended(p, id);
        if (!usual)
            check_global_operands(p, id);
        if (vkr_is(ir, id, VKR_TYPE))
            check_type(p, id);
    } else if (section == VKR_IMPORTS) {
        p->position[id] = vkr_set_of_import(ir, id);
        if (p->position[id] == VKR_SET_UNKNOWN)
            return give_up(p, "it imports an instruction set as ID", vkr_word(ir, id, 1));
    } else if (op == SpvOpCapability) {
        uint32_t capability = vkr_word(ir, id, 1);
        if (capability == SpvCapabilityKernel || capability == SpvCapabilityLinkage)
            return give_up(p, "it is no Vulkan shader: it has capability", capability);
    }
    return true;
}

static void check_local_operands(parser *p, vkr_id id, const vkr_function *function)
{
    vkr_ir *ir = p->ir;
    bool may_look_ahead = vkr_op(ir, id) == SpvOpPhi || vkr_is(ir, id, VKR_DEBUG_INFO);
    VKR_EACH_ID_OPERAND (at, ir, id) {
        SpvOp op = vkr_op(ir, at.id);
        if (op == SpvOpFunction)
            ir->insts[id].flags |= VKR_NAMES_FUNCTION;
        else if (at.id >= p->functions[0].id && (at.id < function->id || at.id > function->end))
            INVALID(p, id, "an operand belongs to another function");
        else if (at.id >= id && op != SpvOpLabel && !may_look_ahead)
            INVALID(p, id, "an operand is cyclic, or used before its definition");
    }
}

static inline bool parse_local(parser *p, vkr_id id, const vkr_function *function)
{
    vkr_id first = p->functions[0].id;
    if (!decode(p, id))
        return false;
    bool usual = renumber(p, id, first, function->id + 1 - first);
    if (is_extended(vkr_op(p->ir, id)))
        classify_extended(p, id);
    if (!usual)
        check_local_operands(p, id, function);
    if (vkr_op(p->ir, id) == SpvOpFunctionCall &&
        vkr_op(p->ir, vkr_words(p->ir, id)[3]) != SpvOpFunction)
        INVALID(p, id, "its callee is not a function");
    return true;
}

static void check_between_blocks(parser *p, vkr_id id, const vkr_function *function)
{
    SpvOp op = vkr_op(p->ir, id);
    if (op == SpvOpFunctionParameter && !function->entry)
        return;
    if (op != SpvOpLine && op != SpvOpNoLine && !vkr_is(p->ir, id, VKR_DEBUG_INFO))
        INVALID(p, id, "it stands outside a block");
}

static bool parse_function(parser *p, vkr_function *function)
{
    vkr_ir *ir = p->ir;
    vkr_id id = function->id, label = 0;
    if (!parse_local(p, id, function))
        return false;
    while (++id < function->end) {
        if (!parse_local(p, id, function))
            return false;
        if (!label && vkr_op(ir, id) == SpvOpLabel) {
            label = id;
            function->entry = function->entry ? function->entry : id;
        } else if (!label) {
            check_between_blocks(p, id, function);
        } else if (vkr_is(ir, id, VKR_TERMINATOR)) {
            p->position[label] = id;
            label = 0;
        } else if (vkr_is(ir, id, VKR_NOT_IN_BLOCK)) {
            INVALID(p, id, "it stands inside a block, which may lack its terminator");
        }
    }
    if (label || !function->entry)
        INVALID(p, id, "broken control flow: the function does not end in a complete block");
    return decode(p, id);
}

static vkr_function *start_function(parser *p, vkr_id id)
{
    vkr_ir *ir = p->ir;
    vkr_id end = id;
    while (vkr_op(ir, end) != SpvOpFunctionEnd)
        if (++end == ir->parsed_count)
            INVALID(p, id, "truncated: the function has no end");
    p->position[id] = ir->function_count;
    vkr_function *function = &p->functions[ir->function_count++];
    *function = (vkr_function){.id = id, .end = end};
    if (vkr_op(ir, id - 1) == SpvOpLine) {
        function->line = id - 1;
        ir->sections[VKR_GLOBALS].count--;
    }
    return function;
}

static bool resolve_operands(parser *p)
{
    vkr_ir *ir = p->ir;
    for (vkr_id id = 1; id < ir->parsed_count; id++) {
        if (vkr_op(ir, id) == SpvOpFunction) {
            vkr_function *function = start_function(p, id);
            if (!parse_function(p, function))
                return false;
            id = function->end;
        } else if (!parse_global(p, id, ir->function_count ? p->functions[0].id : id)) {
            return false;
        }
    }
    return true;
}

static void link_notes(vkr_ir *ir, vkr_section section)
{
    const vkr_list *list = &ir->sections[section];
    for (uint32_t i = list->count; i-- > 0;) {
        vkr_id note = list->items[i], target = vkr_words(ir, note)[1];
        ir->notes[note] = ir->notes[target];
        ir->notes[target] = note;
    }
}

static void check_entry_points(parser *p)
{
    vkr_ir *ir = p->ir;
    if (!ir->sections[VKR_MEMORY_MODEL].count || !ir->sections[VKR_ENTRY_POINTS].count)
        vkr_fail(ir->arena, VKREFIT_ERROR_INVALID_MODULE, 0,
                 "the module has no memory model or no entry point (is it truncated?)");
    VKR_EACH_ID (entry, ir->sections[VKR_ENTRY_POINTS])
        if (vkr_op(ir, vkr_words(ir, entry)[2]) != SpvOpFunction)
            INVALID(p, entry, "it does not name a function");
}

void vkr_parse(vkr_arena *arena, const void *code, size_t size, vkr_ir *ir)
{
    *ir = (vkr_ir){.arena = arena};
    parser p = {.ir = ir};
    copy_input(&p, code, size);
    count_instructions(&p);
    bool known = ir->version <= SPV_VERSION ||
                 give_up(&p, "it is SPIR-V 1, minor version", ir->version >> 8 & 0xff);
    if (!known || !find_results(&p) || !resolve_operands(&p)) {
        *ir = (vkr_ir){.arena = arena, .opaque = ir->opaque, .parsed_count = ir->parsed_count};
        copy_input(&p, code, size);
        return;
    }
    check_entry_points(&p);
    link_notes(ir, VKR_NAMES);
    link_notes(ir, VKR_DECORATIONS);
    vkr_order_blocks(ir, p.functions, p.position, p.label_count);
    vkr_expand_groups(ir, &p.group_uses);
}
