/* Finds this machine's copy of a file that a captured program ran. */
#pragma once
#include "replay/symbols/file.h"

/* Far more than a board's whole file system holds. */
#define SYMBOLS_MAX_FILES 2000000

/* From worst to best. */
enum symbols_match {
    SYMBOLS_MISSING,
    SYMBOLS_OTHER_BUILD, /* only files with another build id were found; none is used */
    SYMBOLS_UNVERIFIED,  /* neither side has a build id */
    SYMBOLS_FOUND,
};

struct found_symbols {
    enum symbols_match match;
    struct symbol_file *file; /* NULL unless it may be used */
};

/* Appends the paths of all files under `folder`, each with its NUL. Sets errno if it fails. */
bool symbols_list_folder(const char *folder, struct bytes *paths);
/* Tries those of `paths` with a like name, and then `path` itself and the system's debug files. */
struct found_symbols symbols_find(const char *path, struct cursor build_id,
                                  const struct bytes *paths);
