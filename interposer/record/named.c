#include "interposer/record/named.h"
#include "core/api/call_size.h"
#include "core/api/effects.h"
#include "core/api/texture_target.h"
#include "core/gl/quirks.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/record/invoke.h"
#include "interposer/record/multi_bind.h"
#include "interposer/record/recorder.h"
#include "interposer/record/selection.h"
#include "interposer/save/maps.h"
#include "interposer/save/objects.h"
#include "interposer/save/save.h"
#include <string.h>

#define CUBE_FACES 6

/* Returns how many arguments it has bound, or -1. */
static int select_arguments(struct selection *selection, const struct call *call) {
    const uint8_t *selectors = named_calls[call->info->id].selectors;
    int count = 0;
    /* glEnableClientStateiEXT takes the array, and then the number of its unit. */
    if (selectors[0] == SELECT_CLIENT_ARRAY)
        return selection_add(selection, SELECT_CLIENT_ARRAY,
                             &(union value){GL_TEXTURE0 + call->args[1].u})
                   ? 2
                   : -1;
    for (; count < MAX_SELECTORS && selectors[count] && selectors[count] != SELECT_EACH; count++) {
        if (!selection_add(selection, selectors[count], &call->args[count]))
            return -1;
    }
    return count;
}

/* Returns how many arguments the two share. */
static int make_twin(const struct call *call, const struct selection *selection, int selected,
                     struct call *twin) {
    twin->info = &call_table[call_name_in(this_thread.context->kind.profile,
                                          named_calls[call->info->id].twin)];
    twin->result.u = 0;
    int count = twin->info->arg_count, rest = call->info->arg_count - selected;
    int shared = rest < count ? rest : count;
    for (int i = 0; i < count - shared; i++)
        twin->args[i].u = selection->targets[selection->target_count - (count - shared) + i];
    memcpy(twin->args + count - shared, call->args + call->info->arg_count - shared,
           (size_t)shared * sizeof *call->args);
    return shared;
}

/* A named call takes a cube map's faces for layers. False if it is no such call, or has no such
 * face. */
static bool face_of(const struct call *twin, int64_t which, struct call *face) {
    const union value *a = twin->args;
    enum call_id id = twin->info->id;
    if (id == CALL_glFramebufferTextureLayer) {
        *face = STEP(glFramebufferTexture2D, a[0], a[1],
                     {texture_face_target(GL_TEXTURE_CUBE_MAP, (int)a[4].i)}, a[2], a[3]);
        return !which && selection_texture_target((GLuint)a[2].u) == GL_TEXTURE_CUBE_MAP;
    }
    bool is_copy = id == CALL_glCopyTexSubImage3D;
    if ((!is_copy && id != CALL_glTexSubImage3D && id != CALL_glCompressedTexSubImage3D) ||
        a[0].u != GL_TEXTURE_CUBE_MAP || which >= (is_copy ? 1 : a[7].i) || a[4].i < 0 ||
        a[4].i + which >= CUBE_FACES)
        return false;
    union value target = {texture_face_target(GL_TEXTURE_CUBE_MAP, (int)(a[4].i + which))};
    if (is_copy) {
        *face = STEP(glCopyTexSubImage2D, target, a[1], a[2], a[3], a[5], a[6], a[7], a[8]);
    } else if (id == CALL_glTexSubImage3D) {
        uint64_t before = (uint64_t)(which + gl_integer(GL_UNPACK_SKIP_IMAGES));
        *face = STEP(glTexSubImage2D, target, a[1], a[2], a[3], a[5], a[6], a[8], a[9],
                     {a[10].u + before * call_pixel_layout(twin, false).image_stride});
    } else {
        int64_t size = a[9].i / a[7].i;
        *face = STEP(glCompressedTexSubImage2D, target, a[1], a[2], a[3], a[5], a[6], a[8],
                     {.i = size}, {.i = a[10].i + which * size});
    }
    return true;
}

static bool find_face(const struct call *twin, int64_t which, struct call *face) {
    if (!call_changes(twin->info, PIECE_BIT(CONTENTS) | PIECE_BIT(ATTACHMENT)))
        return false;
    quiet_begin();
    bool is_found = face_of(twin, which, face);
    quiet_end();
    return is_found;
}

