/* Dispatches whose invocations do not cover the image that they write.
 *
 * Having fewer invocations than texels proves nothing: each may write several, or the dispatch may
 * be one of several tiles. So such a dispatch is watched. It is at fault if it fills the image from
 * one side, stops short of the other, and would get further with one more workgroup. */
#include "replay/analysis/findings/audit.h"
#include "replay/query/dispatches.h"
#include "replay/redraw/accesses.h"
#include "replay/redraw/stores.h"

/* Of one program, with one count of groups, on one image. Two show whether they are tiles. */
#define TIMES_WATCHED 3
/* A dispatch that fills less of the image than one part in this many draws something onto it. */
#define SMALLEST_SHARE 16

struct covering {
    const struct action *action;
    const struct access *access;
    struct dispatch dispatch;
    struct image_unit unit;
    int size[3];
    struct stores stores;
};

struct shortfall {
    const char *noun;
    int axis; /* of the dispatch */
    int64_t size, written;
    int64_t gain; /* from one more workgroup */
};

static bool read_size(struct covering *covering) {
    struct bindings bindings;
    struct image image = {0};
    covering->unit = image_unit_get(covering->access->unit);
    bindings_enter(&bindings);
    const struct texture_target *target = texture_bind(covering->unit.name);
    bool is_read = target && target->target != GL_TEXTURE_BUFFER &&
                   image_describe_texture(&image, target->target, covering->unit.name,
                                          covering->unit.level, 0);
    bindings_leave(&bindings);
    covering->size[0] = image.width;
    covering->size[1] = image.height;
    covering->size[2] =
        image.target == GL_TEXTURE_3D && covering->unit.is_layered ? image.layers : 1;
    return is_read;
}

static bool watch(const struct covering *covering, struct call *call, struct stores *stores) {
    const int *size = covering->size;
    struct store_watch watch = {covering->access->unit,
                                .high = {size[0] - 1, size[1] - 1, INT32_MAX}, .call = call};
    if (size[2] > 1)
        watch.high[2] = size[2] - 1;
    bool is_watched =
        stores_watch(covering->action, covering->access->stage, &watch, stores, &(struct error){0});
    if (size[2] == 1)
        stores->low[2] = stores->high[2] = 0;
    return is_watched && stores->count && !stores->unknown_count;
}

static int64_t filled(const struct stores *stores, int axis) {
    return (int64_t)stores->high[axis] - stores->low[axis] + 1;
}

/* A filter may leave a border, which is narrower than a workgroup. */
static bool is_at_an_edge(const struct covering *covering, int axis) {
    int border = (int)covering->dispatch.local_size[axis];
    return covering->stores.low[axis] < border ||
           covering->size[axis] - 1 - covering->stores.high[axis] < border;
}

static bool fills_a_corner(const struct covering *covering) {
    double box = 1, image = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!is_at_an_edge(covering, axis))
            return false;
        box *= (double)filled(&covering->stores, axis);
        image *= covering->size[axis];
    }
    return covering->stores.count >= box && box * SMALLEST_SHARE >= image;
}

/* With one more workgroup along an axis of the dispatch. */
static bool watch_larger(const struct covering *covering, int axis, struct stores *stores) {
    struct dispatch larger = covering->dispatch;
    larger.groups[axis]++;
    struct call call = dispatch_call(&larger);
    return watch(covering, &call, stores);
}

/* A shader that turns the image writes its rows with the groups of another axis. */
static bool falls_short_along(const struct covering *covering, int axis, struct shortfall *found) {
    static const char *const nouns[] = {"columns", "rows", "layers"};
    const struct stores *stores = &covering->stores;
    struct stores more;
    /* A border on both sides is meant. */
    if (!fills_a_corner(covering) ||
        stores->low[axis] == covering->size[axis] - 1 - stores->high[axis])
        return false;
    for (int i = 0; i < 3; i++) {
        int along = (axis + i) % 3;
        if (!watch_larger(covering, along, &more) || filled(&more, axis) <= filled(stores, axis))
            continue;
        *found = (struct shortfall){nouns[axis], along, covering->size[axis], filled(stores, axis),
                                    filled(&more, axis) - filled(stores, axis)};
        return true;
    }
    return false;
}

/* For one row of invocations that count their way through the image, row after row. */
static bool ends_early(const struct covering *covering, struct shortfall *found) {
    const struct stores *stores = &covering->stores;
    int64_t width = covering->size[0], texels = width * covering->size[1];
    struct stores more;
    if (dispatch_extent(&covering->dispatch, 1) > 1 ||
        dispatch_extent(&covering->dispatch, 2) > 1 || stores->low[1] ||
        filled(stores, 0) < width || stores->count >= texels ||
        (int64_t)stores->count * SMALLEST_SHARE < texels ||
        (stores->count - 1) / width != stores->high[1] || !watch_larger(covering, 0, &more) ||
        more.count <= stores->count)
        return false;
    *found = (struct shortfall){"texels", 0, texels, stores->count, more.count - stores->count};
    return true;
}

