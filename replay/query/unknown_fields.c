#include "replay/query/unknown_fields.h"
#include "core/base/message.h"
#include "core/base/nearest.h"
#include "core/base/text.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"

/* A list of a thousand items may repeat one slip in each. */
#define MAX_NAMED 32

struct search {
    struct bytes known; /* as query_list_fields gives them */
    json_t *found;      /* NULL to drop them instead */
};

/* The fields of the items of `list`, or with "" those of the request itself. */
static struct bytes fields_within(const char *known, const char *list) {
    struct bytes names = {0};
    size_t length = strlen(list);
    for (const char *at = known; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        if (length && (strncmp(at, list, length) != 0 || at[length] != '.'))
            continue;
        const char *name = length ? at + length + 1 : at;
        text_append(&names, " %.*s", (int)strcspn(name, " ."), name);
    }
    return names;
}

static bool is_among(const char *field, const char *names) {
    return !strchr(field, ' ') && word_is_among(field, names);
}

static void search_object(struct search *search, json_t *object, const char *names,
                          const char *path) {
    const char *field;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, field, value) {
        if (is_among(field, names) || json_array_size(search->found) == MAX_NAMED)
            continue;
        if (!search->found) {
            json_object_del(object, field);
            continue;
        }
        struct name nearest = nearest_name(field, names);
        json_array_append_new(search->found,
                              json_pack("{s:s+,s:o}", "field", path, field, "nearest",
                                        describe_text(*nearest.text ? nearest.text : NULL)));
    }
}

static void search_list(struct search *search, json_t *request, const char *list) {
    struct bytes names = fields_within(text_of(&search->known), list);
    json_t *item;
    FOR_EACH (item, *list && names.size ? request : NULL, list) {
        char path[sizeof(struct name) + 32];
        snprintf(path, sizeof path, "%s[%zu].", list, item_index);
        search_object(search, item, text_of(&names), path);
    }
    bytes_finish(&names);
}

static void search_request(const char *query, json_t *request, json_t *found) {
    struct search search = {.found = found};
    const char *field;
    json_t *value;
    if (query_list_fields(query, &search.known)) {
        struct bytes names = fields_within(text_of(&search.known), "");
        search_object(&search, request, text_of(&names), "");
        json_object_foreach(request, field, value) {
            if (json_is_array(value))
                search_list(&search, request, field);
        }
        bytes_finish(&names);
    }
    bytes_finish(&search.known);
}

json_t *unknown_fields_name(const char *query, json_t *request) {
    json_t *found = json_array(), *item;
    size_t index;
    if (found)
        search_request(query, request, found);
    json_array_foreach(found, index, item) {
        const char *nearest = field_text(item, "nearest");
        message("the %s query has no field \"%.100s\", so it was ignored.%s%s%s", query,
                field_text(item, "field"), nearest ? " Did you mean \"" : "",
                nearest ? nearest : "", nearest ? "\"?" : "");
    }
    if (json_array_size(found))
        return found;
    json_decref(found);
    return NULL;
}

json_t *unknown_fields_drop(const char *query, const json_t *request) {
    json_t *copy = json_deep_copy(request);
    search_request(query, copy, NULL);
    return copy;
}
