/* Brings the instance's number from the vertex shader to the stage that is instrumented. */
#include "replay/redraw/writing.h"

static bool has_stage(const struct writing *writing, GLenum stage) {
    return shaders_stage(writing->action->shaders, stage) >= 0;
}

bool writing_passes_ids(const struct writing *writing) {
    const struct instrument *instrument = writing->instrument;
    const struct shader_traits *traits = &writing->action->traits;
    return instrument->code && instrument->stage == GL_FRAGMENT_SHADER &&
           (instrument->tells_instance || traits->has_views) &&
           !traits_have_middle_stages(traits) && has_stage(writing, GL_VERTEX_SHADER);
}

/* In the order of the pipeline. */
static const struct link {
    GLenum stage;
    const char *name, *output, *input, *subscript;
} links[] = {
    {GL_VERTEX_SHADER, "jgfx_from_vertex", "flat out", "flat in", "[]"},
    {GL_TESS_CONTROL_SHADER, "jgfx_from_control", "patch out", "patch in", ""},
    {GL_TESS_EVALUATION_SHADER, "jgfx_from_evaluation", "flat out", "flat in", "[]"},
    {GL_GEOMETRY_SHADER, .name = NULL},
};

static const struct link *link_of(GLenum stage) {
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (links[i].stage == stage)
            return &links[i];
    }
    return NULL;
}

void writing_pass_instance(const struct writing *writing, GLenum stage, struct bytes *declarations,
                           struct bytes *statements) {
    const struct instrument *instrument = writing->instrument;
    const struct link *own = link_of(stage), *last = link_of(instrument->stage), *earlier = own;
    if (stage == GL_VERTEX_SHADER && writing_passes_ids(writing)) {
        text_append(declarations, "flat out highp ivec2 jgfx_ids;\n");
        text_append(statements, "jgfx_ids = ivec2(gl_InstanceID, %s);\n",
                    writing->action->traits.has_views ? "gl_ViewID_OVR" : "0");
    }
    if (!instrument->code || !own || !last || own > last ||
        (own < last && !instrument->tells_instance))
        return;
    while (earlier > links && !has_stage(writing, (--earlier)->stage)) {
    }
    if (own > links && instrument->tells_instance)
        text_append(declarations,
                    "%s highp int %s%s;\nhighp int jgfx_instance() { return %s%s; }\n",
                    earlier->input, earlier->name, earlier->subscript, earlier->name,
                    *earlier->subscript ? "[0]" : "");
    else
        text_append(declarations, "highp int jgfx_instance() { return %s; }\n",
                    own == links ? "gl_InstanceID" : "0");
    if (own < last) {
        text_append(declarations, "%s highp int %s;\n", own->output, own->name);
        text_append(statements, "%s = jgfx_instance();\n", own->name);
    }
}
