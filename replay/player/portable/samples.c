#include "replay/player/portable/samples.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/portable.h"

GLint samples_limit(GLenum target, GLenum format) {
    GLint most = 0;
    gl.GetInternalformativ(target, format, GL_SAMPLES, 1, &most);
    return gl_take_error() ? gl_integer(GL_MAX_SAMPLES) : most;
}

void samples_report(struct player *player, enum object_kind kind, GLuint host_name, int64_t wanted,
                    GLint given) {
    if (wanted > (given ? given : 1))
        player_notice(player, NOTICE_FEWER_SAMPLES, "%s %u has %d of its %lld samples",
                      object_kind_name(kind), names_in_capture(player, kind, host_name),
                      given ? given : 1, (long long)wanted);
}

static void limit(struct player *player, struct use object, union value *samples, GLint most) {
    if (samples->i <= most)
        return;
    samples_report(player, object.kind, object.name, samples->i, most);
    samples->i = most;
}

static void adapt_storage(struct player *player, struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    struct use object = portable_bound_object(target);
    map_put(&player->context->group->portable.samples, object_key(object.kind, object.name),
            (GLuint)call->args[1].u);
    GLint most = call->args[1].i ? samples_limit(target, (GLenum)call->args[2].u) : 0;
    limit(player, object, &call->args[1], most || target == GL_RENDERBUFFER ? most : 1);
}

void samples_adapt(struct player *player, struct call *call) {
    switch (call->info->canonical) {
    case CALL_glRenderbufferStorageMultisample:
    case CALL_glRenderbufferStorageMultisampleEXT:
    case CALL_glTexImage2DMultisample:
    case CALL_glTexImage3DMultisample:
    case CALL_glTexStorage2DMultisample:
    case CALL_glTexStorage3DMultisample:
        adapt_storage(player, call);
        break;
    case CALL_glFramebufferTexture2DMultisampleEXT:
        limit(player, portable_bound_object((GLenum)call->args[0].u), &call->args[5],
              gl_integer(GL_MAX_SAMPLES));
        break;
    case CALL_glFramebufferParameteri:
        if (call->args[1].u == GL_FRAMEBUFFER_DEFAULT_SAMPLES)
            limit(player, portable_bound_object((GLenum)call->args[0].u), &call->args[2],
                  gl_integer(GL_MAX_FRAMEBUFFER_SAMPLES));
        break;
    default:
        break;
    }
}

GLbitfield samples_mask(const struct player *player, const struct image *image, int count) {
    uint64_t on_device = map_get(&player->context->group->portable.samples,
                                 object_key(object_kind_of(image->target), image->name));
    GLbitfield mask = 0;
    /* A window that has fewer samples here has its notice already. */
    if (image->target == GL_FRAMEBUFFER_DEFAULT)
        on_device = (uint64_t)count;
    /* Sample 0 comes first, and is all that there is of an image that was saved resolved. */
    if (!image->sample)
        return ~0u;
    for (int i = 0; i < count && i < 32; i++)
        mask |= (GLbitfield)((uint64_t)i * on_device / (uint64_t)count == (uint64_t)image->sample)
                << i;
    return mask;
}
