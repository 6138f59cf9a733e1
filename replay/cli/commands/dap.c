/* jgfx dap. */
#include "replay/cli/command.h"
#include "replay/cli/dap/adapter.h"

static enum exit_code run_dap(struct workspace *workspace, json_t *request) {
    struct error error;
    (void)workspace;
    return adapter_serve(stdin, stdout, field_text(request, "host"), &error) ? EXIT_FINE
                                                                             : command_fail(&error);
}

const struct command dap_command = {
    "dap",
    "Lets an editor step a shader: speaks the Debug Adapter Protocol on standard input and output.",
    "printf 'Content-Length: "
    "49\\r\\n\\r\\n{\"seq\":1,\"type\":\"request\",\"command\":\"initialize\"}' | jgfx dap",
    (const struct option_row[]){
        NO_FILE,
        OWN_ON_OPTION("replay on this machine's GPU, through ssh, unless a launch names another"),
        {0}},
    run_dap,
};