static void write_made(struct call *call) {
    stream_put_result(call, stream_put_call(call), GL_NO_ERROR);
}

/* glGen* gives only names, and binding them makes the objects. */
static void write_creation(const struct call *twin) {
    static const uint8_t selectors[OBJECT_KIND_COUNT] = {
        [OBJECT_BUFFER] = SELECT_BUFFER,
        [OBJECT_TEXTURE] = SELECT_TEXTURE,
        [OBJECT_RENDERBUFFER] = SELECT_RENDERBUFFER,
        [OBJECT_FRAMEBUFFER] = SELECT_READ_FRAMEBUFFER,
        [OBJECT_VERTEX_ARRAY] = SELECT_VERTEX_ARRAY,
        [OBJECT_FEEDBACK] = SELECT_FEEDBACK,
        [OBJECT_PIPELINE] = SELECT_PIPELINE};
    const GLuint *names = twin->args[1].p;
    for (int64_t i = 0; names && i < twin->args[0].i; i++) {
        struct selection selection;
        selection_init(&selection, true, false);
        selection_add(&selection, selectors[call_object_kind(twin, 1)], &(union value){names[i]});
        selection_finish(&selection);
    }
}

/* The faces were written as the specification says, and this adds what the driver made of them. */
static void save_faces_again(const struct call *twin) {
    struct bindings bindings;
    struct image image;
    if (twin->info->id != CALL_glTexSubImage3D || !gl_integer(GL_UNPACK_SKIP_IMAGES) ||
        !quirk_is_present(QUIRK_CUBE_SKIPS_NO_IMAGES))
        return;
    GLuint name = (GLuint)gl_integer(GL_TEXTURE_BINDING_CUBE_MAP);
    quiet_begin();
    save_begin(&bindings, OBJECT_NONE, 0);
    for (int face = 0; face < CUBE_FACES; face++) {
        if (image_describe_texture(&image, GL_TEXTURE_CUBE_MAP, name, (int)twin->args[1].i, face) &&
            image.row)
            save_level_again(&image);
    }
    save_end(&bindings);
    quiet_end();
}

static void run_twin(struct call *call, const struct selection *selection, int selected,
                     void (*run)(struct call *call)) {
    struct call twin, face;
    int shared = make_twin(call, selection, selected, &twin);
    bool has_faces = find_face(&twin, 0, &face);
    struct stand_in stand_in = {has_faces ? &face : &twin, call,
                                .shared_args = has_faces ? 0 : shared};
    invoke_stand_in = &stand_in;
    run(stand_in.twin);
    invoke_stand_in = NULL;
    if (!selection->is_written || !session.is_recording || session.epoch != selection->epoch ||
        stand_in.error)
        return;
    for (int64_t which = 1; has_faces && find_face(&twin, which, &face); which++) {
        maps_before_call(&face);
        write_made(&face);
        save_decoded_upload(&face);
    }
    if (has_faces)
        save_faces_again(&twin);
    if (twin.info->flags & CALL_CREATES)
        write_creation(&twin);
}

/* It is about to fail. If it does not, replay lacks it. */
static void run_alone(struct call *call, void (*run)(struct call *call)) {
    struct stand_in stand_in = {.twin = call};
    invoke_stand_in = &stand_in;
    run(call);
    invoke_stand_in = NULL;
    if (session.is_recording && !stand_in.error)
        stream_notice(NOTICE_UNSUPPORTED_CALL, call->info->name);
}

void named_run(struct call *call, void (*run)(struct call *call)) {
    const struct named_call *row = &named_calls[call->info->id];
    struct selection selection;
    if (row->binds_each && !session.is_recording) {
        run(call);
        return;
    }
    bool is_query = strncmp(call->info->name, "glGetNamedBuffer", 16) == 0;
    selection_init(&selection, session.is_recording && !is_query, row->makes_objects);
    if (selection.is_written)
        recorder_save_context();
    int selected = select_arguments(&selection, call);
    if (selected < 0)
        run_alone(call, run);
    else if (row->binds_each)
        multi_bind_record(call, selected);
    else
        run_twin(call, &selection, selected, run);
    selection_finish(&selection);
}
