/* A server of the Debug Adapter Protocol, which editors speak. It asks a replay process for one
 * log, and then moves through that. */
#pragma once
#include "core/protocol/server.h"
#include "core/protocol/step_moves.h"
#include <stdio.h>

#define ADAPTER_THREAD 1

struct adapter {
    FILE *out;
    json_int_t sequence;
    int line_shift, first_column; /* the client may count from 0 */
    json_t *events;               /* to send after the response */
    bool is_over;
    struct error error;

    json_t *launch;   /* its arguments, which the server's setup points into */
    json_t *request;  /* for the log */
    const char *host; /* for a launch that names none; NULL for this machine */
    char program[PATH_MAX];
    struct server server;
    struct step_log log;
    json_t *source; /* as the protocol describes one */
    size_t now;
    json_t *wanted;           /* the client's breakpoints, which the next point into */
    struct bytes breakpoints; /* struct step_breakpoint */
    bool stops_at_nan;
    json_t *references; /* the lists that a variablesReference names, from 1, until the next move */
};

/* Serves until the client leaves. False if its input makes no sense. */
bool adapter_serve(FILE *in, FILE *out, const char *host, struct error *error);

/* Takes the reference. */
void adapter_add_event(struct adapter *adapter, const char *event, json_t *body);
/* A line in the editor's debug console. */
void adapter_say(struct adapter *adapter, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Sets the error and returns NULL. */
json_t *adapter_fail(struct adapter *adapter, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Moves there, and tells the client. `description` may be NULL. */
void adapter_stop(struct adapter *adapter, size_t step, const char *reason,
                  const char *description);

/* Each of these gives the body of its response, or NULL with the error set. */
typedef json_t *(*adapter_handler)(struct adapter *adapter, json_t *arguments);

/* launch.c */
json_t *dap_launch(struct adapter *adapter, json_t *arguments);
json_t *dap_source(struct adapter *adapter, json_t *arguments);
/* moves.c */
json_t *dap_set_breakpoints(struct adapter *adapter, json_t *arguments);
json_t *dap_set_exception_breakpoints(struct adapter *adapter, json_t *arguments);
json_t *dap_configuration_done(struct adapter *adapter, json_t *arguments);
json_t *dap_move(struct adapter *adapter, enum step_move move, bool is_backwards);
json_t *dap_goto_targets(struct adapter *adapter, json_t *arguments);
json_t *dap_goto(struct adapter *adapter, json_t *arguments);
/* views.c */
json_t *dap_stack_trace(struct adapter *adapter, json_t *arguments);
json_t *dap_scopes(struct adapter *adapter, json_t *arguments);
json_t *dap_variables(struct adapter *adapter, json_t *arguments);
json_t *dap_evaluate(struct adapter *adapter, json_t *arguments);
/* console.c. For what is typed after a colon. */
json_t *dap_run_command(struct adapter *adapter, struct step_place place, const char *command);
