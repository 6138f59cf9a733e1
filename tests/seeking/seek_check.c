/* usage: seek_check FILE SEED PLACES SEEKS [BUDGET]
 * Looks at some places after fresh replays, then after seeks in a random order, and fails if any
 * state, image, buffer or notice differs. Prints what each of those seeks executed, as JSON. */
#include "core/base/hash.h"
#include "replay/cli/features.h"
#include "replay/query/query.h"
#include <stdio.h>
#include <stdlib.h>

#define MAX_PLACES 256
#define MAX_LAYERS 6

static uint32_t pick(size_t count) {
    return (uint32_t)((size_t)random() % count);
}

/* Adds the answer to `view`, under the text of the request, and returns it. */
static json_t *ask(struct workspace *workspace, json_t *view, const char *query, uint32_t call,
                   json_t *request) {
    json_object_set_new(request, "call", json_integer(call));
    json_t *answer = query_run(workspace, query, request);
    if (!answer) {
        answer = json_pack("{s:s}", "error", workspace->error.text);
        bytes_resize(&workspace->payload, 0);
    }
    json_object_del(answer, "notices");
    json_object_set_new(
        answer, "payload",
        json_integer((json_int_t)hash_bytes(workspace->payload.data, workspace->payload.size, 0)));
    json_object_set_new(request, "query", json_string(query));
    char *key = json_dumps(request, 0);
    json_object_set_new(view, key, answer);
    free(key);
    json_decref(request);
    return answer;
}

static int field(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

static void look_at_texture(struct workspace *workspace, json_t *view, uint32_t call,
                            const json_t *texture) {
    for (int level = 0; level < field(texture, "levels"); level++) {
        for (int layer = 0; layer < field(texture, "layers") && layer < MAX_LAYERS; layer++)
            ask(workspace, view, "image", call,
                json_pack("{s:i,s:i,s:i,s:i}", "texture", field(texture, "name"), "level",
                          field(texture, "first_level") + level, "layer", layer, "sample",
                          field(texture, "samples") > 1));
    }
}

static json_t *look(struct workspace *workspace, uint32_t call) {
    json_t *view = json_object(), *item,
           *state = ask(workspace, view, "state", call, json_pack("{s:b}", "changes", false));
    json_t *resources = ask(workspace, view, "resources", call, json_object());
    size_t index;
    json_array_foreach(json_object_get(json_object_get(state, "framebuffer"), "attachments"), index,
                       item) {
        ask(workspace, view, "image", call,
            json_pack("{s:O}", "attachment", json_object_get(item, "attachment")));
    }
    json_array_foreach(json_object_get(resources, "textures"), index, item) {
        look_at_texture(workspace, view, call, item);
    }
    json_array_foreach(json_object_get(resources, "renderbuffers"), index, item) {
        ask(workspace, view, "image", call,
            json_pack("{s:i}", "renderbuffer", field(item, "name")));
    }
    json_array_foreach(json_object_get(resources, "buffers"), index, item) {
        ask(workspace, view, "buffer", call, json_pack("{s:i}", "buffer", field(item, "name")));
    }
    return view;
}

static bool matches(json_t *fresh, json_t *found) {
    const char *request;
    json_t *answer;
    json_object_foreach(fresh, request, answer) {
        if (json_equal(answer, json_object_get(found, request)))
            continue;
        fprintf(stderr, "%s differs. Fresh, then after seeking:\n", request);
        json_dumpf(answer, stderr, 0);
        fputc('\n', stderr);
        json_dumpf(json_object_get(found, request), stderr, 0);
        fputc('\n', stderr);
        return false;
    }
    return true;
}

/* Mostly a draw, and at times any call or a frame's end. */
static uint32_t pick_call(const struct capture *capture) {
    const struct frame *frame =
        &ARRAY_OF(struct frame, capture->frames)[pick(ARRAY_COUNT(struct frame, capture->frames))];
    uint32_t kind = pick(8);
    if (kind > 2 && frame->draw_count)
        return ARRAY_OF(struct draw, capture->draws)[frame->first_draw + pick(frame->draw_count)]
            .call;
    return kind ? frame->first_call + pick(frame->end_call - frame->first_call)
                : frame->end_call - 1;
}

/* As a query does that borrows the render targets. */
static void scribble(struct player *player) {
    if (!player_has_context(player))
        return;
    player_borrow_targets(player);
    gl.ClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 0, 1, 1});
    gl.ClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 5);
    gl_take_error();
}

