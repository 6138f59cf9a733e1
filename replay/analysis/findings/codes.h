/* Every kind of finding, with its usual severity. Codes are printed in JSON, so they never change.
 * docs/findings.md says what each means. */
#pragma once

enum severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_PERFORMANCE,
    SEVERITY_COUNT
};

#define FINDING_LIST(FINDING)                                                                      \
    FINDING(GL_ERROR, "gl_error", ERROR)                                                           \
    FINDING(SHADER_FAILED, "shader_failed", WARNING)                                               \
    FINDING(INCOMPLETE_FRAMEBUFFER, "incomplete_framebuffer", ERROR)                               \
    FINDING(MASKED_CLEAR, "masked_clear", WARNING)                                                 \
    FINDING(UNDEFINED_CONTENTS, "undefined_contents", WARNING)                                     \
    FINDING(INCOMPLETE_TEXTURE, "incomplete_texture", ERROR)                                       \
    FINDING(FEEDBACK_LOOP, "feedback_loop", ERROR)                                                 \
    FINDING(SAMPLER_MISMATCH, "sampler_mismatch", ERROR)                                           \
    FINDING(UNBOUND_SAMPLER, "unbound_sampler", WARNING)                                           \
    FINDING(SHARED_UNIT, "shared_unit", WARNING)                                                   \
    FINDING(INDICES_PAST_END, "indices_past_end", ERROR)                                           \
    FINDING(ATTRIBUTE_PAST_END, "attribute_past_end", ERROR)                                       \
    FINDING(ATTRIBUTE_LAYOUT, "attribute_layout", WARNING)                                         \
    FINDING(ATTRIBUTE_TYPE, "attribute_type", WARNING)                                             \
    FINDING(ATTRIBUTE_DISABLED, "attribute_disabled", WARNING)                                     \
    FINDING(BLOCK_PAST_END, "block_past_end", WARNING)                                             \
    FINDING(NAN_UNIFORM, "nan_uniform", WARNING)                                                   \
    FINDING(NAN_OUTPUT, "nan_output", ERROR)                                                       \
    FINDING(STRAIGHT_ALPHA, "straight_alpha", WARNING)                                             \
    FINDING(PREMULTIPLIED_ALPHA, "premultiplied_alpha", WARNING)                                   \
    FINDING(CHANNEL_MASK, "channel_mask", WARNING)                                                 \
    FINDING(NO_PROGRAM, "no_program", ERROR)                                                       \
    FINDING(NO_VERTICES, "no_vertices", WARNING)                                                   \
    FINDING(RASTERIZER_DISCARD, "rasterizer_discard", ERROR)                                       \
    FINDING(NAN_POSITION, "nan_position", ERROR)                                                   \
    FINDING(DEGENERATE, "degenerate", WARNING)                                                     \
    FINDING(OFF_SCREEN, "off_screen", WARNING)                                                     \
    FINDING(CLIPPED, "clipped", WARNING)                                                           \
    FINDING(VIEWPORT, "viewport", WARNING)                                                         \
    FINDING(SCISSOR, "scissor", WARNING)                                                           \
    FINDING(CULLED, "culled", WARNING)                                                             \
    FINDING(DISCARDED, "discarded", WARNING)                                                       \
    FINDING(SAMPLE_COVERAGE, "sample_coverage", WARNING)                                           \
    FINDING(STENCIL_TEST, "stencil_test", WARNING)                                                 \
    FINDING(DEPTH_TEST, "depth_test", ERROR)                                                       \
    FINDING(OCCLUDED, "occluded", WARNING)                                                         \
    FINDING(COLOR_MASK, "color_mask", ERROR)                                                       \
    FINDING(NO_DRAW_BUFFER, "no_draw_buffer", WARNING)                                             \
    FINDING(BLEND_KEEPS_TARGET, "blend_keeps_target", WARNING)                                     \
    FINDING(ZERO_ALPHA, "zero_alpha", WARNING)                                                     \
    FINDING(MISSING_BARRIER, "missing_barrier", ERROR)                                             \
    FINDING(PARTIAL_DISPATCH, "partial_dispatch", ERROR)                                           \
    FINDING(SHARED_RACE, "shared_race", ERROR)                                                     \
    FINDING(UNWRITTEN_SHARED, "unwritten_shared", ERROR)                                           \
    FINDING(OUT_OF_BOUNDS, "out_of_bounds", ERROR)                                                 \
    FINDING(NAN_ORIGIN, "nan_origin", ERROR)                                                       \
    FINDING(ALPHA_TEST, "alpha_test", WARNING)                                                     \
    FINDING(UNFILLED, "unfilled", WARNING)                                                         \
    FINDING(NO_VERTEX_ARRAY, "no_vertex_array", ERROR)                                             \
    FINDING(RASTER_POSITION, "raster_position", WARNING)                                           \
    FINDING(STACK_OVERFLOW, "stack_overflow", ERROR)                                               \
    FINDING(STACK_UNDERFLOW, "stack_underflow", ERROR)                                             \
    FINDING(STACK_LEAK, "stack_leak", WARNING)                                                     \
    FINDING(SCALED_NORMALS, "scaled_normals", WARNING)                                             \
    FINDING(NO_NORMALS, "no_normals", WARNING)                                                     \
    FINDING(NO_LIGHT, "no_light", WARNING)                                                         \
    FINDING(COLOR_IGNORED, "color_ignored", WARNING)                                               \
    FINDING(TEXTURING_LEFT_ON, "texturing_left_on", WARNING)                                       \
    FINDING(STALL, "stall", PERFORMANCE)                                                           \
    FINDING(COMPILE_IN_FRAME, "compile_in_frame", PERFORMANCE)                                     \
    FINDING(REDUNDANT_STATE, "redundant_state", PERFORMANCE)

enum finding_code {
#define FINDING(name, code, severity) FINDING_##name,
    FINDING_LIST(FINDING)
#undef FINDING
    FINDING_CODE_COUNT
};
