/* docs/navigating.md describes these. */
#include "replay/analysis/usage/survey.h"

#define OBJECT_FIELDS "resource texture renderbuffer buffer program"

const struct query survey_queries[] = {
    {"tree", query_tree, .texts = "search", .switches = "plain"},
    {"survey", query_survey, "first count", .texts = "search"},
    {"search", query_search, .texts = "search"},
    {"find", query_find, "count " OBJECT_FIELDS, "to search", "backward wrap"},
    {"inventory", .run = query_inventory},
    {"uses", query_uses, .numbers = "first count " OBJECT_FIELDS},
    {"thumbnails", query_thumbnails, .numbers = "first count size"},
    {0},
};
