/* The pseudo-calls as calls of support/support.h. */
#include "core/gl/fixed_arrays.h"
#include "replay/output/export/export.h"
#include "replay/output/export/support/checksum.h"
#include "replay/player/call_forms.h"
#include "replay/player/player.h"

static bool is_done_with(const struct export *export, enum numbered kind, uint64_t number) {
    return capture_is_done_with(export->capture, kind, (uint32_t)number, export->position);
}

static bool has_context_in(const struct export *export, uint32_t group) {
    for (int i = 0; i < export->context_count; i++) {
        if (export->contexts[i].group == group)
            return true;
    }
    return false;
}

/* Most captures have so few contexts and surfaces that all can stay. */
static bool is_crowded(const struct export *export) {
    return export->capture->last_mentions.count > MAX_CONTEXTS;
}

static void drop_finished_contexts(struct export *export, bool writes) {
    for (int i = export->context_count - 1; i >= 0; i--) {
        struct context *context = &export->contexts[i], gone = *context;
        if (context == export->context || !is_done_with(export, NUMBERED_CONTEXT, gone.id))
            continue;
        const struct context *last = &export->contexts[--export->context_count];
        *context = *last;
        export->context = export->context == last ? context : export->context;
        if (writes)
            outline_add(export, "destroy_context(%u);", gone.id);
        if (writes && !has_context_in(export, gone.group) &&
            is_done_with(export, NUMBERED_SHARE_GROUP, gone.group))
            outline_add(export, "destroy_share_group(%u);", gone.group);
    }
}

/* `left` were current until this call. */
static void drop_finished_surfaces(struct export *export, const uint64_t left[2]) {
    for (int i = 0; is_crowded(export) && i < 2; i++) {
        if (left[i] && (!i || left[0] != left[1]) &&
            is_done_with(export, NUMBERED_SURFACE, left[i]))
            outline_add(export, "destroy_surface(%u);", (GLuint)left[i]);
    }
}

void pseudo_calls_follow_context(struct export *export, const struct call *call) {
    const union value *args = call->args;
    if (call->info->id == CALL_jgfxContext && export->context_count == MAX_CONTEXTS)
        drop_finished_contexts(export, false);
    if (call->info->id == CALL_jgfxRange) {
        export->range++;
        export->context_count = 0;
        export->context = NULL;
        memset(export->current, 0, sizeof export->current);
    } else if (call->info->id == CALL_jgfxContext && export->context_count < MAX_CONTEXTS) {
        export->contexts[export->context_count++] =
            (struct context){(uint32_t)args[0].u, .group = (uint32_t)args[1].u,
                             .kind = capture_context_kind(export->capture, (uint32_t)args[0].u)};
        if (!export->first_context.id)
            export->first_context = export->contexts[0];
    } else if (call->info->id == CALL_jgfxCurrent && args[1].u) {
        /* A thread with no context, which can make only EGL calls,
         * is no reason to let go of one. */
        export->context = NULL;
        for (int i = 0; i < export->context_count; i++) {
            if (export->contexts[i].id == args[1].u)
                export->context = &export->contexts[i];
        }
    }
}

static void write_context(struct export *export, const union value *args) {
    static const char *const profiles[] = {[PROFILE_ES1] = "ES_1",
                                           [PROFILE_CORE] = "CORE_PROFILE",
                                           [PROFILE_COMPATIBILITY] = "COMPATIBILITY_PROFILE"};
    struct context_kind kind = capture_context_kind(export->capture, (uint32_t)args[0].u);
    const char *had_surface = args[2].u ? "true" : "false";
    if (kind.profile == PROFILE_ES)
        outline_add(export, "create_context(%u, %u, %s);", (GLuint)args[0].u, (GLuint)args[1].u,
                    had_surface);
    else
        outline_add(export, "create_desktop_context(%u, %u, %s, %s, %d);", (GLuint)args[0].u,
                    (GLuint)args[1].u, had_surface, profiles[kind.profile], kind.version);
}

