/* Render passes: runs of draws into the same attachments. */
#include "core/base/hash.h"
#include "replay/query/describe.h"
#include "replay/query/targets.h"
#include "replay/analysis/usage/usage.h"
#include <string.h>

bool call_may_change_target(const struct call_info *info) {
    if (!info || info->flags & CALL_ACTION || info->id == CALL_jgfxClientArray ||
        info->id == CALL_jgfxDrawId || info->id == CALL_jgfxDrawTime ||
        info->id == CALL_jgfxCallStack)
        return false;
    return info->flags & (CALL_PSEUDO | CALL_TRANSFERS | CALL_DELETES) ||
           call_changes_kind(info, KIND_BIT(FRAMEBUFFER)) ||
           call_changes(info, PIECE_BIT(STORAGE) | PIECE_BIT(IMPORT));
}

json_t *usage_first_targets(void) {
    return json_pack("[{s:s,s:n,s:[]}]", "text", "compute", "framebuffer", "attachments");
}

/* As in: shadow map, 1024x1024 */
static json_t *name_target(const json_t *framebuffer, const json_t *first) {
    const char *label = field_text(framebuffer, "label"), *object = field_text(first, "object");
    json_int_t name = field_integer(first, "name"), level = field_integer(first, "level");
    char place[64] = "";
    if (!label)
        label = field_text(first, "label");
    if (field_integer(first, "layers") > 1)
        snprintf(place, sizeof place, ", layer %d", (int)field_integer(first, "layer"));
    if (level)
        snprintf(place + strlen(place), sizeof place - strlen(place), ", level %d", (int)level);
    return label    ? json_sprintf("%s%s", label, place)
           : name   ? json_sprintf("%s %lld%s", object, (long long)name, place)
           : object ? json_string(object)
                    : json_string("no attachments");
}

static json_t *describe_target(struct player *player, GLuint name,
                               const struct render_target *targets, int count) {
    json_t *attachments = json_array(),
           *framebuffer = describe_object(player, OBJECT_FRAMEBUFFER, name);
    for (int i = 0; i < count; i++)
        json_array_append_new(attachments, targets_describe(player, &targets[i]));
    json_t *text = name_target(framebuffer, json_array_get(attachments, 0));
    return json_pack("{s:o,s:o,s:o}", "text", text, "framebuffer", framebuffer, "attachments",
                     attachments);
}

uint32_t usage_find_target(struct usage *usage, struct player *player, struct map *known) {
    struct render_target targets[MAX_RENDER_TARGETS];
    struct bindings bindings;
    uint32_t identity[MAX_RENDER_TARGETS + 1][6] = {{0}};
    GLuint framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    bindings_enter(&bindings);
    int count = targets_list(player, targets);
    identity[count][0] =
        !framebuffer && player_draw_surface(player) ? player_draw_surface(player)->id : 0;
    for (int i = 0; i < count; i++) {
        const struct image *image = &targets[i].image;
        uint32_t resource = usage_meet(usage, player, object_kind_of(image->target), image->name);
        memcpy(identity[i],
               (uint32_t[]){resource, (uint32_t)image->level, (uint32_t)image->layer,
                            (uint32_t)image->width, (uint32_t)image->height,
                            image->internal_format},
               sizeof identity[i]);
    }
    uint64_t key = hash_bytes(identity, sizeof identity[0] * ((size_t)count + 1), 0),
             index = map_get(known, key);
    if (!index && json_array_append_new(usage->targets,
                                        describe_target(player, framebuffer, targets, count)) == 0)
        map_put(known, key, index = json_array_size(usage->targets) - 1);
    bindings_leave(&bindings);
    return (uint32_t)index;
}

uint32_t usage_join_pass(struct usage *usage, const struct frame *frame, uint32_t draw,
                         uint32_t target) {
    uint32_t count = (uint32_t)ARRAY_COUNT(struct pass, usage->passes);
    struct pass *last =
        count && draw > frame->first_draw ? &ARRAY_OF(struct pass, usage->passes)[count - 1] : NULL;
    if (last && last->target == target) {
        last->last_draw = draw;
        return count - 1;
    }
    bytes_append(&usage->passes, &(struct pass){draw, draw, last ? last->number + 1 : 0, target},
                 sizeof(struct pass));
    return count;
}

json_t *usage_describe_pass(const struct usage *usage, const struct frame *frame, uint32_t index) {
    const struct pass *pass = usage_pass(usage, index);
    json_t *answer = json_pack("{s:I,s:I,s:I,s:I}", "frame", (json_int_t)frame->number, "pass",
                               (json_int_t)pass->number, "first_draw",
                               (json_int_t)(pass->first_draw - frame->first_draw), "last_draw",
                               (json_int_t)(pass->last_draw - frame->first_draw));
    json_object_update(answer, json_array_get(usage->targets, pass->target));
    return answer;
}
