#include "interposer/record/multi_draw.h"
#include "core/gl/buffer.h"
#include "core/gl/draw_id.h"
#include "core/gl/program_interface.h"
#include "emit.h"
#include "interposer/common/quiet.h"
#include "interposer/common/stream.h"
#include "interposer/track/programs.h"
#include <string.h>

/* Where the source cannot tell, it may. */
static bool may_read_draw_id(void) {
    GLuint name = program_for_stage(GL_VERTEX_SHADER);
    const struct tracked_program *program =
        map_get_pointer(&this_thread.context->group->programs, name);
    for (int i = 0; program && i < program->latest.source_count; i++) {
        const struct source *source = program->latest.sources[i];
        if (source->stage == GL_VERTEX_SHADER &&
            (source->is_spirv || source->string_count || strstr(source->text, "gl_DrawID")))
            return true;
    }
    return name && (!program || !program->latest.source_count);
}

static void limit_count(struct call *call, int most) {
    struct bytes stored = {0};
    GLuint count = 0;
    if (buffer_read(GL_PARAMETER_BUFFER, call_named_integer(call, "drawcount", 0), sizeof count,
                    &stored))
        memcpy(&count, stored.data, sizeof count);
    else
        stream_notice(NOTICE_CONTENTS_LOST, "the count of a multi-draw");
    if (count < call->args[most].i)
        call->args[most].i = count;
    bytes_finish(&stored);
}

void multi_draw_init(struct multi_draw *multi, const struct call *call) {
    *multi = (struct multi_draw){*call, false};
    if (!profile_is_desktop(this_thread.context->kind.profile))
        return;
    quiet_begin();
    if (call_arg_index(call->info, "maxdrawcount") >= 0)
        limit_count(&multi->call, call_arg_index(call->info, "maxdrawcount"));
    multi->tells_draw_id = may_read_draw_id() && gl_has_extension("GL_ARB_shader_draw_parameters");
    quiet_end();
}

void multi_draw_announce(const struct multi_draw *multi, uint32_t index) {
    if (multi->tells_draw_id && index == MAX_DRAW_ID + 1)
        stream_notice(NOTICE_STATE_LOST, "a gl_DrawID above " MAX_DRAW_ID_TEXT);
    if (multi->tells_draw_id && index && index <= MAX_DRAW_ID)
        emit_jgfxDrawId(index);
}
