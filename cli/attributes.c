#include "attributes.h"

#include "cli.h"
#include "span.h"
#include "values.h"

#include <stdlib.h>

static bool take_number(struct span *rest, uint32_t *number)
{
    struct span digits = span_trim(span_take_until(rest, ":"));
    char *text = format_text("%.*s", (int)digits.size, digits.start);
    uint64_t value = 0;
    bool is_number = parse_unsigned(text, &value) && value <= UINT32_MAX;
    free(text);
    *number = (uint32_t)value;
    return is_number;
}

void add_double_attribute(vkrefit_rewrite_params *params, const char *command, const char *text)
{
    vkrefit_double_attribute added = {0};
    struct span rest = span_of(text);
    bool is_good = take_number(&rest, &added.location) && span_drop_prefix(&rest, ":") &&
                   take_number(&rest, &added.components);
    added.second_location = added.location + 1;
    if (!is_good || (span_drop_prefix(&rest, ":") && !take_number(&rest, &added.second_location)) ||
        rest.size || added.components < 1 || added.components > 4)
        fail_usage(command,
                   "--double-attribute takes LOCATION:COMPONENTS[:SECOND_LOCATION] with 1 to 4 "
                   "components, not '%s'",
                   text);
    vkrefit_double_attribute *list = checked(realloc(
        (void *)params->double_attributes, (params->double_attribute_count + 1) * sizeof *list));
    list[params->double_attribute_count++] = added;
    params->double_attributes = list;
}
