#include "core/gl/list_calls.h"
#include "core/api/effects.h"

struct item_header {
    uint16_t id;
    uint16_t leaves_no_values; /* a block that gives some, and that no setter follows */
};

/* It names no object, and what it changes does not depend on a binding. */
static bool is_plain_setter(const struct call_info *info) {
    const uint64_t plain = PIECE_BIT(STATE) | PIECE_BIT(MATRIX) | PIECE_BIT(CONSTANT);
    if (info->flags & (CALL_ACTION | CALL_PSEUDO | CALL_UNLISTED | CALL_UNSUPPORTED))
        return false;
    for (int i = 0; i < info->arg_count; i++) {
        if (info->args[i].shape > SHAPE_BY_PNAME || info->args[i].object != OBJECT_NONE)
            return false;
    }
    return call_changes(info, plain) && !call_changes(info, ~plain);
}

bool list_calls_may_join(const struct call_info *info, int *pushed) {
    if (info->id == CALL_glPushAttrib)
        return ++*pushed;
    /* An earlier push could bring back another texture unit. */
    if (info->id == CALL_glPopAttrib)
        return *pushed && (*pushed)--;
    /* For QUIRK_LISTED_INDEX_MISREAD. */
    if (info->id == CALL_glClearIndex)
        return false;
    return info->canonical == CALL_glBindTexture || is_plain_setter(info);
}

void list_calls_restart(struct list_calls *list) {
    list->calls.size = list->echoes.size = list->next_echo = 0;
    list->calls.failed = list->echoes.failed = list->has_array_draw = false;
}

void list_calls_finish(struct list_calls *list) {
    bytes_finish(&list->calls);
    bytes_finish(&list->echoes);
}

static void put(struct call *call, void *out) {
    bytes_append(out, &(struct item_header){.id = (uint16_t)call->info->id},
                 sizeof(struct item_header));
    packed_put(out, call);
}

static bool take(struct cursor *in, struct item_header *header, struct unpacked_call *into) {
    const void *at = cursor_take(in, sizeof *header);
    if (at)
        memcpy(header, at, sizeof *header);
    return at && packed_take(in, &call_table[header->id], into);
}

/* A trimmed capture may lack some of them. */
static bool is_echo(struct list_calls *list, const uint8_t *packed, size_t size) {
    struct item_header header;
    struct unpacked_call item;
    while (list->next_echo < list->echoes.size) {
        const uint8_t *echo = list->echoes.data + list->next_echo;
        struct cursor in = {echo, list->echoes.data + list->echoes.size, false};
        if (!take(&in, &header, &item))
            return false;
        list->next_echo += (size_t)(in.at - echo);
        if ((size_t)(in.at - echo) == size && memcmp(echo, packed, size) == 0)
            return true;
    }
    return false;
}

bool list_calls_expects(const struct list_calls *list, const struct call *call) {
    struct list_calls copy = *list;
    struct bytes packed = {0};
    put((struct call *)call, &packed);
    bool expects = !packed.failed && is_echo(&copy, packed.data, packed.size);
    bytes_finish(&packed);
    return expects;
}

static void mark_latest_block(struct list_calls *list, bool leaves_no_values) {
    const struct item_header header = {CALL_glBeginEnd, leaves_no_values};
    list->has_array_draw = leaves_no_values;
    memcpy(list->calls.data + list->latest_block, &header, sizeof header);
}

bool list_calls_add(struct list_calls *list, const struct call *call) {
    size_t start = list->calls.size;
    put((struct call *)call, &list->calls);
    if (list->calls.failed)
        return true;
    if (is_echo(list, list->calls.data + start, list->calls.size - start)) {
        list->calls.size = start;
        mark_latest_block(list, false);
        return false;
    }
    if (call->info->id == CALL_glBeginEnd) {
        list->echoes.size = list->next_echo = 0;
        list->latest_block = start;
        block_visit_last_setters(call, put, &list->echoes);
        /* With positions alone there is no telling, and it matters only beside another. */
        mark_latest_block(list, list->echoes.size || list->has_array_draw);
    }
    return true;
}

bool list_calls_compile(const struct list_calls *list, GLuint name, GLenum mode,
                        function_finder find) {
    struct item_header header;
    struct unpacked_call item;
    bool is_whole = !list->calls.failed;
    gl.NewList(name, mode);
    for (struct cursor in = {list->calls.data, list->calls.data + list->calls.size, false};
         take(&in, &header, &item);) {
        api_function function = find(item.call.info);
        if (header.id == CALL_glBeginEnd)
            is_whole &= (header.leaves_no_values && block_play_as_arrays(&item.call)) ||
                        block_play(&item.call, find);
        else if (function)
            item.call.info->invoke(function, &item.call);
        else
            is_whole = false;
    }
    gl.EndList();
    return is_whole;
}
