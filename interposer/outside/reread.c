/* Reads marked objects before a call uses them, and stores whatever replay would not have.
 *
 * Each image, and each stretch of a buffer, has the hash of what replay holds. What GL itself
 * writes is hashed and not stored, so that replay still computes it. */
#include "core/gl/buffer.h"
#include "core/base/hash.h"
#include "interposer/outside/outside.h"
#include "interposer/save/objects.h"
#include <string.h>

#define BUFFER_STEP (1 << 20)

static uint32_t flushes; /* and waits, in the ranges so far */

struct reading {
    const struct use *use;
    const struct outside_object *object;
    bool stores; /* else it only learns the hashes */
    struct image_reader reader;
    struct bytes data;
};

static bool has_changed(const struct reading *reading, uint64_t place, uint64_t shape) {
    struct map *hashes = &this_thread.context->group->outside_hashes;
    uint64_t key = hash_bytes(&place, sizeof place, (uintptr_t)reading->object);
    uint64_t hash =
        hash_bytes(reading->data.data, reading->data.size, shape << 32 ^ reading->object->version) |
        1;
    bool is_new = map_get(hashes, key) != hash;
    tracker_put(hashes, key, hash);
    return is_new && reading->stores;
}

static void note_unreadable(const struct reading *reading) {
    if (reading->stores)
        stream_object_notice(NOTICE_CONTENTS_LOST, reading->use->kind, reading->use->name);
}

static void read_buffer(struct reading *reading) {
    gl.BindBuffer(GL_COPY_READ_BUFFER, reading->use->name);
    GLint64 size = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    /* No call can use a buffer that has an ordinary map open. */
    if (gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_MAPPED) &&
        !(gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_ACCESS_FLAGS) &
          GL_MAP_PERSISTENT_BIT_EXT))
        return;
    for (GLint64 at = 0; at < size && session.is_recording; at += BUFFER_STEP) {
        if (!buffer_read(GL_COPY_READ_BUFFER, at,
                         (size_t)(size - at < BUFFER_STEP ? size - at : BUFFER_STEP),
                         &reading->data))
            note_unreadable(reading);
        else if (has_changed(reading, (uint64_t)at, 0))
            emit_jgfxRestoreBuffer(reading->use->name, at, (GLsizeiptr)reading->data.size,
                                   reading->data.data);
    }
}

static void store_if_changed(struct reading *reading, const struct image *image) {
    uint64_t place =
        (uint64_t)image->level << 56 | (uint64_t)image->sample << 32 | (uint32_t)image->layer;
    if (has_changed(reading, place, (uint64_t)image->width << 16 ^ image->internal_format))
        save_image_pixels(image, image, &reading->data);
}

static void read_image(const struct image *image, void *data) {
    struct reading *reading = data;
    /* ETC1 can be read only decoded, which replay could not write back into it. */
    if (image->row && image->row->flags & FORMAT_DECODE)
        return;
    if (image->row && save_read_image(&reading->reader, image, &reading->data))
        store_if_changed(reading, image);
    else
        note_unreadable(reading);
}

static void read_external(struct reading *reading) {
    struct image image;
    if (outside_read_external(reading->use, &reading->object->source, &image, &reading->data))
        store_if_changed(reading, &image);
    else
        note_unreadable(reading);
}

static void read_object(const struct use *use, struct outside_object *object, bool stores) {
    struct reading reading = {use, object, .stores = stores};
    struct bindings bindings;
    object->is_drawn_to = false;
    if (use->target == GL_TEXTURE_EXTERNAL_OES) {
        read_external(&reading);
    } else {
        bindings_enter(&bindings);
        if (use->kind != OBJECT_BUFFER)
            save_visit_images(use->kind, use->name, use->target, read_image, &reading);
        else if (gl.IsBuffer(use->name))
            read_buffer(&reading);
        bindings_leave(&bindings);
    }
    image_reader_finish(&reading.reader);
    bytes_finish(&reading.data);
}

/* CUDA should write only while it has a resource mapped, but programs keep the pointer. To order
 * such a write between two uses, they must wait for CUDA or flush GL. So an object that CUDA alone
 * writes is read once after each of those, and once a frame in case jgfx saw neither. */
static bool may_have_changed(struct outside_object *object) {
    uint32_t ended_work = cuda_ended_work_count(), moment = ended_work + flushes + session.frame;
    bool is_settled = object->source.kind && strcmp(object->source.kind, "cuda") == 0 &&
                      !session.settings.reread && ended_work && object->read_moment == moment &&
                      object->read_epoch == session.epoch;
    if (object->read_epoch != session.epoch)
        object->is_drawn_to = false;
    object->read_moment = moment;
    object->read_epoch = session.epoch;
    return !is_settled;
}

static void forget_contents(struct outside_object *object) {
    object->version = tracker_new_id();
    object->read_epoch = 0;
}

/* After a map on a thread that could not read what GL had drawn, there is no telling GL's work from
 * CUDA's, so the next use stores the whole. */
