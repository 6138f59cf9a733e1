/* Replays up to a draw or a dispatch, and examines it just before it runs. */
#include "core/gl/program_interface.h"
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"

struct visit {
    struct probe *probe;
    struct subject target; /* the draw's first; it has no size if there is none */
    bool is_done;
};

static bool check_driver(const struct probe *probe) {
    static const GLenum limits[][2] = {
        {GL_VERTEX_SHADER, GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS},
        {GL_TESS_CONTROL_SHADER, GL_MAX_TESS_CONTROL_SHADER_STORAGE_BLOCKS},
        {GL_TESS_EVALUATION_SHADER, GL_MAX_TESS_EVALUATION_SHADER_STORAGE_BLOCKS},
        {GL_GEOMETRY_SHADER, GL_MAX_GEOMETRY_SHADER_STORAGE_BLOCKS},
        {GL_FRAGMENT_SHADER, GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (limits[i][0] == probe->stage && gl_integer(limits[i][1]) <= 0)
            return query_fail(probe->workspace,
                              "this driver's %s shaders cannot write storage buffers, which jgfx "
                              "needs to see their values. Try LIBGL_ALWAYS_SOFTWARE=1.",
                              stage_name(probe->stage));
    }
    return true;
}

int probe_parse(struct probe *probe) {
    struct shaders *shaders = probe->action.shaders;
    int index = shaders_stage(shaders, probe->stage);
    if (!shaders_parse(shaders)) {
        query_fail(probe->workspace, "%s.", shaders_why_unread(shaders));
        return -1;
    }
    enum stage_kind kind = probe->stage == GL_VERTEX_SHADER     ? probe->action.vertex_stage
                           : probe->stage == GL_FRAGMENT_SHADER ? probe->action.fragment_stage
                                                                : STAGE_SHADER;
    if (index < 0 && kind != STAGE_SHADER)
        query_fail(probe->workspace,
                   "that draw has no %s shader: %s does that work. Its state shows how.",
                   stage_name(probe->stage),
                   kind == STAGE_FIXED ? "the fixed-function pipeline" : "an ARB program");
    else if (index < 0)
        query_fail(probe->workspace, "that draw has no %s shader.", stage_name(probe->stage));
    return index;
}

struct instrument probe_instrument(const struct probe *probe, const struct insertion *insertions,
                                   size_t count) {
    const struct view *view = &probe->history.view;
    const struct call_info *info = probe->action.call->info;
    return (struct instrument){.stage = probe->stage,
                               .insertions = insertions,
                               .insertion_count = count,
                               .output = view->draw_buffer,
                               .tells_instance = probe->stage == GL_FRAGMENT_SHADER ||
                                                 call_arg_index(info, "instancecount") >= 0 ||
                                                 call_arg_index(info, "primcount") >= 0 ||
                                                 call_arg_index(info, "indirect") >= 0,
                               .tells_layer = view->is_layered};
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
    probe->width = target->width ? target->width : default_side(GL_FRAMEBUFFER_DEFAULT_WIDTH);
    probe->height = target->width ? target->height : default_side(GL_FRAMEBUFFER_DEFAULT_HEIGHT);
    probe->recording.height = probe->height;
    if (!probe->action.shaders)
        return query_fail(probe->workspace,
                          "no program is in use for that draw, so it runs no shader.");
    if (!query_has(probe->workspace, "stage") && probe->stage == GL_GEOMETRY_SHADER &&
        !probe->action.traits.has_geometry_stage && probe->action.traits.has_tessellation)
        probe->stage = GL_TESS_EVALUATION_SHADER;
    json_object_set_new(probe->answer, "stage", json_string(stage_name(probe->stage)));
    if (!check_driver(probe))
        return false;
    if (probe->history.subject)
        event_examine_draw(&probe->history, &probe->action);
    if (!probe->link(probe))
        return false;
    json_object_set_new(probe->answer, "unset", describe_unset(probe));
    return probe->is_image                      ? probe_image(probe)
           : probe->stage == GL_FRAGMENT_SHADER ? probe_pixel(probe)
                                                : probe_invocation(probe);
}

static void visit_draw(void *data, uint32_t index, struct call *call,
                       void (*run)(struct call *call)) {
    struct visit *visit = data;
    struct probe *probe = visit->probe;
    (void)index;
    action_init(&probe->action, probe->workspace->player, &probe->notes, call, run);
    query_fail(probe->workspace, "out of memory.");
    visit->is_done = examine(probe, &visit->target);
    probe->finish(probe);
    gl_take_error();
    run(call);
}

/* A pixel's fragments are held against its history, and that against what the real draw leaves. */
static void replay_draw(struct visit *visit, uint32_t call) {
    struct probe *probe = visit->probe;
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
    bytes_finish(&probe->recording.results);
}

static bool check_invocation(struct workspace *workspace) {
    const json_t *list = json_object_get(workspace->request, "invocation"), *number;
    bool is_fine = !list || (json_array_size(list) >= 1 && json_array_size(list) <= 3);
    FOR_EACH (number, workspace->request, "invocation")
        is_fine &= json_is_integer(number) && json_integer_value(number) >= 0;
    return is_fine || query_fail(workspace, "\"invocation\" must be a list of one to three whole "
                                            "numbers, 0 or more.");
}

/* The stage that the request names, or else the one that its other fields are about. */
static bool choose_stage(struct probe *probe, const struct call_info *info) {
    struct workspace *workspace = probe->workspace;
    const char *name = query_text(workspace, "stage");
    int coordinates = query_has(workspace, "x") + query_has(workspace, "y");
    bool is_dispatch = info->flags & CALL_DISPATCH,
         has_vertex = query_has(workspace, "vertex") || query_has(workspace, "instance"),
         has_primitive = query_has(workspace, "primitive"),
         has_id = query_has(workspace, "invocation");
    probe->stage = probe->is_image           ? GL_FRAGMENT_SHADER
                   : name                    ? stage_named(name)
                   : is_dispatch             ? GL_COMPUTE_SHADER
                   : has_primitive || has_id ? GL_GEOMETRY_SHADER
                   : has_vertex              ? GL_VERTEX_SHADER
                                             : GL_FRAGMENT_SHADER;
    if (!probe->stage)
        return query_fail(workspace,
                          "there is no %s stage. The stages are vertex, control, "
                          "evaluation, geometry, fragment and compute.",
                          name);
    if (is_dispatch)
        return (probe->stage == GL_COMPUTE_SHADER && !coordinates && !has_vertex &&
                !has_primitive) ||
               query_fail(workspace, "%s runs only a compute shader. Name an invocation of it.",
                          info->name);
    if (probe->stage == GL_COMPUTE_SHADER ||
        json_array_size(json_object_get(workspace->request, "invocation")) > 1)
        return query_fail(workspace,
                          "%s runs no compute shader. Name a pixel or a vertex of it, "
                          "or choose a dispatch.",
                          info->name);
    bool is_clear =
        probe->stage == GL_FRAGMENT_SHADER
            ? probe->is_image || (coordinates == 2 && !has_vertex && !has_primitive && !has_id)
            : !coordinates && (probe->stage != GL_VERTEX_SHADER || !(has_primitive || has_id));
    return is_clear || query_fail(workspace, "name either a pixel, for the fragment shader, or a "
                                             "vertex, or a primitive of a later stage.");
}

/* The draw's call, or NO_CALL with the error set. Begins the answer. */
static uint32_t locate_draw(struct probe *probe) {
    struct workspace *workspace = probe->workspace;
    bool is_named = query_has(workspace, "draw") || query_has(workspace, "call");
    json_t *place = is_named ? query_locate(workspace) : query_fail(workspace, "name the draw.");
    if (!place)
        return NO_CALL;
    uint32_t call = (uint32_t)field_integer(place, "call");
    const struct call_info *info = capture_signature(workspace->capture, call)->info;
    if (!info || !(info->flags & (CALL_DRAW | CALL_DISPATCH)))
        query_fail(workspace, "%s runs no shader. Choose a draw that does.",
                   info ? info->name : "that call");
    else if (check_invocation(workspace) && choose_stage(probe, info))
        probe->answer = json_pack("{s:O,s:O,s:I}", "frame", json_object_get(place, "frame"), "draw",
                                  json_object_get(place, "draw"), "call", (json_int_t)call);
    json_decref(place);
    return probe->answer ? call : NO_CALL;
}

json_t *probe_answer(struct probe *probe) {
    struct workspace *workspace = probe->workspace;
    struct visit visit = {.probe = probe};
    uint32_t call = query_player(workspace) ? locate_draw(probe) : NO_CALL;
    if (call == NO_CALL)
        return NULL;
    query_fail(workspace, "that draw does not run: it is switched off, or it failed.");
    replay_draw(&visit, call);
    if (!visit.is_done) {
        json_decref(probe->answer);
        return NULL;
    }
    json_object_set_new(probe->answer, "check", self_check_describe(&probe->check));
    json_object_set_new(probe->answer, "notices", query_notices(workspace));
    return probe->answer;
}
