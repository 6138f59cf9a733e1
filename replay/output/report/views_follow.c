/* Notes in the views what each call can change. */
#include "core/gl/uses.h"
#include "replay/output/report/views.h"
#include "replay/player/names.h"

#define IMAGE_PIECES                                                                               \
    (PIECE_BIT(STORAGE) | PIECE_BIT(SIZE) | PIECE_BIT(IMPORT) | PIECE_BIT(VIEW) |                  \
     PIECE_BIT(HIDDEN) | PIECE_BIT(CONTENTS) | PIECE_BIT(MIPMAPS))

static uint64_t host_object(const struct views *views, enum object_kind kind, GLuint name) {
    return view_object(kind, names_in_capture(views->workspace->player, kind, name));
}

/* In whichever level and layer. NULL stands for all of it. */
static void note_change(struct views *views, uint64_t object, const struct footprint *footprint) {
    if (object != VIEW_WINDOWS)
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
                           : view_object(object.kind, object.name);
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
        note_change(views, VIEW_WINDOWS, NULL);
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
        note_change(views, VIEW_WINDOWS, &drawing->footprint);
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
