#include "interposer/save/unsaved_list.h"
#include "core/api/effects.h"
#include "interposer/save/objects.h"
#include "interposer/track/attachments.h"
#include "interposer/track/objects.h"
#include "interposer/track/outside_sources.h"

#define MIN_PIXELS (128 * 128)
/* Looking at what a draw samples takes about as long as saving this many pixels. Once the looking
 * has cost as much as the saving would, the texture is saved. */
#define PIXELS_PER_DRAW 256
#define DRAWS_PER_ROUND 256
/* The GL_*_BUFFER_BIT fit a byte when shifted by this. */
#define BUFFER_SHIFT 8

struct unsaved {
    enum object_kind kind;
    GLuint name;
    GLenum target;
    uint8_t sampled;                     /* the buffers that a sampler reads */
    int64_t patience;                    /* in draws */
    size_t missing_count, sampled_count; /* of the images that lack any buffer, and any of those */
    int level_starts[MAX_LEVELS + 1];
    uint8_t missing[]; /* the buffers of each layer of each level */
};

static const struct call *cause;

static struct map *all_unsaved(void) {
    return &this_thread.context->group->unsaved;
}

bool unsaved_is_attached(enum object_kind kind, GLuint name) {
    for (const struct context *context = tracked_contexts; context; context = context->next) {
        for (struct map_entry *entry = NULL; context->group == this_thread.context->group &&
                                             (entry = map_next(&context->attachments, entry));) {
            const struct attachment *held = (const void *)(uintptr_t)entry->value;
            if (held->kind == kind && held->name == name && !held->orphan_id)
                return true;
        }
    }
    return false;
}

static bool shares_storage(GLuint texture) {
    const struct map *views = &this_thread.context->group->views;
    for (struct map_entry *entry = NULL; (entry = map_next(views, entry));) {
        if (entry->key == texture ||
            ((const struct texture_view *)(uintptr_t)entry->value)->origin == texture)
            return true;
    }
    return false;
}

static bool describe(struct image *image, GLenum target, GLuint name, int level, int layer) {
    return (target == GL_RENDERBUFFER ? !level && image_describe_renderbuffer(image, name)
                                      : save_describe_level(image, target, name, level, layer));
}

/* Appends a byte for each layer. False if the level has to be saved as it is. */
static bool list_level(struct bytes *missing, GLenum target, GLuint name, int level,
                       int64_t *pixels) {
    for (int face = 0; face < (target == GL_TEXTURE_CUBE_MAP ? 6 : 1); face++) {
        struct image image;
        bool exists = describe(&image, target, name, level, face);
        if (exists && (!image.row || image.row->block_size || image.row->flags & FORMAT_DECODE ||
                       image.border))
            return false;
        size_t layers = target == GL_TEXTURE_CUBE_MAP ? 1 : exists ? (size_t)image.layers : 0;
        uint8_t *room = layers ? bytes_extend(missing, layers) : NULL;
        if (room)
            memset(room, exists ? (int)(image_buffer_bits(&image) >> BUFFER_SHIFT) : 0, layers);
        if (exists)
            *pixels += (int64_t)image.width * image.height * (int64_t)layers *
                       (image.samples ? image.samples : 1);
    }
    return !missing->failed;
}

/* A texture with mipmaps that is only bound is most likely there to be sampled. Replay seeks faster
 * if its contents come with its storage. */
static bool may_be_overwritten(enum object_kind kind, GLuint name, GLenum target) {
    struct image image;
    return !describe(&image, target, name, 1, 0) ||
           (cause && call_changes(cause->info, PIECE_BIT(CONTENTS) | PIECE_BIT(ATTACHMENT) |
                                                   PIECE_BIT(MIPMAPS))) ||
           unsaved_is_attached(kind, name);
}

static bool may_leave(enum object_kind kind, GLuint name, GLenum target) {
    const struct capture_settings *settings = &session.settings;
    return name && !settings->all_resources && !settings->reread && !settings->reference_draws &&
           !this_thread.context->is_old && target != GL_TEXTURE_1D &&
           target != GL_TEXTURE_1D_ARRAY && !outside_find(kind, name) &&
           may_be_overwritten(kind, name, target) &&
           (kind != OBJECT_TEXTURE ||
            (!shares_storage(name) && !gl_texture_parameter(target, GL_GENERATE_MIPMAP)));
}

