/* The calls that the user has marked. */
#include "inspector/model/inspector.h"

static long long bookmark_at(const struct inspector *inspector, size_t index) {
    return json_integer_value(json_array_get(inspector->bookmarks, index));
}

static size_t count_before(const struct inspector *inspector, long long call) {
    size_t count = 0;
    while (count < json_array_size(inspector->bookmarks) && bookmark_at(inspector, count) < call)
        count++;
    return count;
}

bool bookmarks_have(const struct inspector *inspector, long long call) {
    return count_before(inspector, call) < count_before(inspector, call + 1);
}

void bookmarks_toggle(struct inspector *inspector, long long call) {
    if (bookmarks_have(inspector, call))
        json_array_remove(inspector->bookmarks, count_before(inspector, call));
    else
        json_array_insert_new(inspector->bookmarks, count_before(inspector, call),
                              json_integer(call));
}

long long bookmarks_next(const struct inspector *inspector, long long call, int steps) {
    long long count = (long long)json_array_size(inspector->bookmarks),
              index = steps < 0 ? (long long)count_before(inspector, call) + steps
                                : (long long)count_before(inspector, call + 1) + steps - 1;
    return count ? bookmark_at(inspector, (size_t)((index % count + count) % count)) : NO_CALL;
}
