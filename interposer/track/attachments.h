/* Follows what framebuffer objects have attached, which can outlive its name.
 *
 * A deleted image can be read through its framebuffer by a blit, but not sample by sample. So a
 * multisampled renderbuffer is kept, hidden from the program, while a framebuffer holds it: the
 * group's `kept_renderbuffers` gives its orphan_id. */
#pragma once
#include "core/gl/image.h"
#include "interposer/track/tracker.h"

struct attachment {
    enum object_kind kind;
    GLuint name;
    GLint layer;     /* kept for QUIRK_LAYER_MISREPORTED */
    GLsizei samples; /* of a texture that EXT_multisampled_render_to_texture attached */
    GLsizei views;   /* from `layer` on, if OVR_multiview attached it */
    /* Nonzero once the object is deleted, and equal for points that hold the same one. */
    uint32_t orphan_id;
    struct image image;        /* level 0, as it was when deleted */
    bool had_implicit_samples; /* as a renderbuffer, when deleted */
};

static inline uint64_t attachment_key(GLuint framebuffer, GLenum point) {
    return (uint64_t)framebuffer << 32 | point;
}

/* Before a texture or a renderbuffer is deleted. */
void attachments_orphan(enum object_kind kind, GLuint name);
/* Then, takes the kept ones out of the glDeleteRenderbuffers call. */
void attachments_spare_kept(struct call *call);
void attachments_forget_group(struct share_group *group);
bool attachments_keep_any(void);
/* Whether EXT_multisampled_render_to_texture gave the renderbuffer its storage. */
bool attachments_has_implicit_samples(GLuint renderbuffer);
