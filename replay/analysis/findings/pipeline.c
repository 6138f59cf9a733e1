#include "replay/analysis/findings/audit.h"

static void read_buffers(struct pipeline *state, const struct rules *rules) {
    int limit = state->framebuffer ? rules->buffer_count : 1;
    for (int i = 0; i < limit && i < PIPELINE_MAX_BUFFERS; i++) {
        struct color_buffer *buffer = &state->buffers[i];
        GLenum attachment = (GLenum)gl_integer(GL_DRAW_BUFFER0 + (GLenum)i);
        if (!attachment || !target_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))
            continue;
        buffer->attachment = attachment;
        memcpy(buffer->mask, rules->color_masks[i], sizeof buffer->mask);
        buffer->blends = rules->blends >> i & 1;
        state->buffer_count = i + 1;
    }
}

void pipeline_read(struct pipeline *state, const struct rules *rules) {
    *state = (struct pipeline){.framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING),
                               .writes_depth = rules->is_on[RULE_DEPTH] && rules->writes_depth &&
                                               target_has_depth()};
    read_buffers(state, rules);
    for (int i = 0; i < 2 && rules->is_on[RULE_STENCIL] && target_has_stencil(); i++) {
        const struct stencil_face *face = &rules->stencil[i];
        if (!face->write_mask)
            continue;
        state->writes_stencil_on_failure |=
            face->on_fail != GL_KEEP || face->on_depth_fail != GL_KEEP;
        state->writes_stencil |= state->writes_stencil_on_failure || face->on_pass != GL_KEEP;
    }
}
