#include "replay/output/report/views.h"
#include "core/base/hash.h"
#include "replay/query/describe.h"
#include <stdlib.h>

#define TEXTURE_SIZE 512

static json_t *ask_image(struct views *views, json_t *request) {
    json_object_set_new(request, "narrow", json_true());
    json_t *own = views->workspace->request,
           *answer = query_run(views->workspace, "image", request);
    views->workspace->request = own;
    return answer;
}

/* `parts` count from the top left. */
static bool read_parts(struct views *views, struct view *view, json_t *request,
                       struct picture_source source, const struct footprint *parts,
                       struct footprint *stale) {
    for (int i = 0; i < parts->count; i++) {
        struct box box =
            box_intersect(parts->boxes[i], (struct box){0, 0, view->width, view->height});
        if (box_area(box) == (int64_t)view->width * view->height ||
            !pictures_has(views->pictures, source.key))
            return false;
        json_object_set_new(request, "part",
                            json_pack("[i,i,i,i]", box.x, box.y, box.width, box.height));
        json_t *answer = ask_image(views, request);
        json_object_del(request, "part");
        source.answer = answer;
        json_t *described =
            answer ? pictures_patch(views->pictures, source, box.x, box.y, stale) : NULL;
        json_decref(answer);
        if (!described)
            return false;
        json_decref(view->described);
        view->described = described;
    }
    return true;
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
    /* By the second round every tile is known, so the range stays. */
    struct footprint stale = {0};
    return read_parts(views, view, request, source, &parts, &stale) &&
           read_parts(views, view, request, source, &stale, &(struct footprint){0});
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
             object = field_is(image, "object", "window") ? VIEW_WINDOWS
                      : field_is(image, "object", "renderbuffer")
                          ? view_object(OBJECT_RENDERBUFFER, name)
                          : view_object(OBJECT_TEXTURE, name);
    const uint64_t identity[] = {
        object,
        object == VIEW_WINDOWS && window ? window->id
        : name                           ? player_group_id(player)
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
            (object == VIEW_WINDOWS || view->read_at > views->objects_changed) &&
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
