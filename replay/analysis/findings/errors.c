/* Calls that raised a GL error on the device. */
#include "replay/analysis/findings/audit.h"
#include <string.h>

/* Each call that this driver accepts costs a replay from the start. */
#define MAX_RESTARTS 8

static const char *meaning_of(GLenum error) {
    switch (error) {
    case GL_INVALID_ENUM:
        return "It does not take one of these enums there; check them against the context's "
               "version and extensions";
    case GL_INVALID_VALUE:
        return "A number is out of range; check sizes, offsets, indices and names";
    case GL_INVALID_OPERATION:
        return "The state at that moment does not allow it; check what is bound, and its type or "
               "format";
    case GL_INVALID_FRAMEBUFFER_OPERATION:
        return "The framebuffer is incomplete; check it with glCheckFramebufferStatus";
    case GL_OUT_OF_MEMORY:
        return "The device ran out of memory; allocate less";
    case GL_STACK_OVERFLOW:
    case GL_STACK_UNDERFLOW:
        return "Match each push with one pop";
    default:
        return "The context may be lost; check glGetGraphicsResetStatus";
    }
}

static void before_call(struct audit *audit, const struct call *call) {
    GLenum error = capture_gl_error(player_capture(audit->player), audit->call);
    if (!error || call->info->flags & CALL_WINDOW_SYSTEM)
        return;
    uint64_t variant = KEY("error", call->info->id, error);
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call->info->args[i].type == VALUE_ENUM && call->info->args[i].shape == SHAPE_SCALAR)
            variant = KEY("error", variant, call->args[i].u);
    }
    report(audit, (struct report){FINDING_GL_ERROR, .variant = variant, .blame = audit->call},
           "%s raised %s on the device, and did nothing. %s.", call->info->name,
           phrase_enum(error).text, meaning_of(error));
}

const struct family errors_family = {.before_call = before_call};

static void GL_APIENTRY hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *message, const void *data) {
    struct phrase *heard = (struct phrase *)data;
    (void)source, (void)id, (void)severity, (void)length;
    if (type == GL_DEBUG_TYPE_ERROR && !*heard->text)
        *heard = phrase("%s", message);
}

static bool is_query(const struct call_info *info) {
    return (info->flags & (CALL_NOT_REPLAYED | CALL_WINDOW_SYSTEM | CALL_UNSUPPORTED)) ==
               CALL_NOT_REPLAYED &&
           (info->result->type != VALUE_VOID ||
            (info->arg_count && info->args[info->arg_count - 1].is_output));
}

/* Replay makes no queries. One that takes only numbers and a place for its answer is safe. */
static bool make_query(struct player *player, uint32_t index) {
    static GLint64 room[4096];
    struct decoded_call decoded = {0};
    const struct call_info *info = capture_signature(player_capture(player), index)->info;
    bool is_safe = capture_decode(player_capture(player), index, 0, &decoded) && is_query(info);
    for (int i = 0; is_safe && i < info->arg_count; i++) {
        if (info->args[i].is_output && info->args[i].shape == SHAPE_BY_PNAME)
            decoded.call.args[i].p = room;
        else
            is_safe = info->args[i].shape == SHAPE_SCALAR && info->args[i].type != VALUE_HANDLE &&
                      !info->args[i].object;
    }
    api_function function = is_safe ? player_host(player)->lookup(info->name) : NULL;
    if (function)
        info->invoke(function, &decoded.call);
    decoded_call_finish(&decoded);
    return function;
}

/* Replay leaves out a call that failed, and would take its failure here for a notice. */
static void make_failed_call(struct player *player, uint32_t index) {
    struct stored_call *stored =
        &ARRAY_OF(struct stored_call, player_capture(player)->calls)[index];
    GLenum error = stored->error;
    struct notices notices = player_set_notices_aside(player);
    stored->error = GL_NO_ERROR;
    player_seek(player, index + 1);
    stored->error = error;
    player_restore_notices(player, notices);
}

/* False if the call may have changed something here. */
static bool ask_driver(struct player *player, struct finding *finding) {
    uint32_t index = finding->calls[0];
    bool is_query =
        capture_signature(player_capture(player), index)->info->flags & CALL_NOT_REPLAYED;
    struct phrase heard = {""};
    player_seek(player, index);
    if (!player_has_context(player) || !gl_has_extension("GL_KHR_debug"))
        return true;
    /* Keeping a history raises errors of its own. */
    player_drop_history(player);
    gl.DebugMessageCallback(hear, &heard);
    gl.Enable(GL_DEBUG_OUTPUT);
    gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    if (is_query)
        make_query(player, index);
    else
        make_failed_call(player, index);
    gl.Disable(GL_DEBUG_OUTPUT);
    gl.DebugMessageCallback(NULL, NULL);
    gl_take_error();
    if (*heard.text)
        report_append(finding, " The replaying driver says: \"%s\".", heard.text);
    return is_query || *heard.text;
}

void errors_ask_driver(struct audit *audit) {
    int restarts = 0;
    for (size_t i = 0; i < ARRAY_COUNT(struct finding, audit->findings) && restarts < MAX_RESTARTS;
         i++) {
        struct finding *finding = &ARRAY_OF(struct finding, audit->findings)[i];
        if (finding->report.code == FINDING_GL_ERROR &&
            capture_call(player_capture(audit->player), finding->calls[0])->error !=
                GL_OUT_OF_MEMORY &&
            !ask_driver(audit->player, finding)) {
            player_reset(audit->player);
            restarts++;
        }
    }
    player_reset(audit->player);
}
