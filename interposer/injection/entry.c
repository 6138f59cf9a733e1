/* What NVTX and the CUDA driver call once they have loaded the library. */
#include "interposer/injection/parts.h"
#include <dlfcn.h>
#include <stdatomic.h>

#pragma GCC visibility push(default)
int InitializeInjectionNvtx2(nvtx_table_getter get_table);
int InitializeInjection(void);
#pragma GCC visibility pop

/* NULL in a process that has inherited the variables without the preloaded library. */
static const struct injection_host *find_host(void) {
    const struct injection_host *host = dlsym(RTLD_DEFAULT, INJECTION_HOST_SYMBOL);
    if (!host)
        dlerror();
    return host;
}

int InitializeInjectionNvtx2(nvtx_table_getter get_table) {
    const struct injection_host *host = find_host();
    return host ? host->attach_nvtx(get_table) : 0;
}

/* CUPTI may start the driver, which then calls this again. */
int InitializeInjection(void) {
    static _Atomic bool has_started;
    const struct injection_host *host = find_host();
    if (host && host->wants_cuda() && !atomic_exchange(&has_started, true))
        activity_start(host);
    return 1;
}
