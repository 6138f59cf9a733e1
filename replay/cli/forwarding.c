#include "replay/cli/forwarding.h"
#include "replay/cli/progress_line.h"
#include "core/protocol/server.h"
#include "replay/query/unknown_fields.h"

struct forwarding {
    char program[PATH_MAX];
    struct server server;
    struct error ending; /* set once the process has gone; a new one would lack the edits */
};

static void finish(void *kept) {
    server_stop(&((struct forwarding *)kept)->server);
}

static const struct cache_kind kind = {sizeof(struct forwarding), finish};

bool forwarding_begin(struct workspace *workspace, const char *path, const char *host) {
    struct forwarding *forwarding = workspace_add_cache(workspace, &kind);
    if (!forwarding)
        return error_set(&workspace->error, "out of memory.");
    process_own_path(forwarding->program);
    forwarding->server.setup = (struct server_setup){forwarding->program, path, .host = host,
                                                     .on_progress = progress_line_follow};
    return true;
}

bool forwarding_is_on(const struct workspace *workspace) {
    return workspace_cached(workspace, &kind);
}

json_t *forwarding_ask(struct workspace *workspace, const char *query, const json_t *request) {
    struct forwarding *forwarding = workspace_cached(workspace, &kind);
    struct server *server = &forwarding->server;
    if (!error_is_set(&forwarding->ending)) {
        json_t *sent = unknown_fields_drop(query, request);
        json_object_set_new(sent, "query", json_string(query));
        bytes_resize(&workspace->payload, 0);
        json_t *answer = server_ask(server, sent, &workspace->payload, &workspace->error);
        if (server->process)
            return answer;
        error_set(&forwarding->ending, "no answer came from %s: %s", server->setup.host,
                  workspace->error.text);
    }
    workspace->error = forwarding->ending;
    return NULL;
}
