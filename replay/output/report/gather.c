/* Gets from replay all that it can give. A call that crashes the driver is left out. */
#include "core/protocol/server.h"
#include "replay/player/activity.h"
#include "replay/query/describe.h"
#include "replay/output/report/extras.h"
#include "replay/output/report/report.h"

#define DEFAULT_PATIENCE 60
/* Between calls there is less to tell slow work from none. */
#define IDLE_PATIENCE_FACTOR 10
/* Each costs another replay, and a bad shader crashes every draw that uses it. */
#define MAX_SKIPPED 3
#define PROFILE_ROUNDS 3

struct gathering {
    struct server server;
    struct error error; /* of the latest failure */
    json_t *facts, *skipped;
    struct bytes *records;
    json_int_t picture_size, last_call; /* of the "steps" that was answered */
    double from, to;                    /* the share of the whole that the present query is */
};

static void note_progress(void *data, const struct server_progress *progress) {
    struct gathering *gathering = data;
    double done = progress->percent / 100.0;
    float whole = (float)(gathering->from + done * (gathering->to - gathering->from));
    if (whole > activity.done)
        activity.done = whole;
}

static void add_problem(struct gathering *gathering, const char *consequence) {
    json_int_t call = gathering->server.process ? -1 : gathering->server.ending.blamed_call;
    size_t length = strlen(gathering->error.text);
    if (length && gathering->error.text[length - 1] == '.')
        gathering->error.text[length - 1] = '\0';
    json_array_append_new(json_object_get(gathering->facts, "problems"),
                          json_pack("{s:o,s:o?,s:s}", "cause", describe_text(gathering->error.text),
                                    "call", call < 0 ? NULL : json_integer(call), "consequence",
                                    consequence));
}

static bool send_edits(struct gathering *gathering, bool is_careful) {
    json_t *answer = server_ask(&gathering->server,
                                json_pack("{s:s,s:O,s:b}", "query", "edits", "skip",
                                          gathering->skipped, "careful", is_careful),
                                NULL, &gathering->error);
    json_decref(answer);
    return answer;
}

/* False unless the replay got to the end. */
static bool gather_steps(struct gathering *gathering, json_int_t picture_size) {
    struct bytes *records = gathering->records;
    const struct server *server = &gathering->server;
    json_int_t last_call = NO_CALL;
    while (send_edits(gathering, true)) {
        json_t *answer = server_ask(&gathering->server,
                                    json_pack("{s:s,s:I,s:I}", "query", "steps", "picture_size",
                                              picture_size, "last_call", last_call),
                                    records, &gathering->error);
        if (answer) {
            json_object_set_new(gathering->facts, "steps", answer);
            gathering->picture_size = picture_size;
            gathering->last_call = last_call;
            return last_call == NO_CALL;
        }
        records->size = 0;
        if (!server->process && server->ending.blamed_call >= 0 && last_call == NO_CALL) {
            json_array_append_new(gathering->skipped, json_integer(server->ending.blamed_call));
            if (server->ending.has_hung || json_array_size(gathering->skipped) == MAX_SKIPPED)
                last_call = server->ending.blamed_call;
            add_problem(gathering,
                        last_call == NO_CALL
                            ? "That call was left out of the replay, so later pictures lack it."
                            : "The replay stops there, without that call, and there are no "
                              "findings or replay times.");
        } else if (picture_size && !server->ending.has_hung) {
            picture_size = 0;
            add_problem(gathering, "The replay was run again without pictures.");
        } else {
            break;
        }
    }
    add_problem(gathering, "Nothing was replayed: this report has only what the device recorded.");
    return false;
}

static void gather_answer(struct gathering *gathering, const char *query, double until,
                          const char *consequence) {
    gathering->from = gathering->to;
    gathering->to = until;
    json_t *answer =
        send_edits(gathering, false)
            ? server_ask(
                  &gathering->server,
                  json_pack("{s:s,s:o*}", "query", query, "rounds",
                            strcmp(query, "profile") == 0 ? json_integer(PROFILE_ROUNDS) : NULL),
                  NULL, &gathering->error)
            : NULL;
    if (answer)
        json_object_set_new(gathering->facts, query, answer);
    else
        add_problem(gathering, consequence);
}

static void gather_extras(struct gathering *gathering, void (*gather)(const struct extras *),
                          const char *consequence) {
    json_int_t size = gathering->picture_size;
    if (!size || !gathering->server.process)
        return;
    gather(&(struct extras){
        &gathering->server, &gathering->error, gathering->facts, gathering->records,
        size < PLAYER_MAX_SIDE ? (int)size : PLAYER_MAX_SIDE, gathering->last_call});
    if (!gathering->server.process)
        add_problem(gathering, consequence);
}

void gather_replay(const char *path, const json_t *request, json_t *facts, struct bytes *records) {
    const json_t *size = json_object_get(request, "picture_size");
    double patience =
        field_integer(request, "patience") ? field_number(request, "patience") : DEFAULT_PATIENCE;
    char program[PATH_MAX];
    process_own_path(program);
    struct gathering gathering = {
        .server.setup = {program, path, field_text(request, "host"), .patience = patience,
                         .idle_patience = patience * IDLE_PATIENCE_FACTOR,
                         .on_progress = note_progress, .data = &gathering},
        .facts = facts,
        .skipped = json_array(),
        .records = records,
        .to = 0.7};
    bool is_whole = gather_steps(&gathering, size ? json_integer_value(size) : REPORT_PICTURE_SIZE);
    gather_extras(&gathering, close_ups_gather, "Some marked draws lack their true values.");
    if (is_whole) {
        /* A verdict on an edited replay would say nothing about the capture. */
        if (!json_array_size(gathering.skipped))
            gather_answer(&gathering, "check", 0.75,
                          "The replay was not compared with the device.");
        gather_extras(&gathering, differences_gather, "Some frames do not show where they differ.");
        gather_answer(&gathering, "findings", 0.85, "There are no findings.");
        gather_answer(&gathering, "profile", 0.95, "There are no replay times.");
    }
    server_stop(&gathering.server);
    json_decref(gathering.skipped);
}
