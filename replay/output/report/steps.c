/* "steps": one replay that notes each draw's state and pictures, as changes from the draw before.
 *
 * The payload is lines of JSON, which the page holds as they are.
 * - A "step" has a draw's call, and the "change" from the state before: [value] replaces, and an
 *   object holds the changes of members or items. Attachments and textures get a "view", with
 *   "picture", "alpha", "reduction", "range", and the image's "encoding" and "channels", or else
 *   with a "problem".
 * - A "picture" is a hash of its pixels, with a "png" in base64. With a "base", that has only the
 *   changed pixels, to paint over the base at "x" and "y". No picture is more than 1,000 patches
 *   from a whole one.
 * - A "source" is a hash, which stands for the shader's "text" in states.
 * The page also holds "tile" lines, which "report" makes from "image" queries. Each has the true
 * values of up to 128 by 128 pixels as "zlib" in base64, in the order that true_values.c gives. */
#include "core/base/hash.h"
#include "core/protocol/fields.h"
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/output/report/report.h"
#include "replay/output/report/views.h"
#include <string.h>

struct walk {
    struct workspace *workspace;
    struct bytes records;
    struct pictures pictures;
    struct views views; /* with a picture size of 0 for no pictures */
    struct map sources;
    json_t *previous;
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

/* Depth and stencil only where there is no colour: they would double the time and the size. */
static void view_targets(struct walk *walk, const json_t *state, uint32_t call) {
    json_t *target;
    FOR_EACH (target, json_object_get(state, "framebuffer"), "attachments") {
        const char *attachment = field_text(target, "attachment");
        if (!target_index || *attachment == 'c')
            json_object_set_new(target, "view",
                                views_describe(&walk->views,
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
    json_object_set_new(image, "view", views_describe(&walk->views, request, image, false));
}

static void view_textures(struct walk *walk, const json_t *state, uint32_t call) {
    json_t *texture;
    FOR_EACH (texture, state, "textures") {
        json_int_t name = field_integer(texture, "name");
        /* The name 0 reads as the default 2D texture, whatever the target. */
        if (!field_integer(texture, "levels") ||
            (!name && strcmp(field_text(texture, "target"), "GL_TEXTURE_2D") != 0))
            continue;
        json_t *request = json_pack("{s:I,s:I,s:I}", "call", (json_int_t)call, "texture", name,
                                    "level", field_integer(texture, "first_level"));
        json_object_set_new(texture, "view", views_describe(&walk->views, request, texture, true));
    }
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
    if (walk->views.picture_size)
        (flags & CALL_DISPATCH ? view_written_image : view_targets)(walk, state, call);
    if (walk->views.picture_size && flags & (CALL_DRAW | CALL_DISPATCH | CALL_RASTER))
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
    struct walk walk = {.workspace = workspace};
    walk.views =
        (struct views){workspace, &walk.pictures,
                       .picture_size = size < PLAYER_MAX_SIDE ? (int)size : PLAYER_MAX_SIDE};
    pictures_init(&walk.pictures, &walk.records);
    for (; done < count && draws[done].call <= last && !walk.records.failed; done++) {
        activity_note_done((double)done, (double)count);
        if (walk.views.picture_size)
            views_follow(&walk.views, draws[done].call);
        json_t *state = describe_step(&walk, draws[done].call);
        records_add(&walk.records, json_pack("{s:I,s:o*}", "step", (json_int_t)draws[done].call,
                                             "change", delta_between(walk.previous, state)));
        json_decref(walk.previous);
        walk.previous = state;
    }
    json_decref(walk.previous);
    views_finish(&walk.views);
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
