/* Changes the context's plain state as a redraw asks, and puts it back through the state table. */
#pragma once
#include "replay/redraw/redraw.h"

/* Fills `kept`, which starts empty. If that has failed, some changes were left out. */
void changes_make(struct bytes *kept, const struct action *action, const struct redraw *how);
void changes_undo(struct bytes *kept, const struct action *action);
