#include "replay/player/overrides/setting.h"
#include "core/base/text.h"
#include "replay/player/names.h"
#include "replay/player/portability.h"
#include "replay/player/state/state.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

void overrides_finish(struct bytes *overrides) {
    EACH_OF (struct override, override, *overrides) {
        free(override->name);
        free(override->value);
    }
    bytes_finish(overrides);
}

void overrides_set(struct player *player, struct bytes overrides) {
    overrides_finish(&player->overrides);
    bytes_finish(&player->overridden);
    player->overrides = overrides;
}

bool override_covers(const struct override *override, const struct capture *capture,
                     uint32_t call) {
    const struct draw *draw = capture_draw_of(capture, call);
    const struct frame *frame = draw ? capture_frame_of(capture, call) : NULL;
    if (!frame || (override->frame != OVERRIDE_ANY && override->frame != frame->number))
        return false;
    int64_t number = draw - ARRAY_OF(struct draw, capture->draws) - frame->first_draw;
    return override->first_draw == OVERRIDE_ANY ||
           (number >= override->first_draw && number <= override->last_draw);
}

bool override_is_state(const char *name) {
    return strncasecmp(name, "GL_", 3) == 0;
}

bool setting_keep_undo(struct setting *setting, const struct undo *undo) {
    bytes_append(&setting->player->undoing, undo, sizeof *undo);
    gl_take_error();
    return !setting->player->undoing.failed || error_set(&setting->error, "out of memory.");
}

void setting_note_name(struct setting *setting, const char *format, ...) {
    char name[2 * PROGRAM_NAME_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    bytes_append(&setting->player->overridden, name, strlen(name) + 1);
}

void setting_invoke(struct call call) {
    api_function function = functions_find(call.info);
    if (function)
        call.info->invoke(function, &call);
}

bool setting_was_taken(struct setting *setting) {
    GLenum error = gl_take_error();
    return !error ||
           error_set(&setting->error, "the driver refuses %s for %s, with %s.",
                     setting->override->value, setting->override->name, enum_name(NULL, error));
}

static bool apply(struct setting *setting, uint32_t flags) {
    const struct override *override = setting->override;
    GLuint programs[PROGRAM_MAX_STAGES];
    int count = flags & (CALL_DRAW | CALL_DISPATCH | CALL_RASTER)
                    ? programs_running(flags & CALL_DISPATCH, programs)
                    : 0;
    bool is_state = override_is_state(override->name), is_covered = false, is_set = false;
    for (int i = 0; i < count; i++) {
        setting->program = programs[i];
        if (override->program != OVERRIDE_ANY &&
            override->program != names_in_capture(setting->player, OBJECT_PROGRAM, programs[i]))
            continue;
        is_covered = true;
        is_set |= !is_state && (setting_apply_parameter(setting) || setting_apply_uniform(setting));
    }
    setting->program = 0;
    if (is_set || (!is_covered && override->program != OVERRIDE_ANY))
        return is_set;
    if (!is_state)
        return flags & (CALL_DRAW | CALL_RASTER) && setting_apply_parameter(setting);
    return setting_apply_state(setting) ||
           (!error_is_set(&setting->error) && setting_apply_fixed(setting));
}

void overrides_enter(struct player *player, uint32_t call) {
    EACH_OF (struct override, override, player->overrides) {
        const struct call_info *info = capture_signature(player->capture, call)->info;
        struct setting setting = {player, .override = override};
        if (!player->context || !info || !override_covers(override, player->capture, call))
            continue;
        override->was_applied |= apply(&setting, info->flags);
        if (!error_is_set(&override->error))
            override->error = setting.error;
        gl_take_error();
    }
}

void overrides_leave(struct player *player) {
    size_t count = ARRAY_COUNT(struct undo, player->undoing);
    if (count && player->context) {
        while (count--) {
            const struct undo *undo = &ARRAY_OF(struct undo, player->undoing)[count];
            undo->run(undo);
        }
        /* A buffer may have been written. */
        player->has_unfinished_work = true;
        gl_take_error();
    }
    bytes_finish(&player->undoing);
    player->overridden.size = 0;
}

const struct bytes *overrides_names(const struct player *player) {
    return &player->overridden;
}
