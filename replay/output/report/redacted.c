/* The redacted copy that a report is made from, in place of the capture. */
#include "replay/file/archive.h"
#include "replay/output/report/report.h"
#include "replay/output/rewrite/redact.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The copy lacks some of jgfx's own calls, so the program's have other numbers. Any other call gets
 * the number of the one before it. */
static void match_frame(const struct capture *old, const struct frame *frame,
                        const struct capture *copy, uint32_t *numbers) {
    const struct frame *twin = capture_find_frame(copy, frame->number);
    uint32_t next = twin ? twin->first_call : 0, latest = twin ? next : NO_CALL;
    for (uint32_t call = frame->first_call; call < frame->end_call; call++) {
        while (twin && next < twin->end_call && capture_call(copy, next)->is_own)
            next++;
        if (twin && next < twin->end_call && !capture_call(old, call)->is_own &&
            strcmp(capture_signature(old, call)->name, capture_signature(copy, next)->name) == 0)
            latest = next++;
        numbers[call] = latest;
    }
}

static bool renumber(const struct capture *old, const struct capture *copy, json_t *marks) {
    uint32_t *numbers = calloc(ARRAY_COUNT(struct stored_call, old->calls), sizeof *numbers);
    json_t *call, *selected = json_object_get(marks, "call");
    if (!numbers)
        return false;
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, old->frames); i++)
        match_frame(old, &ARRAY_OF(struct frame, old->frames)[i], copy, numbers);
    FOR_EACH (call, marks, "bookmarks")
        json_integer_set(call, numbers[json_integer_value(call)]);
    if (json_is_integer(selected))
        json_object_set_new(marks, "call", json_integer(numbers[json_integer_value(selected)]));
    free(numbers);
    return true;
}

json_t *redacted_open(struct redacted *redacted, struct workspace *workspace, json_t *marks) {
    struct capture *old = workspace->capture;
    /* It has no name, so that no end leaves it behind. The server inherits it. */
    redacted->fd = archive_scratch_file();
    snprintf(redacted->path, sizeof redacted->path, "/proc/self/fd/%d", redacted->fd);
    if (redacted->fd < 0 || fcntl(redacted->fd, F_SETFD, 0) != 0)
        return query_fail(workspace, "cannot write the redacted copy in $TMPDIR: %s.",
                          strerror(errno));
    json_t *list = redact_copy(old, workspace->request, redacted->path, &workspace->payload,
                               &workspace->error);
    if (!list)
        return NULL;
    redacted->workspace.capture = capture_open(redacted->path, &workspace->error);
    if (!redacted->workspace.capture || !renumber(old, redacted->workspace.capture, marks)) {
        json_decref(list);
        return NULL;
    }
    redacted->workspace.request = workspace->request;
    if (field_text(marks, "note"))
        json_array_append_new(json_object_get(list, "remains"),
                              json_pack("{s:s,s:i,s:s}", "kind", "note", "count", 1, "text",
                                        "the author's note, as it was written"));
    return list;
}

void redacted_close(struct redacted *redacted) {
    workspace_finish(&redacted->workspace);
    if (redacted->fd >= 0)
        close(redacted->fd);
}
