/* The files that every exported program carries. CMakeLists.txt lists them. */
#pragma once
#include <stddef.h>

struct embedded_file {
    const char *name;
    const unsigned char *contents;
    size_t size;
};

/* Ends with an empty row. */
extern const struct embedded_file embedded_files[];
