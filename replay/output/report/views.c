#include "replay/output/report/views.h"
#include "core/base/hash.h"
#include "core/gl/uses.h"
#include "core/protocol/pixels.h"
#include "replay/player/names.h"
#include "replay/query/describe.h"
#include "replay/redraw/footprint.h"
#include <stdlib.h>

#define TEXTURE_SIZE 512
#define IMAGE_PIECES                                                                               \
    (PIECE_BIT(STORAGE) | PIECE_BIT(SIZE) | PIECE_BIT(IMPORT) | PIECE_BIT(VIEW) |                  \
     PIECE_BIT(HIDDEN) | PIECE_BIT(CONTENTS) | PIECE_BIT(MIPMAPS))
/* All windows count as this one object. */
#define WINDOWS 0

struct view {
    struct view *next; /* of the same object */
    json_t *described;
    uint64_t read_at; /* 0 if all of it has changed since */
    int width, height;
    struct footprint changed;
};

/* By the capture's name, and in any share group. */
static uint64_t object_of(enum object_kind kind, uint64_t name) {
    return (uint64_t)kind << 32 | (uint32_t)name;
}

static uint64_t host_object(const struct views *views, enum object_kind kind, GLuint name) {
    return object_of(kind, names_in_capture(views->workspace->player, kind, name));
}

/* In whichever level and layer. NULL stands for all of it. */
static void note_change(struct views *views, uint64_t object, const struct footprint *footprint) {
    if (object != WINDOWS)
        views->aliases_changed = ++views->clock;
    if (map_get(&views->aliased, object))
        views->objects_changed = views->clock;
    for (struct view *view = map_get_pointer(&views->objects, object); view; view = view->next) {
        /* The rows of a 1D array are its layers. */
        if (!footprint || view->height == 1)
            view->read_at = 0;
        for (int i = 0; footprint && i < footprint->count; i++)
            footprint_add(&view->changed, footprint->boxes[i]);
    }
}

static uint64_t referred_object(const struct views *views, struct reference object) {
    return object.is_bound ? host_object(views, object.kind, uses_name(object))
                           : object_of(object.kind, object.name);
}

/* With one more texel for a border. False for a call that does not write a rectangle. */
static bool find_rectangle(const struct call *call, struct footprint *footprint) {
    if (call_arg_index(call->info, "xoffset") < 0 || call_arg_index(call->info, "yoffset") < 0 ||
        call_arg_index(call->info, "width") < 0 || call_arg_index(call->info, "height") < 0)
        return false;
    footprint_add(footprint, (struct box){(GLint)call_named_integer(call, "xoffset", 0),
                                          (GLint)call_named_integer(call, "yoffset", 0),
                                          (call_named_integer(call, "width", 0) & 0xfffff) + 1,
                                          (call_named_integer(call, "height", 0) & 0xfffff) + 1});
    return true;
}

static void follow_effects(struct views *views, const struct call *call) {
    struct footprint rectangle = {0};
    bool has_rectangle = find_rectangle(call, &rectangle);
    EACH_EFFECT (effect, call) {
        enum object_kind kind = effect.owner.kind;
        if (effect.verb == VERB_READS || !(IMAGE_PIECES >> effect.piece & 1) ||
            kind == OBJECT_BUFFER)
            continue;
        if (kind != OBJECT_TEXTURE && kind != OBJECT_RENDERBUFFER) {
            views->all_changed = ++views->clock;
            continue;
        }
        uint64_t object = referred_object(views, effect.owner);
        if (effect.piece == PIECE_VIEW || effect.piece == PIECE_IMPORT)
            map_put(&views->aliased, object, true);
        note_change(views, object, has_rectangle ? &rectangle : NULL);
    }
}

