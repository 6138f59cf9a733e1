/* "probe" and "probe_image". */
#include "core/gl/program_interface.h"
#include "replay/analysis/probe/probe.h"
#include "replay/query/describe.h"
#include "replay/query/targets.h"
#include "replay/glsl/link.h"

struct visit {
    struct probe probe;
    uint32_t call;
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

static bool fail_to_link(struct probe *probe) {
    char *log = probe->variant.log;
    log[strcspn(log, "\n")] = '\0';
    const char *reason = strstr(log, "error: ") ? strstr(log, "error: ") + 7 : log;
    if (!probe->expression)
        return query_fail(probe->workspace,
                          "the shader does not link with a probe in it: %s. Try "
                          "naming one variable.",
                          reason);
    return query_fail(probe->workspace, "%s is not a scalar or a vector in scope on that line%s%s.",
                      probe->expression, strstr(reason, "jgfx_") ? "" : ": ",
                      strstr(reason, "jgfx_") ? "" : reason);
}

/* The probe can bring to life an input that the compiler had dropped, and that so was never set. */
static json_t *describe_unset(const struct probe *probe) {
    struct bytes names = {0};
    link_list_new_inputs(probe->variant.program, &probe->inputs, &names);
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

static bool run_variant(struct probe *probe) {
    struct render_target targets[MAX_RENDER_TARGETS];
    struct bindings bindings;
    bindings_enter(&bindings);
    int count = targets_list(probe->workspace->player, targets);
    bindings_leave(&bindings);
    int width = count ? targets->image.width : default_side(GL_FRAMEBUFFER_DEFAULT_WIDTH),
        height = count ? targets->image.height : default_side(GL_FRAMEBUFFER_DEFAULT_HEIGHT);
    trial_begin(&probe->trial, probe->traits.stores);
    bool is_done = probe->stage == GL_VERTEX_SHADER ? probe_vertex(probe)
                   : probe->is_image                ? probe_image(probe, width, height)
                                                    : probe_pixel(probe, width, height);
    trial_end(&probe->trial);
    return is_done;
}

static bool examine(struct probe *probe) {
    struct player *player = probe->workspace->player;
    struct program_notes notes = {0};
    GLuint programs[PROGRAM_MAX_STAGES];
    int count = programs_running(false, programs);
    const struct program_traits *traits = programs_traits(&notes, player);
    probe->traits = traits ? *traits : probe->traits;
    program_notes_finish(&notes);
    if (!count)
        return query_fail(probe->workspace, "no program is in use for that draw.");
    for (int i = 0; i < count; i++)
        link_note_inputs(programs[i], &probe->inputs);
    probe->binding = trial_free_binding();
    if (!check_driver(probe) || !probe_instrument(probe))
        return false;
    probe->variant = (struct variant){.text = &probe->text.fixed, .renaming = &probe->text};
    if (!variant_begin(player, &probe->variant))
        return fail_to_link(probe);
    json_object_set_new(probe->answer, "unset", describe_unset(probe));
    bool is_done = run_variant(probe);
    variant_end(&probe->variant);
    return is_done;
}

static void visit_draw(void *data, uint32_t index, struct call *call,
                       void (*run)(struct call *call)) {
    struct visit *visit = data;
    if (index == visit->call) {
        visit->probe.trial = (struct trial){visit->probe.workspace->player, call, .run = run};
        query_fail(visit->probe.workspace, "out of memory.");
        visit->is_done = examine(&visit->probe);
        gl_take_error();
    }
    run(call);
}

static void finish_probe(struct probe *probe) {
    for (int i = 0; i < probe->original.count; i++)
        source_forget(&probe->sources[i]);
    program_text_finish(&probe->original);
    syntax_finish(&probe->syntax);
    bytes_finish(&probe->variables);
    map_finish(&probe->inputs);
    repair_finish(&probe->text);
    bytes_finish(&probe->results);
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
    struct player *player = query_player(workspace);
    if (!player || (visit.call = locate_draw(&visit.probe)) == NO_CALL)
        return NULL;
    query_fail(workspace, "that draw does not run: it is switched off, or it failed.");
    player_wrap_call(player, visit.call, visit_draw, &visit);
    finish_probe(&visit.probe);
    if (!visit.is_done) {
        json_decref(visit.probe.answer);
        return NULL;
    }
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
