/* Fuzzes the GLSL reader and the fixes. A form feed parts the vertex from the fragment shader. */
#include "replay/glsl/fix.h"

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
    program_text_finish(&program);
    return 0;
}
