/* The toolkit's folder is seldom on the loader's path, and each version has another soname. */
#include "interposer/injection/parts.h"
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#define NAME "libcupti.so"

static const char usual_folders[] =
    "/usr/local/cuda/lib64:/usr/local/cuda/extras/CUPTI/lib64:/usr/local/cuda/lib:"
    "/usr/local/cuda-*/lib64:/usr/local/cuda-*/extras/CUPTI/lib64:/usr/lib/*-linux-gnu:/usr/lib";

static int match_loaded(struct dl_phdr_info *library, size_t size, void *path) {
    (void)size;
    return strncmp(basename(library->dlpi_name), NAME, strlen(NAME)) == 0
               ? snprintf(path, PATH_MAX, "%s", library->dlpi_name)
               : 0;
}

static void *open_in(const char *folders, bool *has_seen_one) {
    void *library = NULL;
    for (const char *at = folders; at && *at && !library; at += *at == ':') {
        char pattern[PATH_MAX];
        glob_t found = {0};
        int length = (int)strcspn(at, ":");
        snprintf(pattern, sizeof pattern, "%.*s/" NAME "*", length, at);
        at += length;
        if (!length || glob(pattern, 0, NULL, &found) != 0)
            continue;
        *has_seen_one = true;
        for (size_t i = 0; i < found.gl_pathc && !library; i++)
            library = dlopen(found.gl_pathv[i], RTLD_LAZY);
        globfree(&found);
    }
    return library;
}

void *cupti_open(const char **problem) {
    char loaded[PATH_MAX];
    const char *named = getenv("JGFX_CUPTI");
    bool has_seen_one = false;
    if (named && *named) {
        *problem = "the CUPTI that JGFX_CUPTI names cannot be loaded" LACKS
                   "Give the whole path of a " NAME ", or unset the variable.";
        return dlopen(named, RTLD_LAZY);
    }
    /* Two copies in one process would both claim the driver. */
    void *library = dl_iterate_phdr(match_loaded, loaded) ? dlopen(loaded, RTLD_LAZY) : NULL;
    library = library ? library : open_in(getenv("LD_LIBRARY_PATH"), &has_seen_one);
    library = library ? library : open_in(usual_folders, &has_seen_one);
    *problem = has_seen_one ? "CUPTI was found but cannot be loaded" LACKS "Run ldd on " NAME
                              " to see what it lacks."
                            : "CUPTI (" NAME ") was not found" LACKS
                              "Install the toolkit's cuda-cupti package, or name the file with "
                              "--env JGFX_CUPTI=PATH.";
    return library;
}
