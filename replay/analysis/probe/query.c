/* "probe" and "probe_image". */
#include "core/gl/program_interface.h"
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"

struct visit {
    struct probe probe;
    struct subject target; /* the draw's first; it has no size if there is none */
    bool is_done;
};

static bool check_driver(const struct probe *probe) {
    GLenum limit = probe->stage == GL_VERTEX_SHADER ? GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS
                                                    : GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS;
    return gl_integer(limit) > 0 ||
           query_fail(probe->workspace,
                      "this driver's %s shaders cannot write storage buffers, which a probe needs. "
                      "Try LIBGL_ALWAYS_SOFTWARE=1.",
                      stage_name(probe->stage));
}

static json_t *describe_unset(const struct probe *probe) {
    struct bytes names = {0};
    variant_list_unset(&probe->action, probe->recording.variant.program, &names);
    json_t *list = describe_names(&names);
    bytes_finish(&names);
    return list;
}

/* Of a framebuffer with no images. */
static int default_side(GLenum name) {
    GLint side = 0;
    gl.GetFramebufferParameteriv(GL_DRAW_FRAMEBUFFER, name, &side);
    return side;
}

static bool examine(struct probe *probe, const struct subject *target) {
    int width = target->width ? target->width : default_side(GL_FRAMEBUFFER_DEFAULT_WIDTH),
        height = target->width ? target->height : default_side(GL_FRAMEBUFFER_DEFAULT_HEIGHT);
    if (!probe->action.shaders)
        return query_fail(probe->workspace, "no program is in use for that draw.");
    if (!check_driver(probe))
        return false;
    if (probe->history.subject)
        event_examine_draw(&probe->history, &probe->action);
    if (!probe_link(probe))
        return false;
    json_object_set_new(probe->answer, "unset", describe_unset(probe));
    return probe->stage == GL_VERTEX_SHADER ? probe_vertex(probe)
           : probe->is_image                ? probe_image(probe, width, height)
                                            : probe_pixel(probe, width, height);
}

static void visit_draw(void *data, uint32_t index, struct call *call,
                       void (*run)(struct call *call)) {
    struct visit *visit = data;
    struct probe *probe = &visit->probe;
    (void)index;
    action_init(&probe->action, probe->workspace->player, &probe->notes, call, run);
    query_fail(probe->workspace, "out of memory.");
    visit->is_done = examine(probe, &visit->target);
    gl_take_error();
    run(call);
}

/* A pixel's fragments are held against its history, and that against what the real draw leaves. */
static void replay_draw(struct visit *visit, uint32_t call) {
    struct probe *probe = &visit->probe;
    struct player *player = probe->workspace->player;
    struct event *history = &probe->history;
    const struct subject *target = &visit->target;
    struct values_reader reader = {0};
    struct values after;
    int64_t x = query_number(probe->workspace, "x", -1), y = query_number(probe->workspace, "y", 0);
    *history = (struct event){player, &probe->notes, .view.draw_buffer = -1};
    player_seek(player, call);
    if (player_has_context(player) && subject_first_drawn(&visit->target, player) &&
        subject_view_drawn(target, player, &history->view) && x >= 0 && x < target->width &&
        y < target->height) {
        history->subject = target;
        history->spot = (struct spot){(int)x, target->height - 1 - (int)y, 0};
        values_read(&reader, player, &history->view, history->spot, &history->before);
    }
    player_wrap_call(player, call, visit_draw, visit);
    if (history->subject && visit->is_done) {
        values_read(&reader, player, &history->view, history->spot, &after);
        event_check(history, &after);
        self_check_add(&probe->check, history->check.verdict, "%s", history->check.reason);
    }
    values_reader_finish(&reader, player);
    event_finish(history);
    shader_notes_finish(&probe->notes);
    bytes_finish(&probe->variables);
    bytes_finish(&probe->recording.results);
}

/* The draw's call, or NO_CALL with the error set. Begins the answer. */
static uint32_t locate_draw(struct probe *probe) {
    struct workspace *workspace = probe->workspace;
    bool is_named = query_has(workspace, "draw") || query_has(workspace, "call");
    json_t *place =
        is_named ? query_locate(workspace) : query_fail(workspace, "name the draw to probe.");
    if (!place)
        return NO_CALL;
    uint32_t call = (uint32_t)field_integer(place, "call");
    const struct call_info *info = capture_signature(workspace->capture, call)->info;
    if (info && info->flags & CALL_DRAW)
        probe->answer = json_pack("{s:O,s:O,s:I,s:s,s:I}", "frame", json_object_get(place, "frame"),
                                  "draw", json_object_get(place, "draw"), "call", (json_int_t)call,
                                  "stage", stage_name(probe->stage), "turn",
                                  (json_int_t)query_number(workspace, "turn", 0));
    else
        query_fail(workspace, "%s runs no vertex or fragment shader. Choose a draw that does.",
                   info ? info->name : "that call");
    json_decref(place);
    return probe->answer ? call : NO_CALL;
}

static json_t *run_probe(struct workspace *workspace, GLenum stage, bool is_image) {
    struct visit visit = {.probe = {workspace, .stage = stage, .is_image = is_image}};
    uint32_t call = query_player(workspace) ? locate_draw(&visit.probe) : NO_CALL;
    if (call == NO_CALL)
        return NULL;
    query_fail(workspace, "that draw does not run: it is switched off, or it failed.");
    replay_draw(&visit, call);
    if (!visit.is_done) {
        json_decref(visit.probe.answer);
        return NULL;
    }
    json_object_set_new(visit.probe.answer, "check", self_check_describe(&visit.probe.check));
    json_object_set_new(visit.probe.answer, "notices", query_notices(workspace));
    return visit.probe.answer;
}

static json_t *query_probe(struct workspace *workspace) {
    const char *name = query_text(workspace, "stage");
    bool names_vertex = query_has(workspace, "vertex") || query_has(workspace, "instance");
    int coordinates = query_has(workspace, "x") + query_has(workspace, "y");
    GLenum stage = name ? stage_named(name) : names_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
    if (stage != GL_VERTEX_SHADER && stage != GL_FRAGMENT_SHADER)
        return query_fail(workspace, "only the vertex and the fragment stage can be probed.");
    if (stage == GL_VERTEX_SHADER ? coordinates : coordinates != 2 || names_vertex)
        return query_fail(workspace, "name either a pixel, for the fragment shader, or a vertex.");
    return run_probe(workspace, stage, false);
}

static json_t *query_probe_image(struct workspace *workspace) {
    if (!query_has(workspace, "variable"))
        return query_fail(workspace, "name the variable to make an image of.");
    return run_probe(workspace, GL_FRAGMENT_SHADER, true);
}

static const struct query queries[] = {
    {"probe", query_probe, "line turn x y fragment vertex instance", .texts = "stage variable"},
    {"probe_image", query_probe_image, "line turn", .texts = "variable"},
    {0},
};

const struct feature probe_feature = {.queries = queries};
