/* Makes a bug report: asks for the note and the file, shows the progress, and then the outcome. */
#pragma once
#include "inspector/model/inspector.h"

void report_dialog_open(const struct inspector *inspector);
bool report_dialog_is_open(void);
/* Also ends the work on a report, which then leaves no file. */
void report_dialog_close(struct inspector *inspector);
void report_dialog_handle_key(struct inspector *inspector, int key);
void report_dialog_draw(struct inspector *inspector);
