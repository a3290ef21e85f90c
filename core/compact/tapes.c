/* The stage that makes tapes: record, encode, write. */
#include "compact/tape.h"

static bool has_loop(const vkrc_survey *survey)
{
    for (uint32_t i = 0; i < survey->costs.count; i++)
        if (survey->functions[i].has_loop)
            return true;
    return false;
}

static bool needs_helpers(const vkrc_survey *survey)
{
    VKR_EACH_ID (entry, survey->source->sections[VKR_ENTRY_POINTS]) {
        const uint32_t *words = vkr_words(survey->source, entry);
        if (words[1] == SpvExecutionModelFragment &&
            survey->functions[survey->costs.index[words[2]]].needs_neighbors)
            return true;
    }
    return false;
}

vkrc_tape_result vkr_make_tapes(const vkr_ir *source, vkr_ir *out, const vkrc_tape_options *options)
{
    const vkrc_survey survey = vkrc_begin_stage(source, out);
    vkrc_mark_hot_code(&survey, options->budget / 2, !options->shares_interpreter);
    const vkrc_recording recording = vkrc_record(&survey, options);
    vkrc_table table = {0};
    if (recording.interpreters)
        table = vkrc_place_table(out, vkrc_encode_tapes(&survey, &recording), options->memory);

    VKR_EACH_ID (id, recording.code) {
        if (recording.tape_of[id])
            vkrc_write_run(&survey, recording.tape_of[id]);
        else if (!recording.is_absorbed[id])
            vkr_append(out, VKR_BODY, id);
    }
    for (const vkrc_interpreter *each = recording.interpreters; each; each = each->next)
        vkrc_write_interpreter(&survey, each, &table, recording.modifier);
    vkrc_end_stage(&survey);
    return (vkrc_tape_result){recording.interpreters != NULL, needs_helpers(&survey), table.address,
                              has_loop(&survey) ? VKR_BOUNDLESS : recording.loop_rounds};
}
