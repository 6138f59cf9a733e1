/* Searches a list of any kind whose keys rise. */
#pragma once

typedef double bisect_key(const void *list, int index);

/* The first index from `low` on whose key is at least `value`, or else `end`. */
static inline int bisect(bisect_key *key, const void *list, int low, int end, double value) {
    while (low < end) {
        int middle = low + (end - low) / 2;
        if (key(list, middle) < value)
            low = middle + 1;
        else
            end = middle;
    }
    return low;
}
