/* Each thing that is learnt is kept with its call's position, so it holds across seeks. */
#include "replay/player/unsaved.h"
#include "core/base/hash.h"
#include "core/gl/image_reach.h"
#include "core/gl/uses.h"
#include "replay/player/names.h"
#include "replay/player/run/unsaved_calls.h"
#include <stdlib.h>

/* More than any texture has. */
#define MAX_LEVELS 32
#define MAX_LAYERS 16384

struct unsaved {
    uint32_t since;
    uint32_t replaced_at; /* the call that replaced or deleted all of it, or NO_CALL */
    struct byte_run bytes;
    struct map filled; /* by place_key: 1 + the call that gave it contents */
};

static uint64_t key_of(const struct player *player, enum object_kind kind, GLuint name) {
    const uint32_t parts[] = {player->context->group->id, kind, name};
    return hash_bytes(parts, sizeof parts, 0);
}

/* A layer of -1 stands for all of the level. */
static uint64_t place_key(int level, int layer, GLbitfield buffer) {
    return (uint64_t)(uint32_t)layer << 32 | buffer | (uint32_t)level % MAX_LEVELS;
}

static struct unsaved *find(struct player *player, enum object_kind kind, GLuint name) {
    struct unsaved *unsaved =
        name ? map_get_pointer(&player->unsaved, key_of(player, kind, name)) : NULL;
    return unsaved && unsaved->since < player->position && player->position <= unsaved->replaced_at
               ? unsaved
               : NULL;
}

static struct unsaved *find_host(struct player *player, enum object_kind kind, GLuint host_name) {
    return player->unsaved.count && kind
               ? find(player, kind, names_in_capture(player, kind, host_name))
               : NULL;
}

static GLbitfield lacking(const struct player *player, const struct unsaved *unsaved, int level,
                          int layer, GLbitfield buffers) {
    for (GLbitfield left = buffers; left; left &= left - 1) {
        GLbitfield buffer = left & -left;
        if (map_get(&unsaved->filled, place_key(level, layer, buffer)) - 1 < player->position ||
            map_get(&unsaved->filled, place_key(level, -1, buffer)) - 1 < player->position)
            buffers &= ~buffer;
    }
    return buffers;
}

GLbitfield unsaved_in_image(struct player *player, const struct image *image) {
    const struct unsaved *unsaved = find_host(player, object_kind_of(image->target), image->name);
    return unsaved ? lacking(player, unsaved, image->level, image->layer, image_buffer_bits(image))
                   : 0;
}

static void fill(const struct player *player, struct unsaved *unsaved,
                 const struct image_span *span) {
    bool has_all_layers = !span->first_layer && span->last_layer >= MAX_LAYERS;
    if (has_all_layers && !span->first_level && span->last_level >= MAX_LEVELS) {
        unsaved->replaced_at = player->position;
        return;
    }
    for (int level = span->first_level;
         level >= 0 && level <= span->last_level && level < MAX_LEVELS; level++) {
        for (int layer = span->first_layer;
             layer >= 0 && layer <= span->last_layer && layer < (has_all_layers ? 1 : MAX_LAYERS);
             layer++) {
            for (GLbitfield left =
                     lacking(player, unsaved, level, has_all_layers ? -1 : layer, span->buffers);
                 left; left &= left - 1)
                map_put(&unsaved->filled,
                        place_key(level, has_all_layers ? -1 : layer, left & -left),
                        player->position + 1);
        }
    }
}

void unsaved_follow_pseudo_call(struct player *player, const struct call *call) {
    const union value *args = call->args;
    enum object_kind kind = call_object_kind(call, 1);
    uint64_t key = key_of(player, kind, (GLuint)args[1].u);
    struct unsaved *unsaved = find(player, kind, (GLuint)args[1].u);
    if (call->info->id == CALL_jgfxRestoreImage && unsaved) {
        int level = (int)args[2].i, layer = (int)args[3].i;
        fill(player, unsaved,
             &(struct image_span){kind, 0, level, level, layer, layer, IMAGE_ALL_BUFFERS, true});
    } else if (call->info->id == CALL_jgfxUnsaved && !map_get(&player->unsaved, key) &&
               (unsaved = malloc(sizeof *unsaved))) {
        *unsaved = (struct unsaved){player->position, NO_CALL,
                                    .bytes = {args[2].i, (int64_t)(args[2].u + args[3].u)}};
        if (!map_put_pointer(&player->unsaved, key, unsaved))
            free(unsaved);
    }
}

/* Only then can a call read what no call did on the device. */
static bool has_edits(const struct player *player) {
    return player->skipped_calls.count || player->replacements.size || player->overrides.size;
}

static bool span_lacks_any(struct player *player, const struct unsaved *unsaved,
                           const struct image_span *span) {
    struct bindings bindings;
    struct image image;
    bool lacks = false;
    bindings_enter(&bindings);
    const struct texture_target *target =
        span->kind == OBJECT_TEXTURE ? texture_bind(span->name) : NULL;
    for (int level = span->first_level;
         !lacks && level <= span->last_level && level < (target ? MAX_LEVELS : 1); level++) {
        if (!(target ? image_describe_texture(&image, target->target, span->name, level, 0)
                     : image_describe_renderbuffer(&image, span->name)))
            continue;
        for (int layer = span->first_layer;
             !lacks && layer <= span->last_layer && layer < image.layers; layer++)
            lacks =
                lacking(player, unsaved, level, layer, span->buffers & image_buffer_bits(&image));
    }
    bindings_leave(&bindings);
    return lacks;
}

