/* The shaders among the user's edits, and the files that they follow. */
#pragma once
#include "inspector/model/inspector.h"
#include "core/base/error.h"

/* All edits travel in one request, which may have 1 MiB. */
#define MAX_EDITED_BYTES (400 << 10)

/* A shader goes by a call that uses it. */
struct shader_name {
    long long call;
    char stage[16];
};

/* For one of the state's shaders. It stays the same from draw to draw once that has an edit. */
struct shader_name shader_name_of(const json_t *state, const json_t *shader);
/* Takes the reference. NULL brings back the captured shader. */
void shader_edits_set(struct inspector *inspector, const struct shader_name *name, json_t *source);
/* What a worker made of the edit, or NULL if there is none, or not yet. */
const json_t *shader_edits_outcome(const struct inspector *inspector,
                                   const struct shader_name *name);

/* shader_files.c */

/* Makes the file the shader's edit, now and whenever it is saved. One that does not exist is first
 * written from `source`.  */
bool shader_files_watch(struct inspector *inspector, const struct shader_name *name,
                        const char *path, const json_t *source, struct error *error);
/* The file that the shader follows, or NULL. `problem` is why it could not be read last, or "". */
const char *shader_files_path(struct inspector *inspector, const struct shader_name *name,
                              const char **problem);
/* NULL stops them all. */
void shader_files_stop(struct inspector *inspector, const struct shader_name *name);
/* Takes in the files that have been saved. */
void shader_files_update(struct inspector *inspector);
