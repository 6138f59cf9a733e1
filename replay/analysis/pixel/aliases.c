#include "replay/analysis/pixel/aliases.h"

struct reading {
    struct bytes *aliases;
    struct map groups;    /* by context */
    struct map deletions; /* by group and name, the latest */
};

static uint64_t name_key(uint32_t group, GLuint name) {
    return (uint64_t)group << 32 | name;
}

static void add_view(struct reading *reading, const struct call *call, uint32_t group,
                     uint32_t index) {
    GLuint name = (GLuint)call->args[0].u, origin = (GLuint)call->args[2].u;
    const struct alias *known = aliases_find(reading->aliases, group, origin, index);
    struct alias alias = {group, origin,
                          (uint32_t)map_get(&reading->deletions, name_key(group, origin)), NO_CALL,
                          .storage = index};
    if (known)
        alias = *known;
    else
        bytes_append(reading->aliases, &alias, sizeof alias);
    alias.name = name;
    alias.from = index;
    alias.level = (alias.level + (uint16_t)call_named_integer(call, "minlevel", 0)) & 0xffff;
    alias.layer = (alias.layer + (uint16_t)call_named_integer(call, "minlayer", 0)) & 0xffff;
    bytes_append(reading->aliases, &alias, sizeof alias);
}

static void follow_deletions(struct reading *reading, const struct call *call, uint32_t group,
                             uint32_t index) {
    const GLuint *names = call->sizes[1] == NO_DATA ? NULL : call->args[1].p;
    for (size_t i = 0; names && i < call->sizes[1] / sizeof *names; i++) {
        struct alias *alias = aliases_find(reading->aliases, group, names[i], index);
        if (alias)
            alias->until = index;
        map_put(&reading->deletions, name_key(group, names[i]), index);
    }
}

void aliases_read(struct capture *capture, const struct frame *frame, struct bytes *aliases) {
    struct reading reading = {.aliases = aliases};
    struct decoded_call decoded = {0};
    const struct call *call = &decoded.call;
    for (uint32_t index = frame->range_start; index < frame->end_call; index++) {
        const struct call_info *info = capture_signature(capture, index)->info;
        enum call_id id = info ? info->canonical : CALL_COUNT;
        if ((id != CALL_jgfxContext && id != CALL_glTextureViewOES &&
             id != CALL_glDeleteTextures) ||
            capture_call(capture, index)->error ||
            !capture_decode(capture, index, (size_t)1 << 20, &decoded))
            continue;
        uint32_t group = (uint32_t)map_get(&reading.groups, capture_call(capture, index)->context);
        if (id == CALL_jgfxContext)
            map_put(&reading.groups, call->args[0].u, call->args[1].u);
        else if (id == CALL_glTextureViewOES)
            add_view(&reading, call, group, index);
        else
            follow_deletions(&reading, call, group, index);
    }
    decoded_call_finish(&decoded);
    map_finish(&reading.groups);
    map_finish(&reading.deletions);
}

struct alias *aliases_find(const struct bytes *aliases, uint32_t group, GLuint name,
                           uint32_t call) {
    EACH_OF (struct alias, alias, *aliases) {
        if (alias->name == name && alias->group == group && alias->from <= call &&
            call <= alias->until)
            return alias;
    }
    return NULL;
}
