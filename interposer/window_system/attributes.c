#include "interposer/window_system/attributes.h"
#include "interposer/track/tracker.h"
#include <stdlib.h>

static _Thread_local void *programs_list __attribute__((tls_model("initial-exec")));

int32_t attributes_find(const int32_t *list, int32_t end, int32_t key, int32_t fallback) {
    for (; list && *list != end; list += 2) {
        if (*list == key)
            fallback = list[1];
    }
    return fallback;
}

void attributes_drop(struct call *call, int32_t end, int32_t key) {
    union value *argument = &call->args[call->info->arg_count - 1];
    const int32_t *list = argument->p;
    size_t count = 0, kept = 0;
    if (!attributes_find(list, end, key, 0))
        return;
    while (list[count] != end)
        count += 2;
    int32_t *copy = tracker_allocate((count + 1) * sizeof *copy);
    if (!copy)
        return;
    for (size_t i = 0; i < count; i += 2) {
        if (list[i] != key) {
            copy[kept++] = list[i];
            copy[kept++] = list[i + 1];
        }
    }
    copy[kept] = end;
    programs_list = argument->p;
    argument->p = copy;
}

void attributes_restore(struct call *call) {
    union value *argument = &call->args[call->info->arg_count - 1];
    if (!programs_list)
        return;
    free(argument->p);
    argument->p = programs_list;
    programs_list = NULL;
}
