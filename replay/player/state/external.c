#include "core/api/effects.h"
#include "replay/player/state/external_calls.h"
#include "core/gl/image.h"
#include "core/api/pixel_codec.h"
#include "core/gl/program_interface.h"
#include "replay/player/state/name_tables.h"
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXTERNAL GL_TEXTURE_EXTERNAL_OES
/* Restoring an object borrows a unit, and must leave that unit's own binding alone. */
#define RESTORING_UNIT UINT32_MAX

struct outside_object {
    struct outside_origin origin;
    bool is_emulated;
    GLuint backing;
    EGLImageKHR image;
    int width, height;
    GLenum format;
};

static bool host_has_external(void) {
    static int answer = -1;
    if (answer < 0)
        answer = gl_has_extension("GL_OES_EGL_image_external");
    return answer;
}

/* Each context has its own default texture. */
static uint64_t key_of(const struct player *player, enum object_kind kind, GLuint name) {
    return object_key(kind, name ? name : (uint64_t)player->context->id << 32);
}

static struct outside_object *find(struct player *player, enum object_kind kind, GLuint name) {
    return map_get_pointer(&player->context->group->outside, key_of(player, kind, name));
}

static struct outside_object *find_or_add(struct player *player, enum object_kind kind,
                                          GLuint name) {
    struct outside_object *object = find(player, kind, name);
    if (!object && (object = calloc(1, sizeof *object)) &&
        !map_put_pointer(&player->context->group->outside, key_of(player, kind, name), object)) {
        free(object);
        return NULL;
    }
    return object;
}

static void destroy_image(const struct player *player, struct outside_object *object) {
    if (object->image)
        ((PFNEGLDESTROYIMAGEKHRPROC)player->host->lookup("eglDestroyImageKHR"))(
            player->host->display, object->image);
    object->image = EGL_NO_IMAGE_KHR;
}

void external_finish(const struct player *player, struct player_group *group) {
    for (struct map_entry *entry = NULL; (entry = map_next(&group->outside, entry));) {
        destroy_image(player, (void *)(uintptr_t)entry->value);
        free((void *)(uintptr_t)entry->value);
    }
    map_finish(&group->outside);
}

void external_note_origin(struct player *player, const struct call *call) {
    enum object_kind kind = call_object_kind(call, 1);
    GLuint name = object_is_shared(kind) ? (GLuint)names_find(player, kind, call->args[1].u) : 0;
    struct outside_object *object =
        name || kind == OBJECT_TEXTURE ? find_or_add(player, kind, name) : NULL;
    if (!object)
        return;
    snprintf(object->origin.source, sizeof object->origin.source, "%s", call_text(call, 2));
    object->origin.fourcc = (uint32_t)call->args[3].u;
}

const struct outside_origin *external_origin(struct player *player, enum object_kind kind,
                                             GLuint name) {
    const struct outside_object *object = find(player, kind, name);
    return object && *object->origin.source ? &object->origin : NULL;
}

static GLuint backing_of(struct player *player, GLuint texture) {
    const struct outside_object *object = find(player, OBJECT_TEXTURE, texture);
    return object ? object->backing : 0;
}

bool external_find_pixels(struct player *player, GLenum *target, GLuint *texture) {
    GLuint backing = *texture || *target == EXTERNAL ? backing_of(player, *texture) : 0;
    if (backing) {
        *target = GL_TEXTURE_2D;
        *texture = backing;
    }
    return backing;
}

GLuint external_bound(struct player *player, GLuint unit) {
    if (!host_has_external())
        return (GLuint)map_get(&player->context->external_bindings, unit);
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    GLuint texture = (GLuint)gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES);
    gl.ActiveTexture(active);
    return texture;
}

/* Leaves it bound, with an external texture's initial parameters. */
static void create_backing(struct outside_object *object, GLuint texture) {
    object->is_emulated = !host_has_external();
    if (object->is_emulated && texture)
        object->backing = texture;
    else
        gl.GenTextures(1, &object->backing);
    gl.BindTexture(GL_TEXTURE_2D, object->backing);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

/* New contents are sure to show only after the image is given to the texture again. */
static bool join(struct player *player, struct outside_object *object, GLuint texture) {
    const struct host *host = player->host;
    if (!object->image &&
        strstr(eglQueryString(host->display, EGL_EXTENSIONS), "EGL_KHR_gl_texture_2D_image"))
        object->image = ((PFNEGLCREATEIMAGEKHRPROC)host->lookup("eglCreateImageKHR"))(
            host->display, player->context->handle, EGL_GL_TEXTURE_2D_KHR,
            (EGLClientBuffer)(uintptr_t)object->backing,
            (EGLint[]){EGL_IMAGE_PRESERVED_KHR, EGL_TRUE, EGL_NONE});
    if (!object->image)
        return false;
    gl.BindTexture(EXTERNAL, texture);
    ((PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)host->lookup("glEGLImageTargetTexture2DOES"))(
        EXTERNAL, object->image);
    return true;
}

bool external_restore(struct player *player, const struct call *call) {
    const union value *args = call->args;
    const struct pixel_format *row = pixel_format_find((GLenum)args[5].u);
    GLuint texture = (GLuint)names_find(player, OBJECT_TEXTURE, args[1].u);
    int width = (int)args[6].i, height = (int)args[7].i;
    struct outside_object *object = find_or_add(player, OBJECT_TEXTURE, texture);
    struct bindings bindings;
    if (!object || !row || row->block_size || (args[1].u && !texture) || width <= 0 ||
        height <= 0 ||
        call->sizes[11] != (size_t)width * (size_t)height * pixel_size(row->format, row->type))
        return false;
    bindings_enter(&bindings);
    bool fits = width == object->width && height == object->height &&
                row->internal_format == object->format;
    if (!fits && object->image) {
        destroy_image(player, object);
        gl.DeleteTextures(1, &object->backing);
        object->backing = 0;
    }
    if (!object->backing)
        create_backing(object, texture);
    gl.BindTexture(GL_TEXTURE_2D, object->backing);
    if (fits)
        gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, row->format, row->type, args[11].p);
    else
        gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)row->internal_format, width, height, 0, row->format,
                      row->type, args[11].p);
    bool was_restored = !gl_take_error() &&
                        (object->is_emulated || join(player, object, texture)) && !gl_take_error();
    object->width = was_restored ? width : 0;
    object->height = height;
    object->format = row->internal_format;
    bindings_leave(&bindings);
    return was_restored;
}

