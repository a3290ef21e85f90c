/* A module in memory: one flat array of instructions. Every instruction has an ID, which is its
 * index, whether or not it has a result; operands are renumbered to match. ID 0 is "nothing".
 *
 * Words are never changed or moved. `insts` moves when the builder adds an instruction.
 *
 * The parser guarantees, and nothing more:
 * - an instruction has the operands that the grammar requires, and its ID operands exist;
 * - a result type is a type, and types have no cycle except through a pointer;
 * - an operand is defined earlier, globally or in the same function, unless SPIR-V lets it refer
 *   forward; a callee is a function, and a branch target is a block of the same function;
 * - a block ends in one terminator, and only a loop header is the target of a backward branch.
 * It does not check types. To look into an instruction whose opcode you have not checked, use
 * vkr_word and vkr_operand, which answer 0 rather than read out of bounds. */
#ifndef VKR_IR_H
#define VKR_IR_H

#include "base/arena.h"
#include "module/grammar.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "vkrefit reads strings and halves of words in place, so it needs a little-endian host"
#endif

typedef uint32_t vkr_id;

typedef struct vkr_inst {
    /* As in SPIR-V. The result word is not the ID: it is the input's number for it, or 0. */
    const uint32_t *words;
    /* Bit N: words[N] is an ID operand or the result type. For an instruction of more than 32
     * words, the further masks follow its last word. */
    uint32_t id_mask;
    union {
        struct {
            uint16_t op;
            uint16_t flags; /* vkr_op_flag */
        };
        uint32_t op_and_flags;
    };
} vkr_inst;

enum {
    VKR_FIRST_WORD = 0x2 /* the ID mask of most constants, variables and notes */
};

static inline size_t vkr_lowest_bit(uint32_t mask)
{
    return (unsigned)__builtin_ctz(mask);
}

/* What ID 0, and an ID that is not defined, holds. */
extern const vkr_inst vkr_nothing;

/* So many words are readable from the start of any instruction, and writable in any buffer that
 * instructions are copied to: a copy of fixed size saves a mispredicted branch on each. */
enum {
    VKR_READ_AHEAD = 8
};

static inline void vkr_copy_words(uint32_t *to, const uint32_t *instruction, uint32_t count)
{
    memcpy(to, instruction, VKR_READ_AHEAD * sizeof *to);
    if (count > VKR_READ_AHEAD)
        memcpy(to, instruction, count * sizeof *to);
}

enum {
    VKR_SEQUENCE_SLACK = 8
};

/* Writes `count` IDs from `first` on, and fewer than VKR_SEQUENCE_SLACK more. */
static inline void vkr_write_sequence(vkr_id *to, vkr_id first, uint32_t count)
{
    typedef uint32_t four __attribute__((vector_size(16)));
    four ids = (four){0, 1, 2, 3} + first;
    for (const vkr_id *end = to + count; to < end; to += 8, ids += 8) {
        const four next = ids + 4;
        memcpy(to, &ids, sizeof ids);
        memcpy(to + 4, &next, sizeof next);
    }
}

/* Blocks are numbered across the module, from 1. */
typedef struct vkr_block {
    vkr_id label, terminator; /* the block is the IDs from one to the other */
    uint32_t merge;           /* a header's merge block; its merge instruction is terminator - 1 */
    uint32_t continue_target; /* of a loop header */
    uint32_t latch;           /* of a loop header: the block that branches back to it */
} vkr_block;

/* Its blocks are in structured order: reverse postorder, with each construct's blocks between its
 * header and its merge block. Blocks that no branch or header leads to are left out. */
typedef struct vkr_function {
    vkr_id id;    /* the OpFunction; its parameters follow it */
    vkr_id end;   /* the OpFunctionEnd */
    vkr_id line;  /* the OpLine just before it, or 0 */
    vkr_id entry; /* the first label */
    uint32_t first_block, end_block;
    uint32_t label_count; /* with the blocks that are left out */
    bool is_irregular;    /* its constructs do not nest as SPIR-V requires */
} vkr_function;

