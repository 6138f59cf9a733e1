#include "inspector/ui/transcript.h"
#include "inspector/client/phrase.h"

static struct {
    const char *path, *part;
    json_t *items; /* NULL while it is off */
} transcript;

void transcript_begin(void) {
    transcript.path = getenv("JGFX_INSPECT_TRANSCRIPT");
    transcript.items = transcript.path && *transcript.path ? json_array() : NULL;
}

void transcript_end(bool was_shown) {
    if (transcript.items && was_shown) {
        /* By renaming, since it is read at any moment. */
        struct phrase draft = phrase_format("%s.part", transcript.path);
        if (json_dump_file(transcript.items, draft.text, JSON_COMPACT) == 0)
            rename(draft.text, transcript.path);
    }
    json_decref(transcript.items);
    transcript.items = NULL;
}

bool transcript_is_on(void) {
    return transcript.items;
}

void transcript_set_part(const char *name) {
    transcript.part = name;
}

void transcript_add(const char *kind, const char *text, size_t length, struct rect box) {
    json_array_append_new(transcript.items,
                          json_pack("{s:s?,s:s,s:s%,s:[i,i,i,i]}", "part", transcript.part, "kind",
                                    kind, "text", text, length, "box", (int)box.x, (int)box.y,
                                    (int)(box.x + box.width), (int)(box.y + box.height)));
}