static uint64_t image_key(struct audit *audit, const struct covering *covering, int axis) {
    return KEY("covered", audit_object(audit, OBJECT_TEXTURE, covering->unit.name),
               (uint64_t)covering->unit.level, (uint64_t)axis);
}

/* Whether dispatches have started at different places along the axis. That withdraws any finding
 * about an earlier one. */
static bool is_tiled(struct audit *audit, const struct covering *covering, int axis) {
    uint64_t key = image_key(audit, covering, axis), tiled = KEY("tiled", key),
             earlier = map_get(&audit->notes, KEY("starts at", key));
    int64_t low = covering->stores.low[axis], high = covering->stores.high[axis];
    if (earlier && (low > (int32_t)(earlier >> 32) - 1 || high < (int32_t)earlier)) {
        report_withdraw(audit, (uint32_t)map_get(&audit->notes, key));
        audit_count(audit, tiled, 1);
    }
    /* The middle half, since tiles may overlap. */
    int64_t margin = (high - low) / 4;
    if (filled(&covering->stores, axis) < covering->size[axis])
        map_put(&audit->notes, KEY("starts at", key),
                (uint64_t)(high - margin + 1) << 32 | (uint32_t)(low + margin));
    return map_get(&audit->notes, tiled);
}

static uint32_t report_shortfall(struct audit *audit, const struct covering *covering,
                                 struct shortfall shortfall) {
    struct dispatch dispatch = covering->dispatch;
    struct shader_place place = {audit->call, covering->action->shaders, covering->access->stage,
                                 covering->access->write_line};
    int axis = shortfall.axis;
    int64_t missed = shortfall.size - shortfall.written;
    bool rounds_down = missed == shortfall.gain;
    uint32_t number = report(
        audit,
        (struct report){FINDING_PARTIAL_DISPATCH, OBJECT_TEXTURE, covering->unit.name,
                        KEY("partial", place.shaders->programs[0], (uint64_t)axis), audit->call,
                        .is_mild = !rounds_down},
        "the dispatch leaves %lld of the %lld %s of %s unwritten: along %c it has %u "
        "workgroups of %u invocations, with which line %u writes %lld. %s",
        (long long)missed, (long long)shortfall.size, shortfall.noun,
        phrase_object(audit, OBJECT_TEXTURE, covering->unit.name).text, 'x' + axis,
        dispatch.groups[axis], dispatch.local_size[axis], place.line, (long long)shortfall.written,
        rounds_down ? "Round the number of groups up, and let the shader skip what lies "
                      "outside."
                    : "Check the number of groups against the shader's local size.");
    report_locate(audit, number, &place,
                  json_pack("{s:o}", "invocation",
                            dispatches_describe_invocation(&dispatch, covering->stores.last)));
    return number;
}

static void check_image(struct audit *audit, struct covering *covering) {
    const struct dispatch *dispatch = &covering->dispatch;
    bool has_fewer = false;
    for (int axis = 0; axis < 3; axis++)
        has_fewer |= dispatch_extent(dispatch, axis) < covering->size[axis];
    uint64_t key =
        KEY("watched", image_key(audit, covering, 0), covering->action->shaders->programs[0],
            dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
    if (!has_fewer)
        return;
    if (audit_count(audit, key, 1) >= TIMES_WATCHED) {
        for (uint64_t axis = 0; axis < 3; axis++) {
            uint32_t number = (uint32_t)map_get(&audit->notes, KEY("found", key, axis));
            if (number)
                report_again(audit, number);
        }
        return;
    }
    if (!watch(covering, NULL, &covering->stores))
        return;
    for (int axis = 0; axis < 3; axis++) {
        struct shortfall shortfall;
        if (is_tiled(audit, covering, axis) || !((axis == 1 && ends_early(covering, &shortfall)) ||
                                                 falls_short_along(covering, axis, &shortfall)))
            continue;
        uint32_t number = report_shortfall(audit, covering, shortfall);
        map_put(&audit->notes, image_key(audit, covering, axis), number);
        map_put(&audit->notes, KEY("found", key, (uint64_t)axis), number);
    }
}

static void before_dispatch(struct audit *audit, const struct action *action) {
    struct covering covering = {.action = action};
    struct bytes accesses = {0};
    if (!audit->is_wanted || !action->shaders || !dispatch_read(action->call, &covering.dispatch))
        return;
    accesses_collect(action->shaders, &accesses);
    EACH_OF (const struct access, access, accesses) {
        covering.access = access;
        if (access->role == USE_IMAGE && access->write_line && read_size(&covering))
            check_image(audit, &covering);
    }
    bytes_finish(&accesses);
}

const struct family coverage_family = {.before_dispatch = before_dispatch};
