/* usage: step_forward FILE
 *
 * Asks for the state of every draw in turn, twice, and prints how many draws were executed. */
#include "replay/cli/features.h"
#include "replay/query/query.h"
#include <stdio.h>

int main(int argc, char **argv) {
    struct workspace workspace = {0};
    features_register();
    if (argc != 2 || !(workspace.capture = capture_open(argv[1], &workspace.error)))
        return 2;
    bool is_fine = true;
    for (size_t i = 0; is_fine && i < 2 * ARRAY_COUNT(struct draw, workspace.capture->draws); i++) {
        json_t *request = json_pack(
                   "{s:I}", "call",
                   (json_int_t)ARRAY_OF(struct draw, workspace.capture->draws)[i / 2].call),
               *answer = query_run(&workspace, "state", request);
        is_fine = answer;
        json_decref(answer);
        json_decref(request);
    }
    if (is_fine && workspace.player)
        printf("%llu\n", (unsigned long long)player_counts(workspace.player).actions);
    workspace_finish(&workspace);
    return !is_fine;
}
