#include "interposer/track/named_strings.h"
#include "core/api/call_size.h"
#include "interposer/common/session.h"
#include <stdlib.h>
#include <string.h>

static struct map groups; /* by id, owned: struct string_changes */

struct string_changes *named_strings_changes(void) {
    return map_get_pointer(&groups, this_thread.context->group->id);
}

uint32_t named_strings_count(void) {
    const struct string_changes *changes = named_strings_changes();
    return changes ? (uint32_t)ARRAY_COUNT(struct named_string *, changes->list) : 0;
}

const struct named_string *named_strings_find(const struct named_string *like, uint32_t count) {
    const struct string_changes *changes = named_strings_changes();
    while (count--) {
        const struct named_string *other = ARRAY_OF(struct named_string *, changes->list)[count];
        if (other->name_size == like->name_size &&
            memcmp(other->data, like->data, (size_t)like->name_size) == 0)
            return other;
    }
    return NULL;
}

static size_t size_of(const struct named_string *string) {
    return sizeof *string + (size_t)string->name_size + (size_t)string->text_size;
}

void named_strings_finish(const struct share_group *group) {
    struct string_changes *changes = map_get_pointer(&groups, group->id);
    if (!changes)
        return;
    EACH_OF (struct named_string *, string, changes->list) {
        budget_give_back(BUDGET_PROGRAMS, size_of(*string));
        free(*string);
    }
    bytes_finish(&changes->list);
    tracker_put_owned(&groups, group->id, NULL);
}

static bool changes_nothing(const struct named_string *string) {
    const struct named_string *old = named_strings_find(string, named_strings_count());
    return old && size_of(old) == size_of(string) && memcmp(old, string, size_of(old)) == 0;
}

static void after_change(struct call *call) {
    bool is_deleted = call->info->id == CALL_glDeleteNamedStringARB;
    int name = call_arg_index(call->info, "name"), text = call->info->arg_count - 1;
    size_t name_size = call_arg_size(call, name),
           text_size = is_deleted ? 0 : call_arg_size(call, text);
    if (!named_strings_changes())
        tracker_put_owned(&groups, this_thread.context->group->id,
                          tracker_allocate(sizeof(struct string_changes)));
    struct string_changes *changes = named_strings_changes();
    struct named_string *string =
        changes ? tracker_allocate(sizeof *string + name_size + text_size) : NULL;
    if (!string)
        return;
    string->is_deleted = is_deleted;
    string->name_size = (GLint)name_size;
    string->text_size = (GLint)text_size;
    memcpy(mempcpy(string->data, call->args[name].p, name_size), call->args[text].p, text_size);
    if (changes_nothing(string) || !budget_take(BUDGET_PROGRAMS, size_of(string))) {
        free(string);
        return;
    }
    bytes_append(&changes->list, (const void *)&string, sizeof(struct named_string *));
    /* The call itself is in the capture. */
    if (session.is_recording) {
        changes->saved_epoch = session.epoch;
        changes->saved_count = named_strings_count();
    }
}

const struct hook named_string_hooks[] = {
    {CALL_glNamedStringARB, .after = after_change, .needs_success = true},
    {CALL_glDeleteNamedStringARB, .after = after_change, .needs_success = true},
    {0},
};
