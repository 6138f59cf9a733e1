/* What a trial looks for in a replay. This runs in the worker. */
#include "core/base/hash.h"
#include "replay/query/progress.h"
#include "replay/query/query.h"
#include "replay/query/describe.h"
#include "replay/output/rewrite/outputs.h"
#include "replay/output/rewrite/trials.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static json_t *sign_of(uint64_t hash) {
    return json_pack("{s:o}", "sign", json_sprintf("%016" PRIx64, hash));
}

/* Numbers in a message change as calls go; the reason must not. */
static json_t *without_numbers(const char *text) {
    char plain[2048];
    size_t length = 0;
    for (; *text && length + 1 < sizeof plain; text++) {
        if (!isdigit((unsigned char)*text))
            plain[length++] = *text;
    }
    return describe_bytes_as_text(plain, length);
}

static json_t *see_outputs(struct workspace *workspace, json_t *question) {
    const json_t *number;
    uint64_t hash = 0;
    FOR_EACH (number, question, "frames") {
        const struct frame *frame =
            capture_find_frame(workspace->capture, json_integer_value(number));
        if (!frame)
            return query_fail(workspace, "a frame is missing.");
        hash = outputs_hash_frame(workspace, frame, hash);
    }
    return sign_of(hash);
}

static json_t *see_pixels(struct workspace *workspace, json_t *question) {
    int x, y, width, height;
    uint64_t hash = 0;
    const struct frame *frame = query_frame(workspace);
    json_t *picture = frame ? query_run(workspace, "picture", question) : NULL;
    if (!picture)
        return NULL;
    json_decref(picture);
    if (json_unpack(question, "{s:[iiii]}", "rectangle", &x, &y, &width, &height) != 0 ||
        width > frame->width - x || height > frame->height - y)
        return query_fail(workspace, "the rectangle does not lie within frame %u, which is %dx%d.",
                          frame->number, frame->width, frame->height);
    for (int row = y; row < y + height; row++)
        hash = hash_bytes(workspace->payload.data +
                              ((size_t)row * (size_t)frame->width + (size_t)x) * 4,
                          (size_t)width * 4, hash);
    return sign_of(hash);
}

static void replay_all(struct workspace *workspace) {
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, workspace->capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, workspace->capture->frames)[i];
        player_frame_picture(workspace->player, frame);
        player_seek(workspace->player, frame->end_call);
    }
}

static json_t *see_crash(struct workspace *workspace, json_t *question) {
    player_set_careful(workspace->player, field_is_true(question, "careful"));
    replay_all(workspace);
    return json_object();
}

static bool is_asked_for(const struct capture *capture, const json_t *question, uint32_t call) {
    const struct frame *frame = capture_frame_of(capture, call);
    return frame &&
           (!json_object_get(question, "call") || field_integer(question, "call") == call) &&
           (!json_object_get(question, "frame") ||
            field_integer(question, "frame") == frame->number);
}

static const struct stored_notice *first_error(struct player *player, const json_t *question) {
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, player_notices(player)->list); i++) {
        const struct stored_notice *notice =
            &ARRAY_OF(struct stored_notice, player_notices(player)->list)[i];
        if (strcmp(notice->code, notice_code(NOTICE_REPLAY_ERROR)) == 0 &&
            is_asked_for(player_capture(player), question, notice->call))
            return notice;
    }
    return NULL;
}

static uint32_t find_error(struct workspace *workspace, const json_t *question) {
    const struct capture *capture = workspace->capture;
    for (uint32_t call = 0; call < ARRAY_COUNT(struct stored_call, capture->calls); call++) {
        if (is_asked_for(capture, question, call) &&
            !(capture_call_flags(capture, call) & CALL_WINDOW_SYSTEM) &&
            (capture_gl_error(capture, call) || json_object_get(question, "call")))
            return call;
    }
    replay_all(workspace);
    const struct stored_notice *notice = first_error(workspace->player, question);
    uint32_t call = notice ? notice->call : NO_CALL;
    player_reset(workspace->player);
    notices_finish(player_notices(workspace->player));
    return call;
}

static void GL_APIENTRY hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *text, const void *reason) {
    (void)source, (void)id, (void)severity, (void)length;
    if (type == GL_DEBUG_TYPE_ERROR)
        snprintf((char *)reason, 256, "%s", text);
}

/* One error has many causes, so the driver's words for it count too. There is no sign if only the
 * device raised it. */
