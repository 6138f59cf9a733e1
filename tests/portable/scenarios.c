#include "scenarios.h"

// Draw 0 is the harness's clear. Draws 1 and 4 need only ES 3.0's calls, 2 needs an extension's
// shader, and 3 an extension's call.
void optional_features(int frame) {
    static GLuint querying;
    LOAD(PFNGLDRAWARRAYSINSTANCEDBASEINSTANCEEXTPROC, glDrawArraysInstancedBaseInstanceEXT);
    if (frame == 0) {
        querying =
            quad_program("#version 320 es\n#extension GL_EXT_texture_query_lod : require\n"
                         "uniform sampler2D image; in highp vec2 uv; out highp vec4 color;\n"
                         "void main() { color = vec4(1, textureQueryLOD(image, uv).x, 1, 1); }");
        noise_texture(4, 1);
    }
    paint(cell(0), frame_color(frame));
    quad_draw(querying, cell(1));
    glDrawArraysInstancedBaseInstanceEXT(GL_TRIANGLE_STRIP, 0, 4, 1, 0);
    paint(cell(2), GREEN);
}

const struct scenario portable_scenarios[] = {
    {.name = "tight_offsets", .draw = tight_offsets},
    {.name = "shared_uniform_block", .draw = shared_uniform_block},
    {.name = "shared_storage_block", .draw = shared_storage_block},
    {.name = "most_samples", .draw = most_samples},
    {.name = "render_to_texture", .draw = render_to_texture},
    {.name = "astc_hdr", .draw = astc_hdr},
    {.name = "astc_sizes", .draw = astc_sizes},
    {.name = "compressed_updates", .draw = compressed_updates},
    {.name = "optional_features", .draw = optional_features},
    {0},
};
