/* Runs the main function of a plug-in, whose GL libraries nothing else can see. PLUGIN_OPEN may
 * hold "lazy", "deep" and "namespace", for how to open it, and "again" to open it a second time. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int is_asked(const char *word) {
    const char *words = getenv("PLUGIN_OPEN");
    return words && strstr(words, word);
}

static void *open_plugin(const char *path) {
    int mode = (is_asked("lazy") ? RTLD_LAZY : RTLD_NOW) | (is_asked("deep") ? RTLD_DEEPBIND : 0);
    return is_asked("namespace") ? dlmopen(LM_ID_NEWLM, path, mode) : dlopen(path, mode);
}

int main(int argc, char **argv) {
    void *plugin = argc > 1 ? open_plugin(argv[1]) : NULL;
    if (plugin && is_asked("again") && dlsym(plugin, "main") && dlclose(plugin) == 0)
        plugin = open_plugin(argv[1]);
    int (*run)(int, char **) = plugin ? (int (*)(int, char **))dlsym(plugin, "main") : NULL;
    if (!run) {
        fprintf(stderr, "%s\n", dlerror());
        return 99;
    }
    return run(argc - 1, argv + 1);
}
