/* Fuzzes whole files. This build takes any checksum as right. */
#include "tests/fuzz/sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct workspace workspace = {0};
    if (sample_open_file(&workspace, data, size))
        sample_read(&workspace);
    workspace_finish(&workspace);
    return 0;
}