/* For a call that is no draw, and that has yet to run. */
static void follow_other(struct views *views, uint32_t index) {
    struct player *player = views->workspace->player;
    const struct call_info *info = capture_signature(views->workspace->capture, index)->info;
    if (!info)
        return;
    if (info->id == CALL_jgfxPresent || info->id == CALL_jgfxSurface) {
        note_change(views, WINDOWS, NULL);
    } else if (info->flags & CALL_ACTION || info->id == CALL_jgfxRange ||
               (!(info->flags & CALL_NOT_REPLAYED) && call_changes(info, PIECE_BIT(IMAGES)))) {
        views->all_changed = ++views->clock;
    } else if (call_changes(info, IMAGE_PIECES) &&
               call_effects[info->id].changed_kinds != KIND_BIT(BUFFER)) {
        player_walk(player, index);
        if (player_has_context(player) &&
            capture_decode(views->workspace->capture, index, 0, &views->decoded)) {
            follow_effects(views, &views->decoded.call);
            gl_take_error();
        } else {
            views->all_changed = ++views->clock;
        }
    }
}

struct drawing {
    struct views *views;
    struct footprint footprint;
    bool has_run, stores;
};

static void find_footprint(void *data, uint32_t index, struct call *call,
                           void (*run)(struct call *call)) {
    struct drawing *drawing = data;
    struct action action;
    (void)index;
    action_init(&action, drawing->views->workspace->player, &drawing->views->notes, call, run);
    if (!(call->info->flags & CALL_DISPATCH))
        footprint_add_action(&drawing->footprint, &action, FOOTPRINT_LIMIT, FOOTPRINT_FEW_PIXELS);
    drawing->has_run = true;
    drawing->stores = action.traits.stores;
    run(call);
}