static bool is_wanted(void *player, enum object_kind kind, GLuint name) {
    return find_host(player, kind, name);
}

static void visit(void *data, const struct image_span *span) {
    struct player *player = data;
    struct unsaved *unsaved = find_host(player, span->kind, span->name);
    if (unsaved && span->is_replaced)
        fill(player, unsaved, span);
    else if (unsaved && has_edits(player) && span_lacks_any(player, unsaved, span))
        player_notice(
            player, NOTICE_NOT_SAVED, "what %s %u held earlier, which shows after the edits,",
            object_kind_name(span->kind), names_in_capture(player, span->kind, span->name));
}

static int attached_layer(void *player, GLuint framebuffer, GLenum point) {
    return player_attached_layer(player, framebuffer, point);
}

static void check_shaders(struct player *player, const struct call *call) {
    struct bytes uses = {0};
    uses_collect(call, &uses);
    EACH_OF (const struct use, use, uses) {
        if (!is_wanted(player, use->kind, use->name))
            continue;
        struct image_span span = image_span_of_all(use->kind, use->name);
        if (use->kind == OBJECT_TEXTURE && use->role == USE_SAMPLED)
            span = image_span_sampled(use->name, use->target, use->unit);
        else if (use->kind == OBJECT_TEXTURE && use->role == USE_IMAGE)
            span.first_level = span.last_level =
                gl_indexed_integer(GL_IMAGE_BINDING_LEVEL, use->unit);
        else
            continue;
        span.buffers &= ~(GLbitfield)GL_STENCIL_BUFFER_BIT;
        visit(player, &span);
    }
    bytes_finish(&uses);
}

void unsaved_follow_call(struct player *player, const struct call *call) {
    const uint64_t pieces = PIECE_BIT(IMAGES) | PIECE_BIT(CONTENTS) | PIECE_BIT(MIPMAPS) |
                            PIECE_BIT(STORAGE) | PIECE_BIT(RESOURCES);
    bool runs_shaders = call_changes(call->info, PIECE_BIT(RESOURCES));
    if (!player->unsaved.count || !call_changes(call->info, pieces) ||
        (runs_shaders && !has_edits(player)))
        return;
    const struct player_surface *window = player->read;
    image_reach_call(&(struct image_reach){is_wanted, visit, attached_layer, player,
                                           window ? window->width : 0, window ? window->height : 0,
                                           false},
                     call);
    if (runs_shaders)
        check_shaders(player, call);
}

void unsaved_follow_deletion(struct player *player, const struct call *recorded) {
    struct reference object;
    for (size_t i = 0; player->unsaved.count && call_life_name(recorded, i, &object); i++) {
        struct unsaved *unsaved = find(player, object.kind, (GLuint)object.name);
        if (unsaved)
            unsaved->replaced_at = player->position;
    }
}

void unsaved_forget(struct player *player) {
    for (struct map_entry *entry = NULL; (entry = map_next(&player->unsaved, entry));) {
        struct unsaved *unsaved = (void *)(uintptr_t)entry->value;
        map_finish(&unsaved->filled);
        free(unsaved);
    }
    map_finish(&player->unsaved);
}

static int compare_starts(const void *a, const void *b) {
    int64_t left = ((const struct byte_run *)a)->start, right = ((const struct byte_run *)b)->start;
    return (left > right) - (left < right);
}

static bool is_in_group(const struct player *player, uint32_t context) {
    for (int i = 0; i < player->context_count; i++) {
        if (player->contexts[i].id == context)
            return player->contexts[i].group == player->context->group;
    }
    return false;
}

/* Whatever reaches such bytes, even to write them, comes after a jgfxMappedWrite of them. */
static void list_written(struct player *player, uint32_t since, GLuint name, struct bytes *runs) {
    struct decoded_call decoded = {0};
    const union value *args = decoded.call.args;
    for (uint32_t index = since; index < player->position; index++) {
        if (capture_signature(player->capture, index)->info == &call_table[CALL_jgfxMappedWrite] &&
            capture_decode(player->capture, index, 0, &decoded) && args[0].u == name &&
            is_in_group(player, capture_call(player->capture, index)->context))
            bytes_append(runs, &(struct byte_run){args[1].i, (int64_t)(args[1].u + args[2].u)},
                         sizeof(struct byte_run));
    }
    decoded_call_finish(&decoded);
    if (runs->size)
        qsort(runs->data, ARRAY_COUNT(struct byte_run, *runs), sizeof(struct byte_run),
              compare_starts);
}

void unsaved_in_buffer(struct player *player, GLuint buffer, struct bytes *runs) {
    const struct unsaved *unsaved = find_host(player, OBJECT_BUFFER, buffer);
    struct bytes written = {0};
    runs->size = 0;
    if (!unsaved)
        return;
    int64_t at = unsaved->bytes.start, end = unsaved->bytes.end;
    list_written(player, unsaved->since, names_in_capture(player, OBJECT_BUFFER, buffer), &written);
    bytes_append(&written, &(struct byte_run){end, end}, sizeof(struct byte_run));
    EACH_OF (const struct byte_run, run, written) {
        if (run->start > at && at < end)
            bytes_append(runs, &(struct byte_run){at, run->start < end ? run->start : end},
                         sizeof *run);
        at = run->end > at ? run->end : at;
    }
    bytes_finish(&written);
}
