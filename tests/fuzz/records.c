/* Fuzzes the record decoder, the index and the printing of calls. */
#include "tests/fuzz/sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    if (sample_open_records(&workspace, data, size))
        sample_read(&workspace);
    workspace_finish(&workspace);
    return 0;
}
