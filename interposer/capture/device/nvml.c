/* Thor has no file for its GPU's load. The library is loaded by name,
 * since few machines have it. */
#include "interposer/capture/device/sources.h"
#include <dlfcn.h>
#include <stddef.h>

struct utilization {
    unsigned gpu, memory;
};

static void *device;
static int (*read_utilization)(void *device, struct utilization *utilization);

/* Each of its functions returns 0 for success. */
static void open_device(void) {
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    if (!library)
        return;
    int (*start)(void) = dlsym(library, "nvmlInit_v2");
    int (*find)(unsigned index, void **device) = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    if (start && find && start() == 0 && find(0, &device) == 0)
        read_utilization = dlsym(library, "nvmlDeviceGetUtilizationRates");
}

int nvml_gpu_load(void) {
    static bool has_tried;
    struct utilization utilization;
    if (!has_tried)
        open_device();
    has_tried = true;
    if (!read_utilization || read_utilization(device, &utilization) != 0 || utilization.gpu > 100)
        return -1;
    return (int)utilization.gpu;
}