static void scribble_and_run(void *player, uint32_t index, struct call *call,
                             void (*run)(struct call *call)) {
    (void)index;
    scribble(player);
    run(call);
}

/* As a query does that wraps the draws up to a call, so that later ones work from wrong pixels. */
static void scribble_over_draws(struct player *player, uint32_t call) {
    player_wrap_actions(player, scribble_and_run, player);
    player_seek(player, call + 1);
    player_wrap_actions(player, NULL, NULL);
}

static json_t *seek(struct player *player, uint32_t call) {
    struct player_counts before = player_counts(player);
    json_int_t from = (json_int_t)player_position(player) - 1;
    player_seek(player, call + 1);
    return json_pack("{s:I,s:I,s:I,s:I,s:I,s:I}", "from", from, "to", (json_int_t)call, "calls",
                     (json_int_t)(player_counts(player).calls - before.calls), "draws",
                     (json_int_t)(player_counts(player).actions - before.actions), "links",
                     (json_int_t)(player_counts(player).links - before.links), "resets",
                     (json_int_t)(player_counts(player).resets - before.resets));
}

/* Forgets what has been replayed, as a new process would. */
static void start_afresh(struct workspace *workspace, bool keeps_history) {
    struct player *player = workspace->player;
    player_reset(player);
    notices_finish(player_notices(player));
    player_keep_history(player, keeps_history);
}

/* Each notice with the draws that it affects, by its message, once every frame has run. */
static json_t *all_notices(struct workspace *workspace) {
    json_t *found = json_object(), *notice;
    size_t index;
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, workspace->capture->frames); i++)
        player_seek(workspace->player,
                    ARRAY_OF(struct frame, workspace->capture->frames)[i].end_call);
    json_t *notices = query_notices(workspace);
    json_array_foreach(notices, index, notice) {
        json_object_set(found, json_string_value(json_object_get(notice, "message")),
                        json_object_get(notice, "draws"));
    }
    json_decref(notices);
    return json_pack("{s:o}", "notices", found);
}

static bool check(struct workspace *workspace, size_t place_count, long seek_count, json_t *log) {
    struct player *player = workspace->player;
    uint32_t calls[MAX_PLACES];
    json_t *fresh = json_array(), *notices = all_notices(workspace);
    bool is_same = true;
    for (size_t i = 0; i < place_count; i++) {
        start_afresh(workspace, false);
        json_array_append_new(fresh, look(workspace, calls[i] = pick_call(workspace->capture)));
    }
    start_afresh(workspace, true);
    for (long i = 0; i < seek_count && is_same; i++) {
        size_t place = pick(place_count);
        json_array_append_new(log, seek(player, calls[place]));
        json_t *found = look(workspace, calls[place]);
        is_same = matches(json_array_get(fresh, place), found);
        json_decref(found);
        if (!pick(6))
            scribble(player);
        else if (!pick(6))
            scribble_over_draws(player, calls[pick(place_count)]);
    }
    json_t *found = all_notices(workspace);
    is_same = is_same && matches(notices, found);
    json_decref(found);
    json_decref(notices);
    json_decref(fresh);
    return is_same;
}

int main(int argc, char **argv) {
    struct workspace workspace = {0};
    size_t place_count = argc > 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (!place_count || place_count > MAX_PLACES)
        return 2;
    features_register();
    workspace.capture = capture_open(argv[1], &workspace.error);
    if (!workspace.capture || !query_player(&workspace)) {
        fprintf(stderr, "%s\n", workspace.error.text);
        return 2;
    }
    if (argc > 5)
        player_limit_copies(workspace.player, strtoul(argv[5], NULL, 10));
    srandom((unsigned)strtoul(argv[2], NULL, 10));
    json_t *log = json_array();
    bool is_same = check(&workspace, place_count, strtol(argv[4], NULL, 10), log);
    json_dumpf(log, stdout, 0);
    json_decref(log);
    workspace_finish(&workspace);
    return !is_same;
}