static void write_surface(struct export *export, const union value *args) {
    outline_add(export,
                "create_surface(%u, (struct surface){%d, %d, .red = %d, .green = %d, .blue = %d, "
                ".alpha = %d,\n"
                "        .depth = %d, .stencil = %d, .samples = %d%s%s});",
                (GLuint)args[0].u, (int)args[1].i, (int)args[2].i, (int)args[3].i, (int)args[4].i,
                (int)args[5].i, (int)args[6].i, (int)args[7].i, (int)args[8].i, (int)args[9].i,
                args[10].u ? ", .is_srgb = true" : "", args[11].u ? ", .is_floating = true" : "");
}

static void write_current(struct export *export, const union value *args) {
    const uint64_t next[] = {args[1].u, args[2].u, args[3].u};
    if (!args[1].u || memcmp(next, export->current, sizeof next) == 0)
        return;
    const uint64_t left[] = {export->current[1], export->current[2]};
    memcpy(export->current, next, sizeof next);
    outline_close(export, FUNCTION_OBJECT);
    outline_add(export, "make_current(%u, %u, %u); /* thread %u */", (GLuint)args[1].u,
                (GLuint)args[2].u, (GLuint)args[3].u, (GLuint)args[0].u);
    drop_finished_surfaces(export, left);
    if (!export->context)
        export_leave_out(export, "the calls of context %u (the limit is %d contexts)",
                         (GLuint)args[1].u, MAX_CONTEXTS);
}

static void begin_object(struct export *export, enum object_kind kind, GLuint name) {
    struct bytes function = {0};
    if (export->functions[export->depth - 1].kind == FUNCTION_OBJECT)
        return;
    c_put(&function, name ? "restore" : "restore_default");
    c_words(&function, kind == OBJECT_NONE ? "surface" : object_kind_name(kind));
    if (name)
        text_append(&function, "_%u", name);
    outline_open(export, FUNCTION_OBJECT, function, NULL);
    outline_add(export, "begin_restoring();");
}

static void write_present(struct export *export, const struct call *call) {
    const union value *args = call->args;
    if (args[2].i <= 0 || args[3].i <= 0 || args[2].i > PLAYER_MAX_SIDE ||
        args[3].i > PLAYER_MAX_SIDE) {
        export_leave_out(export, "the picture of frame %u, whose size is not known",
                         export->frame->number);
        return;
    }
    outline_add(export, "present(%s, %d, %d, %#llx);",
                args[0].u   ? "DRAW_SURFACE"
                : args[1].u ? "READ_SURFACE"
                            : "READ_FRAMEBUFFER",
                (int)args[2].i, (int)args[3].i,
                call->sizes[5] == NO_DATA
                    ? 0
                    : (unsigned long long)picture_checksum(args[5].p, call->sizes[5]));
}

/* The function takes the pseudo-call's first `count` arguments, and then its data. */
static void write_contents(struct export *export, const struct call *call, const char *function,
                           int count) {
    int last = call->info->arg_count - 1;
    if (call->sizes[last] == NO_DATA || call->sizes[last] != call->args[last - 1].u) {
        export_leave_out(export, "%s, whose arguments do not fit its data", call->info->name);
        return;
    }
    text_append(&export->line, "%s(", function);
    for (int i = 0; i < count; i++) {
        arguments_put(export, call, i);
        c_put(&export->line, ", ");
    }
    arguments_put_data(export, call->args[last].p, call->sizes[last]);
    c_put(&export->line, ");");
    if (call->info->id == CALL_jgfxClientArray && call->args[0].u >= ARRAY_POSITION &&
        call->args[0].u < VERTEX_ARRAY_COUNT)
        text_append(&export->line, " /* %s */", fixed_array_name((GLuint)call->args[0].u));
    outline_add_line(export);
}

