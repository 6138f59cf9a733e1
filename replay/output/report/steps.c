/* "steps": one replay that notes each draw's state and pictures, as changes from the draw before.
 */
#include "core/base/hash.h"
#include "core/protocol/fields.h"
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/output/report/pictures.h"
#include "replay/output/report/report.h"
#include "replay/analysis/usage/usage.h"
#include <string.h>

#define TEXTURE_SIZE 512

struct walk {
    struct workspace *workspace;
    struct bytes records;
    struct pictures pictures;
    int picture_size; /* 0 for no pictures */
    struct map sources;
    json_t *texture_views; /* by name and level, while nothing can have changed them */
    json_t *previous;
    uint32_t previous_call;
};

/* Takes the reference. */
static json_t *ask(struct walk *walk, const char *query, json_t *request) {
    json_t *own = walk->workspace->request, *answer = query_run(walk->workspace, query, request);
    walk->workspace->request = own;
    json_decref(request);
    return answer;
}

static json_t *describe_failure(const struct walk *walk) {
    return json_pack("{s:o}", "problem", describe_text(walk->workspace->error.text));
}

static json_t *view_image(struct walk *walk, json_t *request, const json_t *image, bool is_small) {
    json_int_t identity[] = {field_integer(image, "name"), field_integer(image, "level"),
                             field_integer(image, "layer"), is_small};
    json_t *answer = ask(walk, "image", request);
    if (!answer)
        return describe_failure(walk);
    json_t *view = pictures_add(
        &walk->pictures,
        (struct picture_source){
            answer, &walk->workspace->payload, hash_bytes(identity, sizeof identity, 0),
            is_small && walk->picture_size > TEXTURE_SIZE ? TEXTURE_SIZE : walk->picture_size,
            .wants_alpha = is_small});
    json_decref(answer);
    return view;
}

/* Depth and stencil only where there is no colour: they would double the time and the size. */
static void view_targets(struct walk *walk, const json_t *state, uint32_t call) {
    json_t *target;
    FOR_EACH (target, json_object_get(state, "framebuffer"), "attachments") {
        const char *attachment = field_text(target, "attachment");
        if (!target_index || *attachment == 'c')
            json_object_set_new(target, "view",
                                view_image(walk,
                                           json_pack("{s:I,s:s}", "call", (json_int_t)call,
                                                     "attachment", attachment),
                                           target, false));
    }
}

static void view_written_image(struct walk *walk, const json_t *state, uint32_t call) {
    json_t *image = json_object_get(json_object_get(state, "dispatch"), "image");
    if (!json_is_object(image))
        return;
    json_t *request = json_pack(
        "{s:I,s:O,s:O,s:O}", "call", (json_int_t)call, "texture", json_object_get(image, "texture"),
        "level", json_object_get(image, "level"), "layer", json_object_get(image, "layer"));
    json_object_set(image, "name", json_object_get(image, "texture"));
    json_object_set_new(image, "view", view_image(walk, request, image, false));
}

/* It may then change a texture that no call names. */
static bool writes_textures(const json_t *state) {
    const json_t *texture, *target;
    FOR_EACH (texture, state, "textures") {
        if (strstr(field_text(texture, "type"), "image"))
            return true;
        FOR_EACH (target, json_object_get(state, "framebuffer"), "attachments") {
            if (strcmp(field_text(target, "object"), "texture") == 0 &&
                field_integer(target, "name") == field_integer(texture, "name"))
                return true;
        }
    }
    return false;
}

static bool may_change_textures(const struct call_info *info) {
    return info && !call_changes_kind(info, KIND_BIT(BUFFER)) &&
           (call_changes(info, PIECE_BIT(VIEW)) || call_may_change_target(info));
}

