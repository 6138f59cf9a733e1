/* Fuzzes the checks that stand between a capture's arguments and the driver. */
#include "replay/player/run/execute.h"
#include "core/api/call_size.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/strict_driver.h"

/* A read-back may rightly take up to 2 GiB, which would only slow the search. */
static bool reads_a_lot(const struct call *call) {
    int last = call->info->arg_count - 1;
    size_t size = last >= 0 && call->info->args[last].shape == SHAPE_PACK_POINTER
                      ? call_arg_size(call, last)
                      : 0;
    return size > (size_t)16 << 20 && size <= CALL_MAX_DATA;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    if (!sample_open_records(&workspace, data, size))
        return 0;
    strict_driver_start();
    for (uint32_t i = 0; i < ARRAY_COUNT(struct stored_call, workspace.capture->calls); i++) {
        /* Fresh memory for each call, so that the sanitizer knows where its data ends. */
        struct decoded_call decoded = {0};
        struct bytes scratch = {0};
        if (capture_decode(workspace.capture, i, CALL_MAX_DATA, &decoded) &&
            !(decoded.call.info->flags & (CALL_NOT_REPLAYED | CALL_PSEUDO)) &&
            !reads_a_lot(&decoded.call) && check_call(&decoded.call, &scratch))
            strict_driver_run(&decoded.call);
        decoded_call_finish(&decoded);
        bytes_finish(&scratch);
    }
    workspace_finish(&workspace);
    return 0;
}
