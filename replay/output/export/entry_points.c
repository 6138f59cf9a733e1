/* Which name an exported call goes by, and how the program comes by the function. The calls of
 * OpenGL ES 3.2 are linked, and all others are looked up. */
#include "core/api/providers.h"
#include "replay/output/export/export.h"

#define PROVIDERS_END (providers + provider_count)

/* NULL for a call of OpenGL ES 3.2. */
static const char *es_extension_of(const struct call_info *info) {
    for (size_t i = 0; i < provider_count && providers[i].api == API_GLES2; i++) {
        if (providers[i].id == info->id)
            return providers[i].version ? NULL : providers[i].name;
    }
    return NULL;
}

static bool is_in_version(const struct export *export, const struct provider *row) {
    struct context_kind kind = export->context->kind;
    return row->version && (row->version <= kind.version || kind.profile == PROFILE_ES1);
}

/* The name in the context's version; or else the program's own, an extension's, a later version's.
 */
static const struct call_info *desktop_name(const struct export *export,
                                            const struct call_info *info) {
    const struct call_info *best = NULL;
    int highest = 0;
    for (const struct provider *row = providers; row < PROVIDERS_END; row++) {
        int rank = is_in_version(export, row) ? 4 : row->version ? 1 : row->id == info->id ? 3 : 2;
        if (row->api == API_GL && call_table[row->id].canonical == info->canonical &&
            rank > highest) {
            best = &call_table[row->id];
            highest = rank;
        }
    }
    return best;
}

const struct call_info *entry_points_choose(struct export *export, const struct call_info *info) {
    const struct call_info **chosen = &export->desktop_names[info->canonical];
    if (!export_is_on_desktop(export))
        return &call_table[info->canonical];
    return *chosen ? *chosen : (*chosen = desktop_name(export, info));
}

bool entry_points_is_core(const struct export *export, const struct call_info *chosen) {
    enum provider_api api = export_is_on_desktop(export) ? API_GL : API_GLES2;
    for (const struct provider *row = providers; row < PROVIDERS_END; row++) {
        if (row->api == api && row->id == chosen->id)
            return api == API_GL ? is_in_version(export, row) : row->version != 0;
    }
    return false;
}

const char *entry_points_use(struct export *export, const struct call_info *info) {
    const struct call_info *chosen = entry_points_choose(export, info);
    (export_is_on_desktop(export) ? export->is_called_on_desktop : export->is_called)[chosen->id] =
        true;
    return chosen->name;
}

static const char *type_of(const struct arg_info *arg) {
    if (arg->shape != SHAPE_SCALAR)
        return arg->is_output || arg->shape == SHAPE_PACK_POINTER ? "void *" : "const void *";
    return arg->object == OBJECT_SYNC ? "GLsync" : c_number_type(arg);
}

/* The headers of desktop OpenGL clash with those of OpenGL ES, so the program goes without. */
static void declare(struct export *export, const struct call_info *info) {
    struct bytes pointer = {0};
    text_append(&pointer, "%s (*%s)(%s", type_of(info->result), info->name,
                info->arg_count ? "" : "void");
    for (int i = 0; i < info->arg_count; i++)
        text_append(&pointer, "%s%s", i ? ", " : "", type_of(&info->args[i]));
    /* Some libGLESv2 have a function of the same name. */
    text_append(&export->header, "#define %s pointer_to_%s\nextern %s);\n", info->name, info->name,
                text_of(&pointer));
    text_append(&export->definitions, "%s);\n", text_of(&pointer));
    export->header.failed |= pointer.failed;
    bytes_finish(&pointer);
}

void entry_points_declare(struct export *export, struct bytes *lookups) {
    for (const struct call_info *info = call_table; info < call_table + CALL_COUNT; info++) {
        const char *extension = export->is_called[info->id] ? es_extension_of(info) : NULL,
                   *separator = "";
        if (export->is_called_on_desktop[info->id]) {
            text_append(lookups, "    LOOK_UP(desktop_function, %s, \"", info->name);
            for (const struct provider *row = providers; row < PROVIDERS_END; row++) {
                if (row->api == API_GL && row->id == info->id)
                    text_append(lookups, "%s%s", separator, row->name), separator = " or ";
            }
            c_put(lookups, "\");\n");
        } else if (extension) {
            text_append(lookups, "    LOOK_UP(extension_function, %s, \"%s\");\n", info->name,
                        extension);
        } else {
            continue;
        }
        declare(export, info);
    }
}
