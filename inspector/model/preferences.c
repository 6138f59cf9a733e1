#include "inspector/model/preferences.h"
#include "inspector/client/phrase.h"
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_RECENT_FILES 10

static json_t *preferences;

static struct phrase settings_folder(void) {
    const char *chosen = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    return chosen && *chosen == '/' ? phrase_format("%s", chosen)
                                    : phrase_format("%s/.config", home ? home : "");
}

static struct phrase file_path(void) {
    return phrase_format("%s/jgfx-inspect.json", settings_folder().text);
}

void preferences_load(void) {
    preferences = json_load_file(file_path().text, 0, NULL);
    if (!json_is_array(preferences_recent_files())) {
        json_decref(preferences);
        preferences = json_pack("{s:[]}", "recent_files");
    }
}

/* By renaming, since two windows may close at once. */
void preferences_save(void) {
    struct phrase draft = phrase_format("%s.%d", file_path().text, getpid());
    mkdir(settings_folder().text, 0700);
    if (json_dump_file(preferences, draft.text, JSON_INDENT(2) | JSON_REAL_PRECISION(4)) != 0 ||
        rename(draft.text, file_path().text) != 0)
        unlink(draft.text);
}

float preferences_number(const char *name, float fallback, float least, float most) {
    const json_t *value = json_object_get(preferences, name);
    double number = json_number_value(value);
    return json_is_number(value) && number >= least && number <= most ? (float)number : fallback;
}

void preferences_set_number(const char *name, float value) {
    json_object_set_new(preferences, name, json_real(value));
}

const json_t *preferences_recent_files(void) {
    return json_object_get(preferences, "recent_files");
}

void preferences_add_recent_file(const char *path) {
    char whole[PATH_MAX];
    json_t *files = json_object_get(preferences, "recent_files"),
           *added = realpath(path, whole) ? json_string(whole) : NULL;
    for (size_t i = json_array_size(files); added && i--;) {
        if (i >= MAX_RECENT_FILES - 1 || json_equal(json_array_get(files, i), added))
            json_array_remove(files, i);
    }
    json_array_insert_new(files, 0, added);
    preferences_save();
}
