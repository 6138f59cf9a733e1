/* Fuzzes the GLSL reader, the fixes and the plan for stepping. A form feed parts the vertex from
 * the fragment shader. */
#include "replay/analysis/step/plan.h"
#include "replay/glsl/fix.h"

static void plan_steps(const struct stage_text *text) {
    struct stage stage;
    struct plan plan = {text->stage, .units = {{&stage.source, .syntax = &stage.syntax}},
                        .unit_count = 1};
    if (stage_read(&stage, text, ""))
        plan_make(&plan, &(struct map){0});
    plan_finish(&plan);
    stage_finish(&stage);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *feed = memchr(data, '\f', size);
    size_t first_size = feed ? (size_t)(feed - data) : 0;
    struct program_text program = {{{.stage = GL_VERTEX_SHADER}, {.stage = GL_FRAGMENT_SHADER}}, 2};
    struct repair repair;
    bytes_append(&program.stages[0].text, data, first_size);
    bytes_append(&program.stages[1].text, data + first_size, size - first_size);
    fixes_apply(&repair, &program, &(struct repair_host){"GL_EXT_draw_buffers", .version = 320},
                &(struct selection){.least_version = 100});
    repair_finish(&repair);
    plan_steps(&program.stages[1]);
    program_text_finish(&program);
    return 0;
}