static void follow_cuda_maps(struct outside_object *object) {
    uint32_t maps = cuda_map_count();
    if (object->is_registered && object->is_drawn_to && object->cuda_maps != maps) {
        forget_contents(object);
        object->is_drawn_to = false;
    }
    object->cuda_maps = maps;
}

static struct outside_object *watched(const struct use *use) {
    /* A framebuffer or a vertex array can hold a deleted object, which replay knows by another
     * name. */
    if (use->name && !map_get(&this_thread.context->group->saved, object_key(use->kind, use->name)))
        return NULL;
    return session.settings.reread || use->target == GL_TEXTURE_EXTERNAL_OES
               ? outside_watch(use->kind, use->name)
               : outside_find(use->kind, use->name);
}

static void before_use(const struct use *use) {
    struct outside_object *object = watched(use);
    if (!object)
        return;
    if (object->announced_epoch != session.epoch && object->source.kind)
        emit_jgfxOutside(object_identifier(use->kind), use->name, object->source.kind,
                         object->source.fourcc);
    object->announced_epoch = session.epoch;
    /* Replay has this data anyway, so the next use may as well store the whole. */
    if (use->role == USE_UPLOADED) {
        forget_contents(object);
        return;
    }
    follow_cuda_maps(object);
    /* Nothing else may write to a render target between two draws with no flush between. */
    if (may_have_changed(object) && !(object->is_drawn_to && use->role == USE_DRAWN))
        read_object(use, object, !object->is_drawn_to);
    if (use->role == USE_DRAWN && !object->is_drawn_to) {
        object->is_drawn_to = true;
        bytes_append(&this_thread.context->drawn_outside, use, sizeof *use);
    }
}

static void after_use(const struct use *use) {
    bool is_computed = use->role == USE_IMAGE || use->role == USE_STORAGE ||
                       use->role == USE_COUNTERS || use->role == USE_FEEDBACK ||
                       use->role == USE_COPY_TARGET;
    struct outside_object *object = is_computed ? watched(use) : NULL;
    if (!object)
        return;
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    read_object(use, object, false);
}

static void visit_uses(const struct call *call, void (*visit)(const struct use *use)) {
    static struct bytes uses;
    if (!session.settings.reread && !this_thread.context->group->outside.count)
        return;
    if (!(call->info->flags & (CALL_ACTION | CALL_MULTI_DRAW | CALL_TRANSFERS)))
        return;
    quiet_begin();
    uses_collect(call, &uses);
    for (size_t i = 0; i < uses.size / sizeof(struct use); i++)
        visit((const struct use *)uses.data + i);
    quiet_end();
}

void outside_before_call(const struct call *call) {
    struct map *new_storage = &this_thread.context->group->new_storage;
    for (struct map_entry *entry = NULL; (entry = map_next(new_storage, entry));)
        save_new_storage((enum object_kind)(entry->key >> 56), (GLuint)entry->key);
    map_finish(new_storage);
    if (call->info->canonical == CALL_glBindTexture && call->args[0].u == GL_TEXTURE_EXTERNAL_OES)
        outside_watch(OBJECT_TEXTURE, (GLuint)call->args[1].u);
    visit_uses(call, before_use);
}

void outside_before_sampling(GLenum target, GLuint texture) {
    const struct use use = {OBJECT_TEXTURE, texture, USE_SAMPLED, target, 0};
    if (!texture || target == GL_TEXTURE_EXTERNAL_OES || !watched(&use))
        return;
    quiet_begin();
    before_use(&use);
    quiet_end();
}

void outside_before_bound_textures(void) {
    if (!session.settings.reread && !this_thread.context->group->outside.count)
        return;
    quiet_begin();
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (GLint unit = 0; unit < gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS); unit++) {
        gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        for (size_t i = 0; i < TEXTURE_TARGET_COUNT; i++)
            outside_before_sampling(texture_targets[i].target,
                                    (GLuint)gl_integer(texture_targets[i].binding));
    }
    gl.ActiveTexture(active);
    quiet_end();
}

void outside_after_call(const struct call *call) {
    visit_uses(call, after_use);
}

void outside_learn_drawn(void) {
    struct bytes *drawn = this_thread.context ? &this_thread.context->drawn_outside : NULL;
    if (!drawn || !drawn->size)
        return;
    quiet_begin();
    for (size_t i = 0; i < drawn->size / sizeof(struct use); i++) {
        const struct use *use = (const struct use *)drawn->data + i;
        struct outside_object *object = outside_find(use->kind, use->name);
        if (object)
            follow_cuda_maps(object);
        if (object && object->is_drawn_to)
            read_object(use, object, false);
    }
    quiet_end();
    drawn->size = 0;
}

void outside_before_publishing(const struct call *call) {
    flushes += call->info->flags & (CALL_PUBLISHES | CALL_WAITS) ||
               call->info->canonical == CALL_glWaitSemaphoreEXT;
    if (call->info->flags & CALL_PUBLISHES)
        outside_learn_drawn();
}