typedef struct vkr_intern_table vkr_intern_table;

typedef struct vkr_ir {
    vkr_arena *arena;
    uint32_t version, generator;

    vkr_inst *insts;
    /* By ID: the first name or decoration that targets it; for one of those, the next. */
    vkr_id *notes;
    /* By ID: what stands for it in the output; itself at first. NULL in a parsed module. */
    vkr_id *alias;
    uint32_t count, capacity;

    vkr_list sections[VKR_SECTION_COUNT];
    vkr_intern_table *interned;
    uint32_t word_budget;      /* what the builder may still add */
    bool has_forward_pointers; /* that are declared, whether or not they need to be */
    bool has_lines;
    uint32_t features; /* the vkrefit_feature bits that the input declares */
    bool drops_names;  /* so that structs which differ only in names are equal */

    /* The functions as parsed. The builder does not update these. */
    const vkr_function *functions;
    const vkr_block *blocks;
    /* By parsed ID: a label's block (0 if left out), or an OpFunction's index. */
    const uint32_t *position;
    uint32_t function_count, block_count, parsed_count;
    /* What the parsed decorations have between them, which often saves a look at each. */
    struct {
        uint64_t kinds;        /* a bit for each SpvDecoration, modulo 64 */
        unsigned target_flags; /* vkr_op_flag */
        bool take_ids;
    } decorations;

    const uint32_t *input; /* the parsed words, for the offsets in messages */
    uint32_t input_words;
    /* NULL, or what the module holds that this build cannot look into. Then there are no
     * instructions, and `input` is the module as it came. */
    const char *opaque;
} vkr_ir;

/* Enough for what the optimizer adds to most modules. */
static inline uint32_t vkr_roomy_capacity(uint32_t count)
{
    return count + count / 16 + 32;
}

static inline SpvOp vkr_op(const vkr_ir *ir, vkr_id id)
{
    return (SpvOp)ir->insts[id].op;
}

/* Also of a parsed module. */
static inline vkr_id vkr_alias_of(const vkr_ir *ir, vkr_id id)
{
    return ir->alias ? ir->alias[id] : id;
}

static inline bool vkr_is(const vkr_ir *ir, vkr_id id, unsigned any_of_flags)
{
    return (ir->insts[id].flags & any_of_flags) != 0;
}

static inline bool vkr_is_line(const vkr_ir *ir, vkr_id id)
{
    return ir->insts[id].op == SpvOpLine || ir->insts[id].op == SpvOpNoLine;
}

static inline const uint32_t *vkr_words(const vkr_ir *ir, vkr_id id)
{
    return ir->insts[id].words;
}

/* Reads just that half of the first word, which saves the tightest loops a shift. */
static inline size_t vkr_length_of(const uint32_t *words)
{
    uint16_t length = 0;
    memcpy(&length, (const char *)words + sizeof length, sizeof length);
    return length;
}

static inline uint32_t vkr_word_count(const vkr_ir *ir, vkr_id id)
{
    return ir->insts[id].words[0] >> SpvWordCountShift;
}

/* The index of the first word after the result type and the result. */
static inline uint32_t vkr_first_operand(const vkr_ir *ir, vkr_id id)
{
    return 1u + vkr_is(ir, id, VKR_HAS_TYPE) + vkr_is(ir, id, VKR_HAS_RESULT);
}

/* Word `index` of the instruction, or 0 if it is shorter. */
static inline uint32_t vkr_word(const vkr_ir *ir, vkr_id id, uint32_t index)
{
    return index < vkr_word_count(ir, id) ? ir->insts[id].words[index] : 0;
}

/* Word `index` of the instruction if that is an ID operand, else 0. */
static inline vkr_id vkr_operand(const vkr_ir *ir, vkr_id id, uint32_t index)
{
    const vkr_inst *inst = &ir->insts[id];
    uint32_t count = inst->words[0] >> SpvWordCountShift;
    if (index >= count)
        return 0;
    uint32_t mask = index < 32 ? inst->id_mask : inst->words[count + index / 32 - 1];
    return mask >> (index % 32) & 1 ? inst->words[index] : 0;
}

