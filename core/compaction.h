/* Decides whether and how a lowered module is compacted, and what its cost means for the target. */
#ifndef VKR_COMPACTION_H
#define VKR_COMPACTION_H

#include "stage.h"

/* `lowered` has its cost. */
bool vkr_should_compact(const vkr_rewrite *lowered);

/* `plain` is the same module lowered to few kinds of routine. Replaces `lowered` with the compacted
 * module, unless compaction does nothing for it. `sweeping` drops what is unused. */
void vkr_compact(vkr_rewrite *lowered, const vkr_rewrite *plain, const vkr_stage *sweeping);

/* Warns of a long compile, and fails if the driver would not survive it. */
void vkr_judge_cost(const vkr_rewrite *rewrite);

#endif
