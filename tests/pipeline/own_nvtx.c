#include "own_nvtx.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#define MODULES 7
#define SLOTS 16

typedef void (*function)(void);

static function functions[MODULES][SLOTS], *slots[MODULES][SLOTS + 1];

static int get_module(int module, function ***table, unsigned *size) {
    for (int slot = 1; slot < SLOTS; slot++)
        slots[module][slot] = &functions[module][slot];
    *table = slots[module];
    *size = SLOTS;
    return 1;
}

static const void *get_table(uint32_t number) {
    static const struct {
        size_t size;
        int (*get_module)(int module, function ***table, unsigned *size);
    } callbacks = {sizeof callbacks, get_module};
    return number == 1 ? &callbacks : NULL;
}

static void load_tool(void) {
    const char *path = getenv("NVTX_INJECTION64_PATH");
    void *tool = path ? dlopen(path, RTLD_LAZY) : NULL;
    int (*start)(const void *(*)(uint32_t)) = tool ? dlsym(tool, "InitializeInjectionNvtx2") : NULL;
    if (start)
        start(get_table);
}

static long do_nothing(void) {
    return 0;
}

function own_nvtx_function(int module, int slot) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_tool);
    return functions[module][slot] ? functions[module][slot] : (function)do_nothing;
}