/* The result type, or 0. */
static inline vkr_id vkr_type_of(const vkr_ir *ir, vkr_id id)
{
    return vkr_is(ir, id, VKR_HAS_TYPE) ? ir->insts[id].words[1] : 0;
}

/* What a value of a pointer type points to, or 0. */
static inline vkr_id vkr_pointee_of(const vkr_ir *ir, vkr_id pointer)
{
    vkr_id type = vkr_type_of(ir, pointer);
    return vkr_op(ir, type) == SpvOpTypePointer ? vkr_words(ir, type)[3] : 0;
}

typedef struct vkr_operand_cursor {
    const uint32_t *words;
    uint32_t mask, base;
    uint32_t count;
    uint32_t index; /* of the current word */
    vkr_id id;      /* the current word */
} vkr_operand_cursor;

static inline vkr_operand_cursor vkr_operands(const vkr_inst *inst)
{
    return (vkr_operand_cursor){
        inst->words, inst->id_mask, 0, inst->words[0] >> SpvWordCountShift, 0, 0};
}

static inline bool vkr_next_operand(vkr_operand_cursor *at)
{
    while (!at->mask) {
        if (__builtin_expect(at->base + 32 >= at->count, 1))
            return false;
        at->mask = at->words[at->count + at->base / 32];
        at->base += 32;
    }
    at->index = at->base + (uint32_t)__builtin_ctz(at->mask);
    at->id = at->words[at->index];
    at->mask &= at->mask - 1;
    return true;
}

/* Visits the result type and the ID operands, as `at.id` at word `at.index`. */
#define VKR_EACH_ID_OPERAND(at, ir, of) \
    for (vkr_operand_cursor at = vkr_operands(&(ir)->insts[of]); vkr_next_operand(&(at));)

static inline vkr_operand_cursor vkr_targets(const vkr_ir *ir, vkr_id terminator)
{
    vkr_operand_cursor at = vkr_operands(&ir->insts[terminator]);
    SpvOp op = vkr_op(ir, terminator);
    if (op == SpvOpBranchConditional || op == SpvOpSwitch)
        at.mask &= ~2u;
    else if (op != SpvOpBranch)
        at.mask = at.count = 0;
    return at;
}

/* Visits the labels that a terminator branches to, as `at.id`. */
#define VKR_EACH_TARGET(at, ir, terminator) \
    for (vkr_operand_cursor at = vkr_targets(ir, terminator); vkr_next_operand(&(at));)

/* Visits the names and decorations of `target`. */
#define VKR_EACH_NOTE(note, ir, target) \
    for (vkr_id note = (ir)->notes[target]; (note); (note) = (ir)->notes[note])

