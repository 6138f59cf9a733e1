/* The events that jgfx-capture keeps until a file wants them: its own, and the times of frames that
 * no file holds yet. Within fixed bounds, so the oldest go. */
#pragma once
#include "core/format/event.h"
#include "core/format/writer.h"

/* From any thread. It reaches each file whose frames it overlaps, also under --last; a module
 * reaches every file. */
void history_add(const struct event *event);

/* How far one file has come. Zero it, but for `since`, before which events are left out. */
struct history_place {
    int64_t since;
    uint64_t events, modules;
};

void history_store(struct writer *writer, struct history_place *place);

/* Notes the frames among events from the program. `span` is how many a file can hold at most. */
void history_note_frames(struct cursor events, uint32_t span);
/* Writes the frames before that one. Returns when it began, or 0 if that is not known. */
int64_t history_store_earlier_frames(struct writer *writer, uint32_t first_frame);
