/* What the preloaded library and libjgfx-injection.so know of each other. NVTX and the CUDA driver
 * load the second by the paths in these variables, and it alone loads CUPTI. */
#pragma once
#include "core/format/event.h"

#define INJECTION_NAME "libjgfx-injection.so"
#define NVTX_VARIABLE "NVTX_INJECTION64_PATH"
#define CUDA_VARIABLE "CUDA_INJECTION64_PATH"
/* Not exported: the preloaded library answers dlsym for it, with a `struct injection_host`. */
#define INJECTION_HOST_SYMBOL "jgfx_injection_host"

typedef const void *(*nvtx_table_getter)(uint32_t table);
/* Hands over the work that CUDA has finished. A file is about to be closed if `is_last`. */
typedef void (*cuda_flusher)(bool is_last);

struct injection_host {
    int (*attach_nvtx)(nvtx_table_getter get_table);
    bool (*wants_cuda)(void);
    void (*take_flusher)(cuda_flusher flush);
    void (*report_cuda_problem)(const char *sentence);
    /* Work that ended before this time is of no use. It is 0 outside the frames. */
    int64_t (*wanted_since)(void);
    void (*add_cuda_span)(const struct event *event);
    void (*note_losses)(uint32_t count);
};
