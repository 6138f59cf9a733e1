/* The three functions of NVIDIA's management library that give a GPU's load. */
static int device;

int nvmlInit_v2(void) {
    device = 1;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **handle) {
    *handle = &device;
    return index || !device;
}

int nvmlDeviceGetUtilizationRates(void *handle, unsigned percent[2]) {
    percent[0] = 61;
    percent[1] = 7;
    return handle != &device;
}