static void forget_deleted(struct player *player, const struct call *call) {
    enum object_kind kind = call_object_kind(call, 1);
    const GLuint *names = call->args[1].p;
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        struct outside_object *object = names[i] ? find(player, kind, names[i]) : NULL;
        if (!object)
            continue;
        struct map *bindings = &player->context->external_bindings;
        for (GLuint unit = 0;
             object->is_emulated && unit < (GLuint)gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
             unit++) {
            if (map_get(bindings, unit) == names[i])
                map_put(bindings, unit, 0);
        }
        destroy_image(player, object);
        if (!object->is_emulated)
            gl.DeleteTextures(1, &object->backing);
        map_put(&player->context->group->outside, key_of(player, kind, names[i]), 0);
        free(object);
    }
}

static void emulate(struct player *player, struct call *call) {
    struct map *bindings = &player->context->external_bindings;
    GLuint unit =
        player->is_restoring ? RESTORING_UNIT : (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    bool binds = call->info->canonical == CALL_glBindTexture;
    if (binds)
        map_put(bindings, unit, call->args[1].u);
    GLuint texture = (GLuint)map_get(bindings, unit),
           displaced = (GLuint)gl_integer(GL_TEXTURE_BINDING_2D);
    struct outside_object *object = find_or_add(player, OBJECT_TEXTURE, texture);
    if (object && !object->backing)
        create_backing(object, texture);
    if (object && !binds) {
        gl.BindTexture(GL_TEXTURE_2D, object->backing);
        call->args[0].u = GL_TEXTURE_2D;
        call->info->invoke(player->host->lookup(call_table[call->info->canonical].name), call);
    }
    gl.BindTexture(GL_TEXTURE_2D, displaced);
    gl_take_error();
}

bool external_intercept(struct player *player, struct call *call) {
    enum call_id id = call->info->canonical;
    if (id == CALL_glDeleteTextures || id == CALL_glDeleteRenderbuffers ||
        id == CALL_glDeleteBuffers)
        forget_deleted(player, call);
    if (!call_changes(call->info, PIECE_BIT(TEXTURE_BINDING) | PIECE_BIT(PARAMETER)) ||
        call->info->args[0].type != VALUE_ENUM || call->args[0].u != EXTERNAL ||
        host_has_external())
        return false;
    emulate(player, call);
    return true;
}

bool external_is_rewritten(struct player *player, GLuint program,
                           const struct program_resource *uniform) {
    return uniform->type == GL_SAMPLER_2D &&
           names_sampler_was_external(player, program, uniform->name);
}

struct rewritten {
    struct player *player;
    GLuint program;
    struct external_binding *binding;
};

static void copy_parameters(void) {
    GLfloat border[4] = {0};
    for (size_t i = 0; i < EXTERNAL_PARAMETER_COUNT; i++) {
        GLint value = gl_texture_parameter(EXTERNAL, external_parameters[i].pname);
        if (value)
            gl.TexParameteri(GL_TEXTURE_2D, external_parameters[i].pname, value);
    }
    gl.GetTexParameterfv(EXTERNAL, GL_TEXTURE_BORDER_COLOR, border);
    gl.TexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, border);
}

static void bind_backing(const struct program_resource *uniform, void *data) {
    const struct rewritten *rewritten = data;
    struct external_binding *binding = rewritten->binding;
    GLint unit = 0;
    if (binding->count == (int)COUNT_OF(binding->displaced) ||
        !external_is_rewritten(rewritten->player, rewritten->program, uniform))
        return;
    gl.GetUniformiv(rewritten->program, uniform->slot, &unit);
    GLuint backing = backing_of(rewritten->player, external_bound(rewritten->player, (GLuint)unit));
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    binding->displaced[binding->count].unit = (GLuint)unit;
    binding->displaced[binding->count++].texture = (GLuint)gl_integer(GL_TEXTURE_BINDING_2D);
    gl.BindTexture(GL_TEXTURE_2D, backing);
    if (backing && host_has_external())
        copy_parameters();
}

void external_bind(struct player *player, const struct call *draw,
                   struct external_binding *binding) {
    GLuint programs[PROGRAM_MAX_STAGES];
    binding->count = 0;
    if (!player->context->group->outside.count ||
        !(draw->info->flags & (CALL_DRAW | CALL_DISPATCH)))
        return;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (int i = 0, count = programs_running(draw->info->flags & CALL_DISPATCH, programs);
         i < count; i++) {
        if (names_has_rewritten_samplers(player, programs[i]))
            program_visit_uniforms(programs[i], bind_backing,
                                   &(struct rewritten){player, programs[i], binding});
    }
    gl.ActiveTexture(active);
    gl_take_error();
}

void external_unbind(const struct external_binding *binding) {
    if (!binding->count)
        return;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (int i = binding->count; i--;) {
        gl.ActiveTexture(GL_TEXTURE0 + binding->displaced[i].unit);
        gl.BindTexture(GL_TEXTURE_2D, binding->displaced[i].texture);
    }
    gl.ActiveTexture(active);
}
