/* What trim and report share: the options of redaction, its contact sheet and its lists. */
#pragma once
#include "replay/cli/command.h"

#define REDACT_OPTIONS                                                                             \
    {"--redact", "[camera|all|everything]", "redact",                                              \
     "put patterns in place of all pictures; everything also takes vertices and uniforms"},        \
        {"--keep", "OBJECT...", "keep", "spare these from --redact, as in texture:3,buffer:5"}, {  \
        "--sheet", "FILE[.png]", "sheet_path",                                                     \
            "the PNG of the images that remain (default: NAME-remains.png, beside the output)"     \
    }

/* Chooses the contact sheet's path, if the request redacts into `output`. Fails if the options do
 * not fit together. */
bool redact_options_check(json_t *request, const char *capture, const char *output,
                          struct error *error);
/* Writes the answer's contact sheet, if it has one, and names the file there. */
bool redact_options_write_sheet(const json_t *request, json_t *answer, const struct bytes *pixels,
                                struct error *error);
void redact_options_print(const json_t *answer);