static void view_textures(struct walk *walk, const json_t *state, uint32_t call) {
    json_t *texture;
    bool is_writing = writes_textures(state), is_stale = is_writing;
    for (uint32_t index = walk->previous_call; !is_stale && index < call; index++)
        is_stale = may_change_textures(capture_signature(walk->workspace->capture, index)->info);
    walk->previous_call = call;
    if (is_stale)
        json_object_clear(walk->texture_views);
    FOR_EACH (texture, state, "textures") {
        json_int_t name = field_integer(texture, "name"),
                   level = field_integer(texture, "first_level");
        char key[48];
        snprintf(key, sizeof key, "%lld %lld", (long long)name, (long long)level);
        /* The name 0 reads as the default 2D texture, whatever the target. */
        if (!field_integer(texture, "levels") ||
            (!name && strcmp(field_text(texture, "target"), "GL_TEXTURE_2D") != 0))
            continue;
        if (!json_object_get(walk->texture_views, key))
            json_object_set_new(walk->texture_views, key,
                                view_image(walk,
                                           json_pack("{s:I,s:I,s:I}", "call", (json_int_t)call,
                                                     "texture", name, "level", level),
                                           texture, true));
        json_object_set(texture, "view", json_object_get(walk->texture_views, key));
    }
    if (is_writing)
        json_object_clear(walk->texture_views);
}

/* Programs take turns, and their text would be in every other change. */
static void name_source(struct walk *walk, json_t *shader, const char *field) {
    json_t *text = json_object_get(shader, field);
    if (!json_is_string(text))
        return;
    uint64_t hash = hash_bytes(json_string_value(text), json_string_length(text), 0);
    if (!map_get(&walk->sources, hash) && map_put(&walk->sources, hash, true))
        records_add(&walk->records,
                    json_pack("{s:o,s:O}", "source", records_name(hash), "text", text));
    json_object_set_new(shader, field, records_name(hash));
}

static json_t *describe_step(struct walk *walk, uint32_t call) {
    static const char *const kept[] = {"framebuffer", "programs", "textures", "vertices",
                                       "buffers",     "state",    "dispatch"};
    uint32_t flags = capture_signature(walk->workspace->capture, call)->info->flags;
    json_t *answer = ask(walk, "state",
                         json_pack("{s:I,s:b}", "call", (json_int_t)call, "changes", false)),
           *program, *shader;
    if (!answer)
        return describe_failure(walk);
    json_t *state = json_object();
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        json_object_set(state, kept[i], json_object_get(answer, kept[i]));
    json_decref(answer);
    FOR_EACH (program, state, "programs") {
        FOR_EACH (shader, program, "shaders") {
            name_source(walk, shader, "source");
            name_source(walk, shader, "fixed_source");
        }
    }
    if (walk->picture_size)
        (flags & CALL_DISPATCH ? view_written_image : view_targets)(walk, state, call);
    if (walk->picture_size && flags & (CALL_DRAW | CALL_DISPATCH | CALL_RASTER))
        view_textures(walk, state, call);
    return state;
}

json_t *query_steps(struct workspace *workspace) {
    const struct capture *capture = workspace->capture;
    const struct draw *draws = ARRAY_OF(struct draw, capture->draws);
    size_t count = ARRAY_COUNT(struct draw, capture->draws), done = 0;
    int64_t last = query_number(workspace, "last_call", NO_CALL),
            size = query_number(workspace, "picture_size", REPORT_PICTURE_SIZE);
    if (!query_player(workspace))
        return NULL;
    struct walk walk = {workspace,
                        .picture_size = size < PLAYER_MAX_SIDE ? (int)size : PLAYER_MAX_SIDE,
                        .texture_views = json_object()};
    pictures_init(&walk.pictures, &walk.records);
    for (; done < count && draws[done].call <= last && !walk.records.failed; done++) {
        activity_note_done((double)done, (double)count);
        json_t *state = describe_step(&walk, draws[done].call);
        records_add(&walk.records, json_pack("{s:I,s:o*}", "step", (json_int_t)draws[done].call,
                                             "change", delta_between(walk.previous, state)));
        json_decref(walk.previous);
        walk.previous = state;
    }
    json_decref(walk.previous);
    json_decref(walk.texture_views);
    map_finish(&walk.sources);
    pictures_finish(&walk.pictures);
    bytes_finish(&workspace->payload);
    workspace->payload = walk.records;
    if (walk.records.failed)
        return query_fail(workspace, "out of memory.");
    return json_pack("{s:I,s:o,s:o}", "steps", (json_int_t)done, "renderer",
                     describe_text(player_host(workspace->player)->renderer), "notices",
                     query_notices(workspace));
}
