/* Runs the main function of a plug-in, whose GL libraries nothing else can see. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*run)(int, char **) = plugin ? (int (*)(int, char **))dlsym(plugin, "main") : NULL;
    if (!run) {
        fprintf(stderr, "%s\n", dlerror());
        return 99;
    }
    return run(argc - 1, argv + 1);
}