/* Once it has run, when no substitute of the player's is bound. */
static void note_drawn(struct views *views, const struct drawing *drawing, uint32_t index) {
    if (!player_has_context(views->workspace->player) ||
        !capture_decode(views->workspace->capture, index, 0, &views->decoded)) {
        views->all_changed = ++views->clock;
        return;
    }
    if (!gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        note_change(views, WINDOWS, &drawing->footprint);
    uses_collect(&views->decoded.call, &views->uses);
    EACH_OF (const struct use, use, views->uses) {
        if (use->role == USE_DRAWN || (use->role == USE_IMAGE && drawing->stores))
            note_change(views, host_object(views, use->kind, use->name),
                        use->role == USE_DRAWN ? &drawing->footprint : NULL);
    }
    if (views->uses.failed)
        views->all_changed = ++views->clock;
}

void views_follow(struct views *views, uint32_t call) {
    struct player *player = views->workspace->player;
    struct drawing drawing = {.views = views};
    uint64_t resets = player_counts(player).resets;
    uint32_t range_start = capture_frame_of(views->workspace->capture, call)->range_start;
    for (uint32_t index = views->next_call > range_start ? views->next_call : range_start;
         index < call; index++)
        follow_other(views, index);
    views->next_call = call + 1;
    player_wrap_call(player, call, find_footprint, &drawing);
    if (drawing.has_run)
        note_drawn(views, &drawing, call);
    /* A list that is mended draws its earlier blocks again. */
    bool was_split = player_has_split_list(player);
    player_seek(player, call + 1);
    if (player_counts(player).resets != resets || (was_split && !player_has_split_list(player))) {
        views->all_changed = ++views->clock;
        shader_notes_finish(&views->notes);
    }
}

static json_t *ask_image(struct views *views, json_t *request) {
    json_t *own = views->workspace->request,
           *answer = query_run(views->workspace, "image", request);
    views->workspace->request = own;
    return answer;
}

/* False if it has to be read whole. */
static bool read_changes(struct views *views, struct view *view, json_t *request,
                         struct picture_source source) {
    int grid = pictures_grid(view->width, view->height, source.longest_side);
    struct footprint parts = {0};
    for (int i = 0; i < view->changed.count; i++) {
        struct box box =
            box_intersect(view->changed.boxes[i], (struct box){0, 0, view->width, view->height});
        int left = box.x / grid * grid, top = (view->height - box.y - box.height) / grid * grid;
        if (box_area(box))
            footprint_add(&parts,
                          (struct box){left, top,
                                       pixels_reduced(box.x + box.width, grid) * grid - left,
                                       pixels_reduced(view->height - box.y, grid) * grid - top});
    }
    for (int i = 0; i < parts.count; i++) {
        struct box box =
            box_intersect(parts.boxes[i], (struct box){0, 0, view->width, view->height});
        if (box_area(box) == (int64_t)view->width * view->height ||
            !pictures_has(views->pictures, source.key))
            return false;
        json_object_set_new(request, "part",
                            json_pack("[i,i,i,i]", box.x, box.y, box.width, box.height));
        json_t *answer = ask_image(views, request);
        json_object_del(request, "part");
        source.answer = answer;
        json_t *described = answer ? pictures_patch(views->pictures, source, box.x, box.y) : NULL;
        json_decref(answer);
        if (!described)
            return false;
        json_decref(view->described);
        view->described = described;
    }
    return true;
}

static void read_whole(struct views *views, struct view *view, json_t *request,
                       struct picture_source source) {
    json_t *answer = ask_image(views, request);
    source.answer = answer;
    json_decref(view->described);
    view->described =
        answer ? pictures_add(views->pictures, source)
               : json_pack("{s:o}", "problem", describe_text(views->workspace->error.text));
    view->width = (int)field_integer(answer, "width");
    view->height = (int)field_integer(answer, "height");
    json_decref(answer);
}

static struct view *find_view(struct views *views, uint64_t key, uint64_t object) {
    struct view *view = map_get_pointer(&views->known, key);
    if (view || !(view = calloc(1, sizeof *view)))
        return view;
    view->next = map_get_pointer(&views->objects, object);
    if (!map_put_pointer(&views->known, key, view)) {
        free(view);
        return NULL;
    }
    return map_put_pointer(&views->objects, object, view) ? view : NULL;
}

json_t *views_describe(struct views *views, json_t *request, const json_t *image, bool is_small) {
    struct player *player = views->workspace->player;
    const struct player_surface *window = player_draw_surface(player);
    const char *attachment = field_or_empty(request, "attachment");
    uint64_t name = (uint64_t)field_integer(image, "name"),
             object = field_is(image, "object", "window") ? WINDOWS
                      : field_is(image, "object", "renderbuffer")
                          ? object_of(OBJECT_RENDERBUFFER, name)
                          : object_of(OBJECT_TEXTURE, name);
    const uint64_t identity[] = {
        object,
        object == WINDOWS && window ? window->id
        : name                      ? player_group_id(player)
                                    : player_context_id(player),
        (uint64_t)field_integer(json_object_get(request, "level") ? request : image, "level"),
        (uint64_t)field_integer(image, "layer"),
        (uint64_t)*attachment,
        is_small};
    struct picture_source source = {.payload = &views->workspace->payload,
                                    .key = hash_bytes(identity, sizeof identity, 0),
                                    .longest_side = is_small && views->picture_size > TEXTURE_SIZE
                                                        ? TEXTURE_SIZE
                                                        : views->picture_size,
                                    .wants_alpha = is_small};
    struct view *view = find_view(views, source.key, object);
    if (view) {
        bool is_known =
            view->read_at > views->all_changed && view->width &&
            (object == WINDOWS || view->read_at > views->objects_changed) &&
            (!map_get(&views->aliased, object) || view->read_at > views->aliases_changed);
        if (!is_known || !read_changes(views, view, request, source))
            read_whole(views, view, request, source);
        view->read_at = ++views->clock;
        view->changed.count = 0;
    }
    json_decref(request);
    return view ? json_incref(view->described) : json_pack("{s:s}", "problem", "out of memory.");
}

void views_finish(struct views *views) {
    for (struct map_entry *entry = NULL; (entry = map_next(&views->known, entry));) {
        struct view *view = (void *)(uintptr_t)entry->value;
        json_decref(view->described);
        free(view);
    }
    map_finish(&views->known);
    map_finish(&views->objects);
    map_finish(&views->aliased);
    shader_notes_finish(&views->notes);
    decoded_call_finish(&views->decoded);
    bytes_finish(&views->uses);
}
