/* Writes each run of a display list as one list, as the player makes it. */
#include "core/gl/list_calls.h"
#include "replay/output/export/export.h"
#include "replay/player/call_forms.h"

static const struct list_run *run_at(const struct export *export) {
    return list_runs_at(&export->list_runs, export->position);
}

static void add_call(struct export *export, enum call_id id, const char *arguments) {
    outline_add(export, "%s(%s);", entry_points_use(export, &call_table[id]), arguments);
}

bool runs_begin_call(struct export *export, const struct call *call) {
    const struct list_run *run = run_at(export);
    if (!run)
        return true;
    if (!export->is_list_open) {
        text_append(&export->line, "%s(1, ", entry_points_use(export, &call_table[CALL_glNewList]));
        arguments_put_enum(export, NULL, run->is_executed ? GL_COMPILE_AND_EXECUTE : GL_COMPILE);
        c_put(&export->line, ");");
        outline_add_line(export);
        list_calls_restart(&export->listed);
        export->is_list_open = true;
    }
    return list_calls_add(&export->listed, call);
}

bool runs_block_leaves_no_values(struct export *export) {
    struct decoded_call next = {0};
    if (!export->is_list_open || !export->listed.echoes.size)
        return false;
    uint32_t at = export->position + 1, end = run_at(export)->end;
    while (at < end && capture_signature(export->capture, at)->info->flags & CALL_NOT_REPLAYED)
        at++;
    bool is_echoed = at < end && capture_decode(export->capture, at, sizeof(double[4]), &next) &&
                     next.call.info->flags & CALL_IN_BLOCK &&
                     list_calls_expects(&export->listed, &next.call);
    decoded_call_finish(&next);
    return !is_echoed;
}

void runs_end_call(struct export *export) {
    const struct list_run *run = export->is_list_open ? run_at(export) : NULL;
    if (!run || export->position + 1 < run->end)
        return;
    bool is_lenient = call_forms_expects_error(export->capture, export->position);
    export->is_list_open = false;
    if (is_lenient)
        outline_add(export, "allow_errors();");
    add_call(export, CALL_glEndList, "");
    if (!run->is_executed)
        add_call(export, CALL_glCallList, "1");
    if (is_lenient)
        outline_add(export, "forbid_errors();");
}
