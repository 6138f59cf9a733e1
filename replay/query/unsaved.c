#include "replay/query/unsaved.h"
#include "core/api/pixel_codec.h"
#include "core/gl/buffer.h"
#include "replay/player/names.h"
#include "replay/player/unsaved.h"

#define MAX_RUNS 1000

static void add_notice(json_t *answer, enum notice notice, json_t *subject) {
    const char *code = notice_code(notice);
    json_array_append_new(
        json_object_get(answer, "notices"),
        json_pack("{s:s,s:o,s:s,s:n,s:n,s:[],s:i}", "code", code, "message",
                  json_sprintf("%s %s", json_string_value(subject), notice_text(code)), "origin",
                  "capture", "frame", "call", "draws", "draw_count", 0));
    json_decref(subject);
}

void query_note_unsaved_image(struct workspace *workspace, json_t *answer,
                              const struct image *image) {
    const char *attachment = field_text(answer, "attachment");
    enum object_kind kind = object_kind_of(image->target);
    GLbitfield lacking = unsaved_in_image(workspace->player, image);
    if (pixel_has_depth(image->format))
        lacking &= attachment && strcmp(attachment, "stencil") == 0 ? GL_STENCIL_BUFFER_BIT
                                                                    : GL_DEPTH_BUFFER_BIT;
    if (!lacking)
        return;
    json_object_set_new(answer, "unsaved", json_true());
    add_notice(answer, NOTICE_NOT_SAVED,
               json_sprintf("what %s %u held earlier", object_kind_name(kind),
                            names_in_capture(workspace->player, kind, image->name)));
}

/* Past the limit, the last run reaches over those that follow. */
static json_t *describe_runs(const struct bytes *runs, int64_t start, int64_t end) {
    json_t *list = json_array(), *last = NULL;
    EACH_OF (const struct byte_run, run, *runs) {
        int64_t from = run->start > start ? run->start : start,
                to = run->end < end ? run->end : end;
        if (from < to && json_array_size(list) < MAX_RUNS)
            json_array_append_new(list, last = json_pack("{s:I}", "offset", (json_int_t)from));
        if (from < to)
            json_object_set_new(last, "size", json_integer(to - field_integer(last, "offset")));
    }
    return list;
}

void query_note_unsaved_bytes(struct workspace *workspace, json_t *answer, GLuint buffer,
                              int64_t offset, int64_t size) {
    const GLbitfield streamed = GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_WRITE_BIT;
    GLuint name = names_in_capture(workspace->player, OBJECT_BUFFER, buffer);
    struct bytes runs = {0};
    unsaved_in_buffer(workspace->player, buffer, &runs);
    json_t *list = describe_runs(&runs, offset, offset + size);
    bytes_finish(&runs);
    if (json_array_size(list)) {
        json_object_set(answer, "unsaved", list);
        add_notice(answer, NOTICE_NOT_SAVED, json_sprintf("part of buffer %u", name));
    }
    json_decref(list);
    GLuint bound = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    GLbitfield access = buffer_state_get(GL_COPY_READ_BUFFER).access;
    gl.BindBuffer(GL_COPY_READ_BUFFER, bound);
    if ((access & streamed) == streamed &&
        (access & GL_MAP_COHERENT_BIT_EXT || !(access & GL_MAP_FLUSH_EXPLICIT_BIT)))
        add_notice(answer, NOTICE_MAP_UNREAD, json_sprintf("buffer %u", name));
}
