/* The options that edit a replay. A command takes them on by having EDIT_OPTIONS among its own. */
#pragma once
#include "replay/cli/command.h"

#define EDIT_OPTIONS                                                                               \
    {"--skip-draw", "DRAWS...", "skip_draw", "leave out draws, as in 3,7-9; in one frame, 101:3"}, \
        {"--replace-shader", "DRAW=FILE...", "replace_shader",                                     \
         "run FILE in that draw's program; in full, [FRAME:]DRAW[:STAGE]=FILE"},                   \
        {"--set", "NAME=VALUE...", "set",                                                          \
         "change a uniform or state; in some draws only, [FRAME:]DRAW[-LAST]:NAME=VALUE"},         \
    {                                                                                              \
        "--edits", "JSON", "edits", "any edits, as the fields of the edits query"                  \
    }

/* Reads the files, and puts all those options into --edits, which can go to another machine. Both
 * say why if they fail. */
bool edit_options_gather(json_t *request);
bool edit_options_apply(struct workspace *workspace, json_t *request);
