/* The names of a program's uniforms, attributes and outputs, before and after a repair. */
#include "core/base/hash.h"
#include "replay/glsl/fix.h"

void repair_rename(const struct repair *repair, const char *name, struct bytes *renamed) {
    while (*name) {
        size_t word = strcspn(name, ".["), part = strcspn(name, ".");
        part += name[part] == '.';
        bool is_renamed = repair && map_get(&repair->renamed, hash_bytes(name, word, 0));
        text_append(renamed, "%s%.*s", is_renamed ? RENAMED_PREFIX : "", (int)part, name);
        name += part;
    }
}

void repair_restore_name(char *name) {
    const size_t length = strlen(RENAMED_PREFIX);
    while ((name = strstr(name, RENAMED_PREFIX)))
        memmove(name, name + length, strlen(name + length) + 1);
}

/* Whether the set has the name without its subscripts, or with `is_root` just its first word. */
static bool has_name(const struct map *set, const char *name, bool is_root) {
    struct bytes plain = {0};
    while (*name && !(is_root && plain.size)) {
        text_append(&plain, "%s%.*s", plain.size ? "." : "", (int)strcspn(name, ".["), name);
        name += strcspn(name, ".");
        name += *name == '.';
    }
    if (plain.size)
        repair_restore_name((char *)plain.data);
    bool is_there = map_get(set, fix_hash(text_of(&plain)));
    bytes_finish(&plain);
    return is_there;
}

bool repair_was_external(const struct repair *repair, const char *uniform) {
    return has_name(&repair->external_samplers, uniform, false);
}

bool repair_was_initialized(const struct repair *repair, int stage, const char *uniform) {
    return has_name(&repair->initialized[stage], uniform, true);
}
