/* Saves framebuffer objects. */
#include "core/gl/attachment.h"
#include "interposer/save/fixed.h"
#include "interposer/save/objects.h"
#include "interposer/track/attachments.h"

/* EXT_framebuffer_object's framebuffers are shared, so another context may have set it up. */
static const struct attachment *tracked_attachment(GLuint framebuffer, GLenum point) {
    const struct context *own = this_thread.context;
    uint64_t key = attachment_key(framebuffer, point);
    const struct attachment *found = map_get_pointer(&own->attachments, key);
    for (const struct context *other = tracked_contexts; other && !found; other = other->next) {
        if (other->group == own->group && own->kind.profile == PROFILE_COMPATIBILITY)
            found = map_get_pointer(&other->attachments, key);
    }
    return found;
}

/* The image can be reached only through its framebuffer, by a blit. */
static bool save_through_blit(GLenum point, const struct image *stand_in) {
    struct image copy, resolved = *stand_in;
    struct image_reader reader = {0};
    if (resolved.samples)
        resolved.type = resolved.row->type;
    resolved.samples = 0;
    GLuint framebuffer;
    GLenum read_buffer = (GLenum)gl_integer(GL_READ_BUFFER);
    bool was_saved = image_create_scratch(&resolved, &copy);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    image_attach(&copy, GL_DRAW_FRAMEBUFFER);
    if (image_buffer_bits(&copy) == GL_COLOR_BUFFER_BIT)
        gl.ReadBuffer(point);
    was_saved = was_saved && image_blit(&copy);
    gl.ReadBuffer(read_buffer);
    was_saved = was_saved && save_image(&reader, &copy, stand_in);
    image_reader_finish(&reader);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteTextures(1, &copy.name);
    return was_saved;
}

bool save_resolved_renderbuffer(const struct image *image, GLuint saved_name) {
    struct image resolved = *image;
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    image_attach(image, GL_READ_FRAMEBUFFER);
    resolved.name = saved_name;
    bool was_saved = image->row && save_through_blit(GL_COLOR_ATTACHMENT0, &resolved);
    gl.DeleteFramebuffers(1, &framebuffer);
    return was_saved;
}

bool save_implicit_renderbuffer(const struct image *image, GLuint saved_name) {
    if (!image->samples || !attachments_has_implicit_samples(image->name))
        return false;
    emit_glRenderbufferStorageMultisampleEXT(GL_RENDERBUFFER, image->samples,
                                             image->internal_format, image->width, image->height);
    if (!save_resolved_renderbuffer(image, saved_name))
        stream_object_notice(NOTICE_CONTENTS_LOST, OBJECT_RENDERBUFFER, saved_name);
    return true;
}

struct stand_in {
    GLuint name;
    GLenum target;
};

/* Saves an object in place of one that was deleted while attached. */
static struct stand_in save_stand_in(const struct attachment *orphan, GLenum point) {
    struct image image = orphan->image;
    struct bindings bindings;
    bool is_texture = orphan->kind == OBJECT_TEXTURE;
    struct attachment_state held = attachment_get(GL_READ_FRAMEBUFFER, point);
    bool is_whole = !is_texture || !(orphan->views || held.is_layered);
    GLint level = held.level;
    image.width = image.width >> level ? image.width >> level : 1;
    image.height = image.height >> level ? image.height >> level : 1;
    image.target = is_texture && !image.samples ? GL_TEXTURE_2D : GL_RENDERBUFFER;
    /* Depth and stencil, or two framebuffers, may hold the same image. */
    uint64_t place = is_texture ? (uint64_t)level << 20 ^ (uint64_t)orphan->layer ^ held.face : 0;
    uint64_t key = save_stand_in_key(orphan->orphan_id, (uint32_t)place);
    image.name = (GLuint)map_get(&this_thread.context->group->saved, key);
    if (image.name || !image.row)
        return (struct stand_in){image.name, image.target};
    image.name = save_spare_name();
    tracker_put(&this_thread.context->group->saved, key, image.name);
    if (!is_texture && map_get(&this_thread.context->group->kept_renderbuffers, orphan->name) ==
                           orphan->orphan_id) {
        save_renderbuffer_as(orphan->name, image.name);
        return (struct stand_in){image.name, image.target};
    }
    save_begin(&bindings, object_kind_of(image.target), image.name);
    if (image.target == GL_RENDERBUFFER) {
        emit_glBindRenderbuffer(GL_RENDERBUFFER, image.name);
        (orphan->had_implicit_samples ? emit_glRenderbufferStorageMultisampleEXT
                                      : emit_glRenderbufferStorageMultisample)(
            GL_RENDERBUFFER, image.samples, image.internal_format, image.width, image.height);
    } else {
        emit_glBindTexture(GL_TEXTURE_2D, image.name);
        emit_glTexImage2D(GL_TEXTURE_2D, 0, (GLint)image_allocated_format(&image), image.width,
                          image.height, 0, image.format, image.type, NULL);
    }
    if ((image.samples && !orphan->had_implicit_samples) || !save_through_blit(point, &image) ||
        !is_whole)
        stream_object_notice(NOTICE_CONTENTS_LOST, orphan->kind, orphan->name);
    save_end(&bindings);
    return (struct stand_in){image.name, image.target};
}

/* Saves what is attached at `point`. The name is 0 unless a stand-in takes its place. */
static struct stand_in save_attached(GLuint framebuffer, GLenum point) {
    struct attachment_state held = attachment_get(GL_READ_FRAMEBUFFER, point);
    if (held.type == GL_NONE)
        return (struct stand_in){0};
    const struct attachment *tracked = tracked_attachment(framebuffer, point);
    if (tracked && tracked->orphan_id)
        return save_stand_in(tracked, point);
    save_object(object_kind_of(held.type), held.name);
    /* An extension's call attached it, such as one that adds views with samples. */
    if (!tracked)
        stream_object_notice(NOTICE_STATE_LOST, OBJECT_FRAMEBUFFER, framebuffer);
    return (struct stand_in){0};
}

