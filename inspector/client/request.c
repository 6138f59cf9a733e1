#include "inspector/client/request.h"

int place_compare(struct place a, struct place b) {
    return a.frame != b.frame ? a.frame - b.frame : a.draw - b.draw;
}

void request_add(struct request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *fields = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    /* With a field left out it would be another question, and get a wrong answer. */
    bool is_whole = json_object_update_missing(fields, request->fields) == 0;
    request->fields =
        json_array_append_new(request->owner, fields) == 0 && is_whole ? fields : NULL;
}

void request_keep(struct request *kept, const struct request *request) {
    json_t *old = kept->fields;
    *kept = request ? *request : (struct request){0};
    json_incref(kept->fields);
    json_decref(old);
}

bool request_equals(const struct request *a, const struct request *b) {
    return place_compare(a->place, b->place) == 0 && a->digest == b->digest &&
           (a->fields == b->fields || json_equal(a->fields, b->fields));
}
