/* What the author of a report marked: taken from its zip, and given to the next one. */
#include "inspector/model/inspector.h"
#include <stdio.h>
#include <string.h>

static bool is_zip(const char *path) {
    char start[2] = "";
    FILE *file = fopen(path, "rbe");
    bool was_read = file && fread(start, sizeof start, 1, file) == 1;
    if (file)
        fclose(file);
    return was_read && memcmp(start, "PK", 2) == 0;
}

/* A server on another machine is sent the capture alone. */
static struct reply *ask_this_machine(const struct inspector *inspector) {
    struct worker *worker = is_zip(inspector->path) ? worker_create(&inspector->local) : NULL;
    bool has_ended;
    if (!worker)
        return NULL;
    json_t *request = json_pack("{s:s}", "query", "info");
    worker_send(worker, request, NULL);
    json_decref(request);
    worker_wait(worker);
    struct reply *reply = worker_take(worker, &has_ended);
    worker_destroy(worker);
    return reply;
}

void marks_restore(struct inspector *inspector) {
    struct reply *info =
        inspector->host ? ask_this_machine(inspector) : reply_retain(inspector->info);
    const json_t *marks = json_object_get(reply_result(info), "report"),
                 *pixel = json_object_get(marks, "pixel");
    inspector->report = json_is_object(marks) ? json_deep_copy(marks) : json_object();
    json_array_extend(inspector->bookmarks, json_object_get(marks, "bookmarks"));
    if (json_is_integer(json_object_get(marks, "call")))
        inspector_select_call(inspector, field_integer(marks, "call"));
    if (json_is_object(pixel))
        inspector->pixel =
            (struct pixel){(int)field_integer(pixel, "x"), (int)field_integer(pixel, "y"), 1};
    reply_release(info);
}

json_t *marks_describe(const struct inspector *inspector) {
    json_t *fields = json_pack("{s:s,s:O}", "note", field_or_empty(inspector->report, "note"),
                               "bookmarks", inspector->bookmarks);
    if (inspector->call != NO_CALL)
        json_object_set_new(fields, "call", json_integer(inspector->call));
    else
        json_object_set_new(fields, "frame", json_integer(inspector_frame(inspector)->number));
    if (inspector->call == NO_CALL && inspector->place.draw != NO_DRAW)
        json_object_set_new(fields, "draw", json_integer(inspector->place.draw));
    if (inspector->pixel.clicks)
        json_object_update_new(
            fields, json_pack("{s:i,s:i}", "x", inspector->pixel.x, "y", inspector->pixel.y));
    return fields;
}
