/* docs/queries.md describes these. */
#include "replay/analysis/usage/usage.h"

#define OBJECT_FIELDS "resource texture renderbuffer buffer program"

static const struct query queries[] = {
    {"draws", .run = query_draws},
    {"calls", query_calls, "first count", "symbols search", .switches = "all stacks data"},
    {"tree", query_tree, .texts = "search", .switches = "plain"},
    {"survey", query_survey, "first count", .texts = "search"},
    {"search", query_search, .texts = "search"},
    {"find", query_find, "count " OBJECT_FIELDS, "to search", .switches = "backward wrap"},
    {"inventory", .run = query_inventory},
    {"uses", query_uses, .numbers = "first count " OBJECT_FIELDS},
    {"thumbnails", query_thumbnails, .numbers = "first count size"},
    {0},
};

const struct feature usage_feature = {.queries = queries};
