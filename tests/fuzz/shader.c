/* Fuzzes the GLSL reader and the fixes. A form feed parts the vertex shader from the fragment one. */
#include "replay/shader/repair.h"
#include <string.h>

/* Takes every other trial, so that the search both keeps and drops changes. */
static bool links(void *data, const struct repair *repair) {
    (void)repair;
    return ++*(int *)data % 2;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *feed = memchr(data, '\f', size);
    size_t first_size = feed ? (size_t)(feed - data) : 0;
    struct program_text program = {{{.stage = GL_VERTEX_SHADER}, {.stage = GL_FRAGMENT_SHADER}}, 2};
    int trials = 0;
    struct repair_host host = {"GL_EXT_draw_buffers", 320, links, &trials};
    struct repair repair;
    bytes_append(&program.stages[0].text, data, first_size);
    bytes_append(&program.stages[1].text, data + first_size, size - first_size);
    repair_search(&repair, &program, &host);
    repair_finish(&repair);
    program_text_finish(&program);
    return 0;
}