static json_t *see_error(struct workspace *workspace, json_t *question) {
    static char reason[256];
    struct player *player = workspace->player;
    uint32_t call = find_error(workspace, question);
    if (call == NO_CALL)
        return query_fail(workspace, "no call there raised a GL error, on the device or here.");
    struct stored_call *stored = &ARRAY_OF(struct stored_call, workspace->capture->calls)[call];
    bool failed_on_device = stored->error;
    stored->error = GL_NO_ERROR;
    player_seek(player, call);
    struct notices earlier = player_set_notices_aside(player);
    *reason = '\0';
    if (player_has_context(player) && gl_has_extension("GL_KHR_debug")) {
        gl.DebugMessageCallback(hear, reason);
        gl.Enable(GL_DEBUG_OUTPUT);
        gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
    player_seek(player, call + 1);
    const struct stored_notice *notice = first_error(player, question);
    json_t *sighting =
        notice ? json_pack("{s:[o,o],s:I}", "sign", describe_text(notice->message),
                           without_numbers(reason), "call", (json_int_t)call)
        : failed_on_device
            ? json_pack("{s:I}", "call", (json_int_t)call)
            : query_fail(workspace, "call %u raised no GL error, on the device or here.", call);
    player_restore_notices(player, earlier);
    return sighting;
}

static json_t *see_finding(struct workspace *workspace, json_t *question) {
    json_t *request = json_object(), *finding, *sighting = NULL;
    if (json_object_get(question, "frame"))
        json_object_set(request, "frame", json_object_get(question, "frame"));
    json_t *answer = query_run(workspace, "findings", request);
    FOR_EACH (finding, answer, "findings") {
        if (!sighting &&
            strcasecmp(field_text(finding, "code"), field_text(question, "code")) == 0 &&
            is_asked_for(workspace->capture, question, (uint32_t)field_integer(finding, "call")))
            sighting =
                json_pack("{s:o,s:O}", "sign", without_numbers(field_text(finding, "message")),
                          "call", json_object_get(finding, "call"));
    }
    if (answer && !sighting)
        query_fail(workspace, "no finding there has the code '%.80s'; jgfx findings lists them.",
                   field_text(question, "code"));
    json_decref(answer);
    json_decref(request);
    return sighting;
}

/* Reads are left out: they differ or not by the device's hashes, which a trial may have dropped. */
static json_t *list_notices(struct player *player) {
    json_t *messages = json_object();
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, player_notices(player)->list); i++) {
        const struct stored_notice *notice =
            &ARRAY_OF(struct stored_notice, player_notices(player)->list)[i];
        json_t *text = describe_text(notice->message);
        if (strcmp(notice->code, notice_code(NOTICE_READ_DIFFERS)) != 0)
            json_object_set(messages, json_string_value(text), json_true());
        json_decref(text);
    }
    return messages;
}

json_t *observe(const char *path, json_t *question, int progress_fd) {
    static const struct {
        const char *name;
        json_t *(*see)(struct workspace *workspace, json_t *question);
    } ways[] = {{"outputs", see_outputs},
                {"pixels", see_pixels},
                {"crash", see_crash},
                {"error", see_error},
                {"finding", see_finding}};
    struct workspace workspace = {.request = question};
    json_t *sighting = NULL;
    workspace.capture = capture_open(path, &workspace.error);
    progress_begin(workspace.capture, progress_fd);
    for (size_t i = 0; workspace.capture && i < COUNT_OF(ways); i++) {
        if (strcmp(ways[i].name, field_text(question, "seeks")) == 0 && query_player(&workspace))
            sighting = ways[i].see(&workspace, question);
    }
    if (sighting)
        json_object_set_new(sighting, "notices", list_notices(workspace.player));
    else
        sighting = json_pack("{s:o}", "problem", describe_text(workspace.error.text));
    /* A crash as the contexts go must be reported too, so that no call is blamed for it. */
    if (workspace.player)
        player_reset(workspace.player);
    progress_end();
    workspace_finish(&workspace);
    return sighting;
}

bool sighting_agrees(const json_t *trial, const json_t *original) {
    const char *field = json_object_get(original, "sign") ? "sign" : "ending", *notice;
    json_t *value;
    json_object_foreach(json_object_get(trial, "notices"), notice, value) {
        if (!json_object_get(json_object_get(original, "notices"), notice))
            return false;
    }
    return json_equal(json_object_get(trial, field), json_object_get(original, field));
}
