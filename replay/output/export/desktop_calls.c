/* The calls of desktop OpenGL and ES 1 that an exported program makes in another way. */
#include "core/api/call_size.h"
#include "core/gl/block.h"
#include "replay/output/export/export.h"
#include "replay/player/call_forms.h"

static bool can_make_block(struct export *export, const struct call *block) {
    struct block_reader reader;
    for (block_open(&reader, block); block_next(&reader);) {
        if (!entry_points_choose(export, reader.item.call.info))
            return false;
    }
    return block_is_sound(block);
}

static const char *name_of(struct export *export, enum call_id id) {
    return entry_points_use(export, &call_table[id]);
}

static void write_block_calls(struct export *export, const struct call *block) {
    struct block_reader reader;
    block_open(&reader, block);
    bool has_next = block_next(&reader);
    if (has_next && (reader.gives == GIVES_MESH || reader.gives == GIVES_RECTANGLE)) {
        gl_calls_put(export, &reader.item.call);
        gl_calls_end_line(export);
        return;
    }
    text_append(&export->line, "%s(", name_of(export, CALL_glBegin));
    arguments_put(export, block, 0);
    c_put(&export->line, ")");
    gl_calls_end_line(export);
    for (; has_next; has_next = block_next(&reader)) {
        c_put(&export->line, "    ");
        gl_calls_put(export, &reader.item.call);
        c_put(&export->line, ";");
        outline_add_line(export);
        export->call_count++;
    }
    outline_add(export, "%s();", name_of(export, CALL_glEnd));
}

static void write_block(struct export *export, const struct call *block) {
    if (!can_make_block(export, block)) {
        export_leave_out(export, "a glBegin and its vertices, whose data is damaged");
        return;
    }
    bool keeps_values = runs_block_leaves_no_values(export);
    if (keeps_values)
        outline_add(export, "%s(%#x); /* GL_CURRENT_BIT */", name_of(export, CALL_glPushAttrib),
                    GL_CURRENT_BIT);
    write_block_calls(export, block);
    if (keeps_values)
        outline_add(export, "%s();", name_of(export, CALL_glPopAttrib));
}

/* `function` takes the call's own arguments. */
static bool write_as(struct export *export, const struct call *call, const char *function) {
    bool fits = true;
    text_append(&export->line, "%s(", function);
    for (int i = 0; fits && i < call->info->arg_count; i++) {
        c_put(&export->line, i ? ", " : "");
        fits = arguments_put(export, call, i);
    }
    c_put(&export->line, ")");
    if (fits)
        gl_calls_end_line(export);
    export->line.size = 0;
    return fits;
}

static bool is_window_buffer(GLenum buffer) {
    return buffer && buffer < GL_COLOR_ATTACHMENT0;
}

static bool has_window_buffer(const struct call *call) {
    const GLenum *buffers = call->args[1].p;
    for (size_t i = 0; call->sizes[1] != NO_DATA && i < call->sizes[1] / sizeof *buffers; i++) {
        if (is_window_buffer(buffers[i]))
            return true;
    }
    return false;
}

static bool write_subroutines(struct export *export, const struct call *call) {
    const struct subroutine_stage *stage = subroutine_stage_find((GLenum)call->args[0].u);
    const struct context *context = export->context;
    const GLuint *given = call->args[2].p;
    if (!stage || call->sizes[2] == NO_DATA)
        return false;
    const struct variable *program =
        context->program || !context->pipeline
            ? context->program
            : context->pipeline->stage_programs[stage - subroutine_stages];
    for (size_t i = 0; i < call->sizes[2] / sizeof *given; i++) {
        const char *location = variables_find_slot(export, program, stage->uniforms, (GLint)i),
                   *index = variables_find_slot(export, program, stage->functions, (GLint)given[i]);
        if (!location || !index)
            continue;
        c_put(&export->line, "choose_subroutine(");
        arguments_put(export, call, 0);
        text_append(&export->line, ", %s, %s);", location, index);
        outline_add_line(export);
    }
    return true;
}

static bool write_numbered_draw(struct export *export, const struct call *call) {
    struct numbered_draw draw;
    struct bytes *line = &export->line;
    if (!call_forms_number_draw(call, export->draw_id, &draw))
        return false;
    int pointer = call_arg_index(call->info, draw.is_indirect ? "indirect" : "indices");
    text_append(line, "draw_numbered(&(struct numbered_draw){.id = %u, .mode = ", draw.id);
    arguments_put(export, call, 0);
    if (draw.index_type) {
        c_put(line, ", .index_type = ");
        arguments_put_enum(export, NULL, draw.index_type);
    }
    c_put(line, pointer < 0 ? "" : ", .pointer = ");
    if (pointer >= 0 && !arguments_put(export, call, pointer)) {
        line->size = 0;
        return false;
    }
    if (draw.is_indirect)
        c_put(line, ", .is_indirect = true})");
    else
        text_append(line,
                    ",\n        .first = %d, .base_vertex = %d, .count = %d, .instances = %d, "
                    ".base_instance = %u})",
                    draw.first, draw.base_vertex, draw.count, draw.instances, draw.base_instance);
    gl_calls_end_line(export);
    return true;
}

/* What went to the program's own memory is of no use here. */
static bool write_texture_read(struct export *export, const struct call *call) {
    int last = call->info->arg_count - 1;
    if (last < 0 || call->info->args[last].shape != SHAPE_PACK_POINTER ||
        call->info->flags & CALL_USES_FRAMEBUFFER)
        return false;
    if (call->args[last].u > UINT32_MAX)
        return true;
    c_put(&export->line, "if (has_pack_buffer())\n        ");
    bool fits = gl_calls_put(export, call);
    if (fits)
        gl_calls_end_line(export);
    export->line.size = 0;
    return fits;
}

bool desktop_calls_write(struct export *export, struct call *call) {
    if (export->context->kind.profile == PROFILE_ES1 && call_forms_is_es1_pointer(call) &&
        call_forms_disguise_type(call)) {
        export->context->has_es1_arrays = true;
        outline_add(export, "/* begin_draw tells what this type stands for. */");
    }
    switch (call->info->canonical) {
    case CALL_glBeginEnd:
        write_block(export, call);
        return true;
    case CALL_glDrawBuffer:
        return is_window_buffer((GLenum)call->args[0].u) &&
               write_as(export, call, "choose_draw_buffer");
    case CALL_glDrawBuffers:
        return has_window_buffer(call) && write_as(export, call, "choose_draw_buffers");
    case CALL_glReadBuffer:
        return is_window_buffer((GLenum)call->args[0].u) &&
               write_as(export, call, "choose_read_buffer");
    case CALL_glAccum:
        return write_as(export, call, "accumulate");
    case CALL_glClear:
        if (call->args[0].u & GL_ACCUM_BUFFER_BIT && call_forms_accumulates(export->capture))
            outline_add(export, "clear_accumulation();");
        return false;
    case CALL_glRenderMode:
        outline_add(export, "render_mode_give_buffers();");
        return false;
    case CALL_glUniformSubroutinesuiv:
        return write_subroutines(export, call);
    default:
        return write_numbered_draw(export, call) || write_texture_read(export, call);
    }
}
