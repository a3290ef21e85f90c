/* A tape is a run of a block's operations, written as data. An interpreter runs tapes, and has one
 * copy of each kind of operation on them. Operands and results are in an array of registers.
 *
 * In the table, a step is one control word and then its constants. A zero word ends the tape.
 *
 * A kind is one step, or a phrase of several that the interpreter takes in one turn. Each of those
 * is a part of the kind. */
#ifndef VKRC_TAPE_H
#define VKRC_TAPE_H

#include "compact/compact.h"
#include "compact/survey.h"
#include "module/globals.h"

enum {
    VKRC_MOST_OPERANDS = 3,
    VKRC_WIDEST_REGISTER = 4, /* in words */

    /* The fields of a control word, from its lowest bit: the kind, from 1; a bit for each operand
     * that goes through the modifier; the result's register; and each operand's. */
    VKRC_KIND_BITS = 5,
    VKRC_REGISTER_BITS = 6,
    VKRC_MODIFIER_SHIFT = VKRC_KIND_BITS,
    VKRC_RESULT_SHIFT = VKRC_MODIFIER_SHIFT + VKRC_MOST_OPERANDS,
    VKRC_OPERAND_SHIFT = VKRC_RESULT_SHIFT + VKRC_REGISTER_BITS,

    VKRC_MOST_KINDS = (1 << VKRC_KIND_BITS) - 1,
    /* An operand's register below this stands for that constant of the step. */
    VKRC_MOST_CONSTANTS = 2,
    /* This one stands for the result of the step before, which spares a store and a load. It holds
     * the first input when a tape starts, and the last result when it ends. */
    VKRC_LAST_RESULT = VKRC_MOST_CONSTANTS,
    VKRC_FREE_REGISTERS = (1 << VKRC_REGISTER_BITS) - VKRC_LAST_RESULT - 1,
    /* About what an interpreter spends on a kind, besides the operation. */
    VKRC_KIND_OVERHEAD = 45,
    VKRC_LONGEST_PHRASE = 12, /* in steps */
};

typedef struct vkrc_step {
    vkr_id id; /* the instruction that it stands for */
    vkr_id operands[VKRC_MOST_OPERANDS];
    uint8_t operand_count;
    uint8_t kind, part;
    uint8_t modified, constant; /* a bit for each operand */
} vkrc_step;

/* Where a part of a phrase finds an operand that an earlier part has read or made. */
typedef struct vkrc_wire {
    bool exists;
    uint8_t part;
    uint8_t slot; /* an operand before the modifier, or VKRC_MOST_OPERANDS for the result */
} vkrc_wire;

typedef struct vkrc_part {
    vkrc_step example;
    vkrc_wire wires[VKRC_MOST_OPERANDS];
    /* What any of its steps does, so that its code can leave out the rest. */
    uint8_t modified, constant, forwarded, loaded; /* a bit for each operand */
    uint8_t constant_count;
    bool stores;
} vkrc_part;

typedef struct vkrc_kind {
    vkrc_part *parts;
    uint32_t part_count;
    uint64_t cost;
    uint32_t turn_count;
    uint32_t number; /* in control words */
} vkrc_kind;

typedef struct vkrc_interpreter {
    struct vkrc_interpreter *next;
    struct vkrc_tape *tapes;
    vkrc_kind kinds[VKRC_MOST_KINDS];
    uint32_t kind_count;
    uint32_t inner_count; /* the kinds with numbers up to this are in a loop of their own */
    uint32_t width;       /* of a register and of a constant, in words */
    struct vkrc_registers *registers;
    vkr_id function;
} vkrc_interpreter;

/* A value that the code around a tape puts into a register or takes out of it. */
typedef struct vkrc_transfer {
    vkr_id value;
    uint32_t place;
} vkrc_transfer;

typedef struct vkrc_tape {
    struct vkrc_tape *next; /* of its interpreter */
    vkrc_interpreter *interpreter;
    vkrc_step *steps;
    uint32_t step_count;
    /* Known once it is in the table. */
    uint32_t start;
    vkrc_transfer *inputs, *outputs;
    uint32_t input_count, output_count;
} vkrc_tape;

typedef struct vkrc_registers {
    uint32_t count;
    vkr_id variable;
} vkrc_registers;

typedef struct vkrc_recording {
    vkrc_interpreter *interpreters;
    /* The cheap routine of one operand that steps can apply to theirs, as a rule negation; or 0. */
    vkr_id modifier;
    /* The functions' code. A tape is the ID of its first step. Steps are left out. */
    vkr_list code;
    vkrc_tape **tape_of;  /* by the ID of a step */
    uint32_t *uses_left;  /* by ID: outside the tapes that it is on or that absorb it */
    bool *is_absorbed;    /* by ID: a call of the modifier that only steps needed */
    uint64_t loop_rounds; /* the most that an invocation spends, if the source has no loop */
} vkrc_recording;

/* That a step of that part takes in the table. */
static inline uint32_t vkrc_most_words(const vkrc_interpreter *interpreter, const vkrc_part *part)
{
    return 1 + part->constant_count * interpreter->width;
}

/* How far into a phrase its part `index` starts. */
static inline uint32_t vkrc_words_before(const vkrc_interpreter *interpreter, const vkrc_kind *kind,
                                         uint32_t index)
{
    uint32_t words = 0;
    while (index--)
        words += vkrc_most_words(interpreter, &kind->parts[index]);
    return words;
}

/* record.c */
vkrc_recording vkrc_record(const vkrc_survey *survey, const vkrc_tape_options *options);

/* The word of `id` that holds its operand `index`, or 0 if it has no more. */
uint32_t vkrc_operand_word(const vkr_ir *ir, vkr_id id, uint32_t index);

/* phrase.c: for a tape that has its interpreter to itself. Returns the cost that it has added. */
uint64_t vkrc_add_phrase(const vkrc_survey *survey, vkrc_tape *tape, uint64_t most_cost);

/* encode.c: numbers the kinds, gives values their registers, and returns the table. */
vkr_list vkrc_encode_tapes(const vkrc_survey *survey, const vkrc_recording *recording);

/* table.c */
typedef struct vkrc_table {
    uint64_t address; /* 0 if it is in the module */
    vkr_addressed_words words;
    vkr_id variable;
} vkrc_table;

vkrc_table vkrc_place_table(vkr_ir *ir, vkr_list words, const vkrefit_table_memory *memory);
vkr_id vkrc_read_table(vkr_ir *ir, const vkrc_table *table, vkr_id index);

/* interpreter.c */
void vkrc_write_interpreter(const vkrc_survey *survey, const vkrc_interpreter *interpreter,
                            const vkrc_table *table, vkr_id modifier);
void vkrc_write_run(const vkrc_survey *survey, const vkrc_tape *tape);

#endif
