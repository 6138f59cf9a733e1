/* Fuzzes the order and the contents of chunks, as the flight recorder's segments have them. */
#include "tests/fuzz/sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    if (sample_open_chunks(&workspace, data, size))
        sample_read(&workspace);
    workspace_finish(&workspace);
    return 0;
}