static void emit_attachment(GLuint framebuffer, GLenum point, struct stand_in stand_in) {
    const struct attachment *tracked = tracked_attachment(framebuffer, point);
    const GLenum bound = GL_FRAMEBUFFER;
    struct attachment_state held = attachment_get(GL_READ_FRAMEBUFFER, point);
    if (held.type == GL_NONE)
        return;
    GLuint name = stand_in.name ? stand_in.name : held.name;
    if ((stand_in.name ? stand_in.target : held.type) == GL_RENDERBUFFER) {
        emit_glFramebufferRenderbuffer(bound, point, GL_RENDERBUFFER, name);
        return;
    }
    const struct texture_target *target = stand_in.name ? NULL : texture_bind(name);
    GLint level = held.level;
    GLenum face = target && target->target == GL_TEXTURE_CUBE_MAP ? held.face
                  : target                                        ? target->target
                                                                  : GL_TEXTURE_2D;
    if (tracked && tracked->samples)
        emit_glFramebufferTexture2DMultisampleEXT(bound, point, face, name, target ? level : 0,
                                                  tracked->samples);
    else if (!target)
        emit_glFramebufferTexture2D(bound, point, face, name, 0);
    else if (tracked && tracked->views)
        emit_glFramebufferTextureMultiviewOVR(bound, point, name, level, tracked->layer,
                                              tracked->views);
    else if (held.is_layered)
        emit_glFramebufferTexture(bound, point, name, level);
    else if (target->is_layered)
        emit_glFramebufferTextureLayer(bound, point, name, level, tracked ? tracked->layer : 0);
    else if (target->dimensions == 1)
        emit_glFramebufferTexture1D(bound, point, face, name, level);
    else
        emit_glFramebufferTexture2D(bound, point, face, name, level);
}

static void emit_buffer_choices(GLuint name) {
    struct buffer_choices choices = buffer_choices_get();
    /* With no surface, the window's buffers read as GL_NONE whatever they will be. */
    if (!name && !this_thread.draw)
        return;
    /* Only glDrawBuffer takes a name that stands for several. */
    if (!name && gl_is_desktop() && choices.draw_count == 1)
        emit_glDrawBuffer(choices.draw[0]);
    else if (name || choices.draw[0] == GL_NONE || choices.draw_count > 1)
        emit_glDrawBuffers(choices.draw_count, choices.draw);
    if (name || choices.read == GL_NONE || gl_is_desktop())
        emit_glReadBuffer(choices.read);
}

static void emit_parameters(void) {
    static const GLenum names[] = {GL_FRAMEBUFFER_DEFAULT_WIDTH,
                                   GL_FRAMEBUFFER_DEFAULT_HEIGHT,
                                   GL_FRAMEBUFFER_DEFAULT_LAYERS,
                                   GL_FRAMEBUFFER_DEFAULT_SAMPLES,
                                   GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS,
                                   GL_FRAMEBUFFER_FLIP_Y_MESA};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GLint value = 0;
        gl.GetFramebufferParameteriv(GL_READ_FRAMEBUFFER, names[i], &value);
        if (value)
            emit_glFramebufferParameteri(GL_FRAMEBUFFER, names[i], value);
    }
}

static void save_onto(GLuint name, bool is_fresh) {
    GLenum points[MAX_COLOR_BUFFERS + 2];
    struct stand_in stand_ins[COUNT_OF(points)];
    struct bindings bindings;
    int count = name ? attachment_points(points) : 0;
    bindings_enter(&bindings);
    gl.BindFramebuffer(GL_FRAMEBUFFER, name);
    for (int i = 0; i < count; i++)
        stand_ins[i] = save_attached(name, points[i]);
    emit_jgfxObject(GL_FRAMEBUFFER, name);
    emit_glBindFramebuffer(GL_FRAMEBUFFER, name);
    for (int i = 0; i < count; i++) {
        if (!is_fresh && attachment_get(GL_READ_FRAMEBUFFER, points[i]).type == GL_NONE)
            emit_glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, 0);
        emit_attachment(name, points[i], stand_ins[i]);
    }
    emit_buffer_choices(name);
    if (name)
        emit_parameters();
    save_label(OBJECT_FRAMEBUFFER, name);
    save_end(&bindings);
}

void save_framebuffer(GLuint name) {
    save_onto(name, true);
}

static bool is_saved_by_another(uint64_t key) {
    const struct context *own = this_thread.context;
    for (const struct context *other = tracked_contexts; other; other = other->next) {
        if (other != own && other->group == own->group && other->saved_epoch == session.epoch &&
            map_get(&other->saved, key))
            return true;
    }
    return false;
}

/* In replay, each context has its own copy of one from EXT_framebuffer_object. */
void save_shared_framebuffers(void) {
    struct context *own = this_thread.context;
    if (own->kind.profile != PROFILE_COMPATIBILITY || own->group->users == 1)
        return;
    for (struct map_entry *entry = NULL; (entry = map_next(&own->saved, entry));) {
        GLuint name = (GLuint)entry->key;
        if (entry->key != object_key(OBJECT_FRAMEBUFFER, name) || !is_saved_by_another(entry->key))
            continue;
        quiet_begin();
        if (gl.IsFramebuffer(name))
            save_onto(name, false);
        quiet_end();
    }
}