bool unsaved_leave(enum object_kind kind, GLuint name, GLenum target) {
    struct unsaved like = {kind, name, .target = target};
    struct bytes missing = {0};
    int64_t pixels = 0;
    bool is_left = may_leave(kind, name, target);
    for (int level = 0; is_left && level < MAX_LEVELS; level++) {
        is_left = list_level(&missing, target, name, level, &pixels);
        like.level_starts[level + 1] = (int)missing.size;
    }
    struct unsaved *unsaved =
        is_left && pixels >= MIN_PIXELS &&
                budget_has_room(BUDGET_OBJECTS, missing.size + ((size_t)1 << 20))
            ? tracker_allocate(sizeof like + missing.size)
            : NULL;
    if (unsaved) {
        bool reads_stencil =
            kind == OBJECT_TEXTURE &&
            gl_texture_parameter(target, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX;
        *unsaved = like;
        unsaved->patience = pixels / PIXELS_PER_DRAW;
        if (kind == OBJECT_TEXTURE)
            unsaved->sampled = (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT |
                                (reads_stencil ? GL_STENCIL_BUFFER_BIT : 0)) >>
                               BUFFER_SHIFT;
        for (size_t i = 0; i < missing.size; i++) {
            if (kind == OBJECT_TEXTURE && missing.data[i] == GL_STENCIL_BUFFER_BIT >> BUFFER_SHIFT)
                unsaved->sampled |= missing.data[i];
        }
        for (size_t i = 0; i < missing.size; i++) {
            unsaved->missing_count += (unsaved->missing[i] = missing.data[i]) != 0;
            unsaved->sampled_count += (missing.data[i] & unsaved->sampled) != 0;
        }
        tracker_put_owned(all_unsaved(), object_key(kind, name), unsaved);
    }
    bytes_finish(&missing);
    if (!unsaved || !map_get(all_unsaved(), object_key(kind, name)))
        return false;
    emit_jgfxUnsaved(object_identifier(kind), name, 0, 0);
    return true;
}

void unsaved_note_cause(const struct call *call) {
    cause = call;
}

static void take_off(struct unsaved *unsaved, uint8_t *missing, uint8_t buffers) {
    uint8_t rest = *missing & ~buffers;
    unsaved->missing_count -= *missing && !rest;
    unsaved->sampled_count -= *missing & unsaved->sampled && !(rest & unsaved->sampled);
    *missing = rest;
}

void unsaved_settle(const struct image_span *span) {
    struct unsaved *unsaved = map_get_pointer(all_unsaved(), object_key(span->kind, span->name));
    struct image_reader reader = {0};
    struct bindings bindings;
    bool has_begun = false;
    uint8_t buffers = (uint8_t)(span->buffers >> BUFFER_SHIFT);
    if (!unsaved || span->first_level < 0 || span->first_layer < 0)
        return;
    for (int level = span->first_level; level <= span->last_level && level < MAX_LEVELS; level++) {
        int start = unsaved->level_starts[level], layers = unsaved->level_starts[level + 1] - start;
        for (int layer = span->first_layer;
             layer <= span->last_layer && layer < layers && session.is_recording; layer++) {
            struct image image;
            if (!(unsaved->missing[start + layer] & buffers))
                continue;
            take_off(unsaved, &unsaved->missing[start + layer],
                     span->is_replaced ? buffers : UINT8_MAX);
            if (span->is_replaced)
                continue;
            if (!has_begun)
                save_begin(&bindings, span->kind, 0);
            has_begun = true;
            if (describe(&image, unsaved->target, span->name, level, layer) && image.row)
                save_layer(&reader, image, span->name);
        }
    }
    image_reader_finish(&reader);
    if (has_begun)
        save_end(&bindings);
    if (session.is_recording && !unsaved->missing_count)
        tracker_put_owned(all_unsaved(), object_key(span->kind, span->name), NULL);
}

void unsaved_settle_whole(enum object_kind kind, GLuint name, GLbitfield buffers,
                          bool is_replaced) {
    struct image_span span = image_span_of_all(kind, name);
    span.buffers = buffers;
    span.is_replaced = is_replaced;
    unsaved_settle(&span);
}

void unsaved_save_all(void) {
    if (!all_unsaved()->count)
        return;
    quiet_begin();
    for (const struct map_entry *entry;
         session.is_recording && (entry = map_next(all_unsaved(), NULL));) {
        const struct unsaved *unsaved = (const void *)(uintptr_t)entry->value;
        unsaved_settle_whole(unsaved->kind, unsaved->name, IMAGE_ALL_BUFFERS, false);
    }
    quiet_end();
}

static struct unsaved *find_sampled(int64_t most_patience) {
    for (struct map_entry *entry = NULL;
         all_unsaved()->count && (entry = map_next(all_unsaved(), entry));) {
        struct unsaved *unsaved = (void *)(uintptr_t)entry->value;
        if (unsaved->sampled_count && unsaved->patience <= most_patience)
            return unsaved;
    }
    return NULL;
}

bool unsaved_may_be_sampled(void) {
    return find_sampled(INT64_MAX);
}

void unsaved_count_draw(void) {
    static uint32_t epoch, draws;
    draws = epoch == session.epoch ? draws + 1 : 1;
    epoch = session.epoch;
    if (draws % DRAWS_PER_ROUND)
        return;
    for (const struct unsaved *due; session.is_recording && (due = find_sampled(0));)
        unsaved_settle_whole(due->kind, due->name, (GLbitfield)due->sampled << BUFFER_SHIFT, false);
    for (struct map_entry *entry = NULL; (entry = map_next(all_unsaved(), entry));)
        ((struct unsaved *)(uintptr_t)entry->value)->patience -= DRAWS_PER_ROUND;
}

GLbitfield unsaved_sampled_buffers(GLuint texture) {
    const struct unsaved *unsaved =
        map_get_pointer(all_unsaved(), object_key(OBJECT_TEXTURE, texture));
    return unsaved && unsaved->sampled_count ? (GLbitfield)unsaved->sampled << BUFFER_SHIFT : 0;
}