static void write_accumulation(struct export *export, const struct call *call) {
    if (!call_forms_accumulates(export->capture))
        return;
    if (call->sizes[4] != NO_DATA)
        write_contents(export, call, "restore_accumulation", 4);
    else
        outline_add(export, "restore_accumulation(%d, %d, %s, 0, NULL);", (int)call->args[0].i,
                    (int)call->args[1].i, call->args[2].u ? "true" : "false");
}

static void put_lookup(struct export *export, const char *program, GLenum interface) {
    if (interface == GL_UNIFORM || interface == GL_UNIFORM_BLOCK) {
        enum call_id id =
            interface == GL_UNIFORM ? CALL_glGetUniformLocation : CALL_glGetUniformBlockIndex;
        text_append(&export->line, "%s(%s, ", entry_points_use(export, &call_table[id]), program);
        return;
    }
    text_append(&export->line, "find_slot(%s, ", program);
    arguments_put_enum(export, NULL, interface);
    c_put(&export->line, ", ");
}

static void write_interface(struct export *export, const struct call *call) {
    struct variable *program = variables_find(export, OBJECT_PROGRAM, call->args[0].u);
    if (!program) {
        export_leave_out(export, "program %u, which the capture lacks", (GLuint)call->args[0].u);
        return;
    }
    if (call->info->id == CALL_jgfxLinked) {
        program->link = ++export->links;
        outline_add(export, "check_link(%s, \"%s\");", program->name, program->name);
        return;
    }
    GLenum interface = (GLenum)call->args[1].u;
    GLint slot = (GLint)call->args[2].i;
    const char *name = call_text(call, 3);
    if (program->is_spirv)
        return;
    if (interface == GL_PROGRAM_INPUT || interface == GL_PROGRAM_OUTPUT) {
        text_append(&export->line, "place_%s(%s, %d, ",
                    interface == GL_PROGRAM_INPUT ? "attribute" : "output", program->name, slot);
    } else {
        text_append(
            &export->line, "%s = ",
            variables_add_slot(export, program, (GLuint)call->args[0].u, interface, slot, name));
        put_lookup(export, program->name, interface);
    }
    c_string(&export->line, name, strlen(name), NULL);
    c_put(&export->line, ");");
    outline_add_line(export);
}

static void write_in_context(struct export *export, const struct call *call) {
    switch (call->info->id) {
    case CALL_jgfxObject:
        begin_object(export, object_kind_of((GLenum)call->args[0].u), (GLuint)call->args[1].u);
        break;
    case CALL_jgfxObjectEnd:
        outline_close(export, FUNCTION_OBJECT);
        break;
    case CALL_jgfxPresent:
        write_present(export, call);
        break;
    case CALL_jgfxRestoreImage:
        write_contents(export, call, "restore_image", 11);
        break;
    case CALL_jgfxRestoreBuffer:
        write_contents(export, call, "restore_buffer", 3);
        break;
    case CALL_jgfxMappedWrite:
        write_contents(export, call, "write_mapped", 3);
        break;
    case CALL_jgfxClientArray:
        write_contents(export, call, "use_client_array", 3);
        break;
    case CALL_jgfxRestoreAccumulation:
        write_accumulation(export, call);
        break;
    case CALL_jgfxDrawId:
        export->draw_id = (GLuint)call->args[0].u;
        break;
    case CALL_jgfxLinked:
    case CALL_jgfxInterface:
        write_interface(export, call);
        break;
    default:
        break;
    }
}

void pseudo_calls_write(struct export *export, const struct call *call) {
    const union value *args = call->args;
    if (call->info->id == CALL_jgfxRange && export->range)
        outline_add(export,
                    "destroy_contexts(); /* The frames before this one were not captured. */");
    if (call->info->id == CALL_jgfxContext && is_crowded(export))
        drop_finished_contexts(export, true);
    pseudo_calls_follow_context(export, call);
    if (call->info->id == CALL_jgfxContext)
        write_context(export, args);
    else if (call->info->id == CALL_jgfxSurface)
        write_surface(export, args);
    else if (call->info->id == CALL_jgfxCurrent)
        write_current(export, args);
    else if (export->context)
        write_in_context(export, call);
}