/* Visits a list of IDs, also those that are added meanwhile. */
#define VKR_EACH_ID(id, list)                                                                 \
    for (vkr_id id##_at = 0, id; id##_at < (list).count && ((id) = (list).items[id##_at], 1); \
         id##_at++)

/* ---- Queries (query.c and messages.c) ---- */

/* Fails, with a message that names the instruction, its function and source line where the module
 * has them, and its offset if it is from the input. */
_Noreturn void vkr_fail_at(const vkr_ir *ir, vkr_id id, vkrefit_status status, const char *format,
                           ...) VKR_PRINTF(4);

/* The string that starts at word `index`, which the grammar must say is one. */
const char *vkr_string(const vkr_ir *ir, vkr_id id, uint32_t index);

/* The OpName of `id`, or "". */
const char *vkr_name_of(const vkr_ir *ir, vkr_id id);

#define VKR_NO_MEMBER UINT32_MAX

/* The decorating instruction, or 0. Takes time in the number of the target's notes. */
vkr_id vkr_find_decoration(const vkr_ir *ir, vkr_id target, uint32_t member,
                           SpvDecoration decoration);
/* The decoration's first parameter, or `absent`. */
uint32_t vkr_decoration_value(const vkr_ir *ir, vkr_id target, uint32_t member,
                              SpvDecoration decoration, uint32_t absent);

/* The bits of an integer or float type; 0 for any other. */
static inline uint32_t vkr_scalar_width(const vkr_ir *ir, vkr_id type)
{
    SpvOp op = vkr_op(ir, type);
    return op == SpvOpTypeInt || op == SpvOpTypeFloat ? vkr_words(ir, type)[2] : 0;
}

/* The type of a composite's part `index`, or 0 if it has none. Arrays accept any index. */
vkr_id vkr_part_type(const vkr_ir *ir, vkr_id type, uint32_t index);
/* The parts of a vector, matrix, struct, or array of constant length; else 0. */
uint32_t vkr_part_count(const vkr_ir *ir, vkr_id type);
/* The bits of a scalar constant (OpConstant, True, False or Null), extended with zeros. */
bool vkr_scalar_bits(const vkr_ir *ir, vkr_id id, uint64_t *bits);

/* The length of each literal in a switch on `selector`. */
static inline uint32_t vkr_case_words(const vkr_ir *ir, vkr_id selector)
{
    return vkr_scalar_width(ir, vkr_type_of(ir, selector)) > 32 ? 2 : 1;
}

/* Whether the type is a buffer device address: the only kind that may be declared forward. */
static inline bool vkr_is_address_type(const vkr_ir *ir, vkr_id type)
{
    uint32_t op = ir->insts[type].op;
    return (op == SpvOpTypePointer || op == VKR_OP_TYPE_UNTYPED_POINTER) &&
           vkr_words(ir, type)[2] == SpvStorageClassPhysicalStorageBuffer;
}

/* The vkrefit_feature bit that the type needs if it is a 64-bit scalar, else 0. */
static inline uint32_t vkr_feature_of_type(const vkr_ir *ir, vkr_id type)
{
    if (vkr_scalar_width(ir, type) != 64)
        return 0;
    return vkr_op(ir, type) == SpvOpTypeFloat ? VKREFIT_FEATURE_FLOAT64 : VKREFIT_FEATURE_INT64;
}

static inline uint32_t vkr_feature_of_capability(uint32_t capability)
{
    if (capability == SpvCapabilityInt64 || capability == SpvCapabilityInt64Atomics)
        return VKREFIT_FEATURE_INT64;
    return capability == SpvCapabilityFloat64 ? VKREFIT_FEATURE_FLOAT64 : 0;
}

static inline uint64_t vkr_low_mask(uint32_t width)
{
    return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

static inline int64_t vkr_sign_extend(uint64_t bits, uint32_t width)
{
    uint64_t mask = vkr_low_mask(width), sign = mask ^ mask >> 1;
    return (int64_t)(((bits & mask) ^ sign) - sign);
}

bool vkr_has_capability(const vkr_ir *ir, SpvCapability capability);
/* The VkShaderStageFlagBits value of an execution model, or 0. */
uint32_t vkr_stage_of_model(uint32_t execution_model);

typedef enum vkr_instruction_set {
    VKR_SET_GLSL,
    VKR_SET_DEBUG_PRINTF,
    VKR_SET_NON_SEMANTIC, /* any other */
    VKR_SET_VENDOR,
    VKR_SET_UNKNOWN,
} vkr_instruction_set;

vkr_instruction_set vkr_set_of_import(const vkr_ir *ir, vkr_id import);

/* Of NonSemantic.Shader.DebugInfo, in any of its versions. */
typedef enum vkr_debug_op {
    VKR_DEBUG_OTHER = 0,
    VKR_DEBUG_DECLARE = 28,
    VKR_DEBUG_VALUE = 29,
    VKR_DEBUG_LINE = 103,
    VKR_DEBUG_NO_LINE = 104,
} vkr_debug_op;

vkr_debug_op vkr_debug_op_of(const vkr_ir *ir, vkr_id id);

#endif
