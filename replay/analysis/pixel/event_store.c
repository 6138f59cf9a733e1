/* Finds whether a shader stores to the pixel through an image uniform. The pixel cannot tell: the
 * shader may store what is already there. */
#include "core/gl/uses.h"
#include "replay/analysis/pixel/event.h"
#include "replay/player/names.h"
#include "replay/query/dispatches.h"
#include "replay/redraw/stores.h"

/* Whether the use is of the subject. Gives the layer that the shader would name, or -1. */
static bool reaches_subject(const struct event *event, const struct use *use, GLint *layer) {
    int level;
    if (use->role != USE_IMAGE ||
        !subject_locate(event->subject, event->player, OBJECT_TEXTURE,
                        names_in_capture(event->player, OBJECT_TEXTURE, use->name), &level,
                        layer) ||
        gl_indexed_integer(GL_IMAGE_BINDING_ACCESS, use->unit) == GL_READ_ONLY ||
        gl_indexed_integer(GL_IMAGE_BINDING_LEVEL, use->unit) != level)
        return false;
    if (gl_indexed_integer(GL_IMAGE_BINDING_LAYERED, use->unit))
        return true;
    bool is_chosen = event->view.planes[PLANE_COLOR].layers == 1 ||
                     gl_indexed_integer(GL_IMAGE_BINDING_LAYER, use->unit) == *layer;
    *layer = -1;
    return is_chosen;
}

bool event_may_store(const struct event *event, const struct call *call) {
    struct bytes uses = {0};
    bool may = false;
    uses_collect(call, &uses);
    EACH_OF (const struct use, use, uses)
        may |= reaches_subject(event, use, &(GLint){0});
    bytes_finish(&uses);
    return may;
}

/* The stores that are known to reach the pixel, and how many more may. */
static struct stores watch_stage(const struct event *event, const struct action *action, int stage,
                                 const struct bytes *uses, struct error *error) {
    struct stores found = {0}, stores;
    bool has_other_images = false;
    EACH_OF (const struct use, use, *uses) {
        GLint x = event->spot.x, y = event->spot.y, layer;
        if (!reaches_subject(event, use, &layer)) {
            has_other_images |=
                use->role == USE_IMAGE &&
                gl_indexed_integer(GL_IMAGE_BINDING_ACCESS, use->unit) != GL_READ_ONLY;
            continue;
        }
        struct store_watch watch = {use->unit,
                                    {x, y, layer < 0 ? 0 : layer},
                                    .high = {x, y, layer < 0 ? INT32_MAX : layer}};
        if (stores_watch(action, stage, &watch, &stores, error) && !found.count)
            found = stores;
    }
    if (!has_other_images) {
        found.count += found.unknown_count;
        found.unknown_count = 0;
    }
    return found;
}

static void append_invocation(struct bytes *text, const json_t *invocation) {
    for (size_t i = 0; i < json_array_size(invocation); i++)
        text_append(text, "%s%lld", i ? "," : "",
                    (long long)json_integer_value(json_array_get(invocation, i)));
}

static void name_invocation(json_t *fields, const struct dispatch *dispatch,
                            const struct stores *stores) {
    json_t *first = dispatches_describe_invocation(dispatch, stores->first),
           *last = dispatches_describe_invocation(dispatch, stores->last);
    bool is_one = stores->first == stores->last;
    struct bytes reason = {0};
    text_append(&reason, is_one ? "invocation " : "invocations ");
    append_invocation(&reason, first);
    if (is_one) {
        text_append(&reason, " stored to it on line %u", stores->line);
    } else {
        text_append(&reason, " and ");
        append_invocation(&reason, last);
        text_append(&reason,
                    " are the first and the last of several that stored to it, %u times in "
                    "all and in no set order",
                    stores->count);
    }
    json_object_update_new(fields, json_pack("{s:s,s:o,s:o,s:o,s:I}", "reason", text_of(&reason),
                                             "invocation", first, "last_invocation", last, "line",
                                             is_one ? json_integer(stores->line) : json_null(),
                                             "stores", (json_int_t)stores->count));
    bytes_finish(&reason);
}

void event_store(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct event *event = data;
    struct action action;
    struct dispatch dispatch;
    struct bytes uses = {0};
    struct error error = {0};
    struct stores stores = {0};
    bool may_have = false;
    (void)index;
    action_init(&action, event->player, event->notes, call, run);
    uses_collect(call, &uses);
    bool has_source = action.shaders && shaders_parse(action.shaders);
    if (!has_source)
        error_set(&error, "%s",
                  action.shaders ? shaders_why_unread(action.shaders) : "no program is in use");
    for (int i = 0; has_source && i < action.shaders->text.count && !stores.count; i++) {
        stores = watch_stage(event, &action, i, &uses, &error);
        may_have |= stores.unknown_count != 0;
    }
    event->outcome = OUTCOME_WRITTEN;
    if (stores.count)
        event->fields = verdict_store();
    else if (may_have || error_is_set(&error))
        self_check_add(&event->check, CHECK_UNCHECKED,
                       "a shader may have stored the value that was already there: %s",
                       may_have ? "it stores at this pixel of an image that a function is given"
                                : error.text);
    if (stores.count && !stores.unknown_count && call->info->flags & CALL_DISPATCH &&
        dispatch_read(call, &dispatch))
        name_invocation(event->fields, &dispatch, &stores);
    bytes_finish(&uses);
    run(call);
}
