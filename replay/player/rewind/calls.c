/* Says, for each call that can be undone, what it changes. Any other call is a barrier. */
#include "core/gl/buffer.h"
#include "core/gl/program_interface.h"
#include "core/gl/state_table.h"
#include "core/api/texture_target.h"
#include "replay/player/state/state.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/rewind/history.h"
#include <fnmatch.h>
#include <string.h>

/* More than any driver has of image units or of one kind of buffer binding. */
#define MAX_SLOTS 1024

typedef void (*note_function)(struct player *player, const struct call *call);

static struct tracked *context_of(const struct player *player) {
    return player->history->contexts[context_index(player)];
}

static void save_in_context(struct player *player, enum piece piece, GLuint index) {
    journal_save(player, piece, context_of(player), index);
}

static struct tracked *named(struct player *player, const struct call *call, int index) {
    enum object_kind kind = call_object_kind(call, index);
    uint64_t name = call->args[index].u;
    if (call->info->flags & CALL_PSEUDO)
        name = names_find(player, kind, name);
    return name ? objects_find(player, kind, (GLuint)name) : NULL;
}

/* A name becomes an object when it is first bound. */
static void note_first_binding(struct player *player, const struct call *call, int index,
                               GLenum target) {
    struct tracked *object = named(player, call, index);
    if (object && !object->target) {
        object->target = target;
        journal_pin(player, object);
    }
}

static void note_nothing(struct player *player, const struct call *call) {
    (void)player, (void)call;
}

static void note_barrier(struct player *player, const struct call *call) {
    (void)call;
    rewind_barrier(player);
}

/* From here on, a write to one object can change another, or wait in samples that GL hides. */
static void note_hidden_storage(struct player *player, const struct call *call) {
    (void)call;
    player->history->is_broken = true;
}

static void note_plain(struct player *player, const struct call *call) {
    (void)call;
    save_in_context(player, PIECE_PLAIN, 0);
}

static void note_keyed(struct player *player, const struct call *call) {
    uint64_t key = call->args[0].u;
    bool is_known = key == GL_DEBUG_OUTPUT || key == GL_DEBUG_OUTPUT_SYNCHRONOUS;
    for (size_t i = 0; i < state_row_count && !is_known; i++)
        is_known = state_rows[i].selector == key;
    (is_known ? note_plain : note_barrier)(player, call);
}

static void note_constant(struct player *player, const struct call *call) {
    (void)call;
    save_in_context(player, PIECE_CONSTANTS, 0);
}

static void note_scope(struct player *player, const struct call *call) {
    (void)call;
    save_in_context(player, PIECE_SCOPES, 0);
}

static void note_binding(struct player *player, const struct call *call) {
    save_in_context(player, PIECE_BINDINGS, 0);
    if (call->info->canonical == CALL_glBindRenderbuffer)
        note_first_binding(player, call, 1, GL_RENDERBUFFER);
    /* The end of a block does not put these back. */
    if (call->info->canonical == CALL_glUseProgram ||
        call->info->canonical == CALL_glBindProgramPipeline)
        blocks_note_change(player->history, context_of(player));
}

static void note_vertex_array(struct player *player, const struct call *call) {
    journal_save(player, PIECE_VERTEX_ARRAY,
                 objects_bound(player, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING), 0);
    if (call->info->canonical == CALL_glBindVertexBuffer)
        note_first_binding(player, call, 1, GL_BUFFER);
}

static void note_buffer_binding(struct player *player, const struct call *call) {
    (call->args[0].u == GL_ELEMENT_ARRAY_BUFFER ? note_vertex_array : note_binding)(player, call);
    note_first_binding(player, call, 1, GL_BUFFER);
    if (!gl_buffer_binding((GLenum)call->args[0].u))
        rewind_barrier(player);
}

static void note_slot(struct history *history, GLuint index) {
    if (index >= history->storage_slots && index < MAX_SLOTS)
        history->storage_slots = index + 1;
}

static void note_indexed_buffer(struct player *player, const struct call *call) {
    GLuint index = (GLuint)call->args[1].u % MAX_SLOTS;
    if (call->args[0].u == GL_TRANSFORM_FEEDBACK_BUFFER)
        journal_save(player, PIECE_FEEDBACK,
                     objects_bound(player, OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING), index);
    else if (call->args[0].u != GL_UNIFORM_BUFFER)
        note_slot(player->history, index);
    for (GLuint row = 0; row + 1 < INDEXED_TARGET_COUNT; row++) {
        if (indexed_targets[row].target == call->args[0].u)
            save_in_context(player, PIECE_INDEXED_BUFFER, index * INDEXED_TARGET_COUNT + row);
    }
    note_binding(player, call);
    note_first_binding(player, call, 2, GL_BUFFER);
}

static void note_image_unit(struct player *player, const struct call *call) {
    note_slot(player->history, (GLuint)call->args[0].u);
    save_in_context(player, PIECE_IMAGE_UNIT, (GLuint)call->args[0].u % MAX_SLOTS);
}

/* Where the host has no external textures, the player keeps their bindings for itself. */
static bool is_emulated(uint64_t target) {
    return target == GL_TEXTURE_EXTERNAL_OES && !gl_has_extension("GL_OES_EGL_image_external");
}

static void note_texture_binding(struct player *player, const struct call *call) {
    save_in_context(player, PIECE_UNIT, (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    note_first_binding(player, call, 1, (GLenum)call->args[0].u);
    if (is_emulated(call->args[0].u))
        rewind_barrier(player);
}

static void note_sampler_binding(struct player *player, const struct call *call) {
    save_in_context(player, PIECE_UNIT, (GLuint)call->args[0].u % MAX_SLOTS);
}

/* Mesa 22 samples a depth image as luminance once the base level has moved back to it. */
static bool moves_depth_base(const struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    return call->args[1].u == GL_TEXTURE_BASE_LEVEL &&
           gl_level_parameter(texture_face_target(target, 0),
                              gl_texture_parameter(target, GL_TEXTURE_BASE_LEVEL),
                              GL_TEXTURE_DEPTH_SIZE);
}

static void note_parameter(struct player *player, const struct call *call) {
    bool is_sampler = call->info->args[0].object == OBJECT_SAMPLER;
    GLenum target = is_sampler ? GL_NONE : (GLenum)call->args[0].u;
    struct tracked *owner =
        is_sampler ? named(player, call, 0) : writes_bound_texture(player, target);
    bool is_known = call->args[1].u == GL_TEXTURE_BORDER_COLOR;
    for (size_t i = 0; i < parameter_row_count && !is_known; i++)
        is_known = parameter_rows[i].pname == call->args[1].u;
    if (is_emulated(target))
        rewind_barrier(player);
    else if (is_known && (is_sampler || !moves_depth_base(call)))
        journal_save(player, is_sampler ? PIECE_SAMPLER : PIECE_TEXTURE, owner, target);
    else
        journal_pin(player, owner);
}

static void note_uniform(struct player *player, const struct call *call) {
    GLuint program = call->info->args[0].object == OBJECT_PROGRAM
                         ? (GLuint)call->args[0].u
                         : program_for_stage(GL_ACTIVE_PROGRAM);
    if (program)
        journal_save(player, PIECE_UNIFORMS, objects_find(player, OBJECT_PROGRAM, program), 0);
}

static bool changes_window_buffers(const struct call *call) {
    if (call->info->canonical == CALL_glReadBuffer)
        return call->args[0].i != gl_integer(GL_READ_BUFFER);
    return call->info->canonical == CALL_glDrawBuffers &&
           (call->args[0].i != 1 || *(const GLint *)call->args[1].p != gl_integer(GL_DRAW_BUFFER0));
}

static void note_framebuffer(struct player *player, const struct call *call) {
    bool is_read =
        call->info->canonical == CALL_glReadBuffer || call->args[0].u == GL_READ_FRAMEBUFFER;
    struct tracked *owner =
        objects_bound(player, OBJECT_FRAMEBUFFER,
                      is_read ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
    /* Drivers keep a window's choice of buffers with the context, the surface or both. */
    if (owner && owner->kind == TRACKED_CONTEXT && changes_window_buffers(call))
        rewind_barrier(player);
    else if (call->info->canonical == CALL_glFramebufferParameteri)
        journal_pin(player, owner);
    else if (owner && owner->kind == OBJECT_FRAMEBUFFER)
        journal_save(player, PIECE_FRAMEBUFFER, owner, 0);
}

static void note_feedback(struct player *player, const struct call *call) {
    GLuint name = (GLuint)gl_integer(GL_TRANSFORM_FEEDBACK_BINDING);
    save_in_context(player, PIECE_BINDINGS, 0);
    if (call->info->canonical == CALL_glBeginTransformFeedback)
        scopes_open(player, OBJECT_FEEDBACK, name);
    else
        scopes_close(player, OBJECT_FEEDBACK, name);
}

static void note_storage(struct player *player, const struct call *call) {
    struct tracked *object =
        call->args[0].u == GL_RENDERBUFFER
            ? objects_bound(player, OBJECT_RENDERBUFFER, GL_RENDERBUFFER_BINDING)
            : writes_bound_texture(player, (GLenum)call->args[0].u);
    if (object && call->args[0].u == GL_TEXTURE_BUFFER)
        object->buffer = named(player, call, 2);
    else
        contents_note_write(player, object, false);
    journal_pin(player, object);
}

/* For a call that changes, past undoing, the first object that it names. */
static void note_lasting(struct player *player, const struct call *call) {
    journal_pin(player, named(player, call, call->info->args[0].object == OBJECT_NONE));
}

static void note_write(struct player *player, const struct call *call) {
    if (!writes_note_transfer(player, call))
        rewind_barrier(player);
}

/* Another thread's draw can put a checkpoint between a glReadPixels and its result. */
static void note_read_result(struct player *player, const struct call *call) {
    const struct history *history = player->history;
    if (checkpoint_count(history) &&
        checkpoint_at(history, history->segment)->position > context_of(player)->read_call)
        note_barrier(player, call);
}

static void note_block(struct player *player, const struct call *call) {
    (void)call;
    blocks_begin(player);
}

/* The first match counts. Making and deleting objects is followed by rewind_note_name. */
static const struct rule {
    const char *pattern;
    note_function note;
    bool keeps_targets; /* the next draw writes to the same objects as the last */
} rules[] = {
    {"gl@(UniformBlockBinding|?(Program)Uniform?(Matrix)[1-4]*)", note_uniform, true},
    {"glBindTexture", note_texture_binding, true},
    {"glBindSampler", note_sampler_binding, true},
    {"glBindBuffer", note_buffer_binding, true},
    {"glBindBuffer@(Base|Range)", note_indexed_buffer, false},
    {"glBindImageTexture", note_image_unit, false},
    {"gl@(ActiveTexture|UseProgram|Bind@(VertexArray|ProgramPipeline))", note_binding, true},
    {"glBind@(Framebuffer|Renderbuffer|TransformFeedback)", note_binding, false},
    {"glVertexAttrib?(I)[1-4]*", note_constant, true},
    {"gl@(?(Enable|Disable)VertexAttrib*|VertexBindingDivisor|BindVertexBuffer)", note_vertex_array,
     true},
    {"gl@(Tex|Sampler)Parameter?(I)?(u)[if]?(v)", note_parameter, true},
    {"gl@(@(Enable|Disable)?(i)|Hint|PixelStorei|PatchParameteri)", note_keyed, false},
    {"gl@(Blend@(Color|Equation*|Func*)|ColorMask?(i)|Clear@(Color|Depthf|Stencil)|ClipControlEXT|"
     "CullFace|FrontFace|Depth@(Func|Mask|Range*)|Stencil@(Func|Mask|Op)?(Separate)|LineWidth|"
     "PolygonOffset?(ClampEXT)|Sample@(Coverage|Maski)|MinSampleShading|PrimitiveBoundingBox|"
     "PolygonModeNV|WindowRectanglesEXT|"
     "@(Scissor|Viewport)?(@(Array|Indexed)*OES))",
     note_plain, true},
    {"gl@(@(Begin|End)Query|@(Push|Pop)DebugGroup)", note_scope, true},
    {"gl@(Framebuffer@(Renderbuffer|Texture?(2D|Layer)|Parameteri)|DrawBuffers|ReadBuffer)",
     note_framebuffer, false},
    {"gl@(Begin|End)TransformFeedback", note_feedback, false},
    {"gl@(Tex@(Storage[23]D?(Multisample)|Buffer?(Range))|RenderbufferStorage?(Multisample))",
     note_storage, false},
    {"gl@(@(Attach|Detach|Compile)Shader|ShaderSource|LinkProgram|Program@(Binary|Parameteri)|"
     "BindAttribLocation|BindFragDataLocation*|TransformFeedbackVaryings|UseProgramStages|"
     "ActiveShaderProgram|ObjectLabel|LabelObjectEXT)",
     note_lasting, true},
    {"jgfx@(Linked|Interface|BlockMember)", note_lasting, true},
    {"gl@(TextureViewOES|FramebufferTextureMultiviewOVR|"
     "@(FramebufferTexture2D|RenderbufferStorage)MultisampleEXT)",
     note_hidden_storage, true},
    {"gl@(Gen!(erateMipmap)|Create*|Delete*|@(Pause|Resume)TransformFeedback)", note_nothing,
     false},
    {"gl@(@(Fence|?(Client)Wait)Sync|Finish|Flush?(MappedBufferRange)|QueryCounterEXT|"
     "MemoryBarrier?(ByRegion)|BlendBarrier|FramebufferFetchBarrierEXT|TextureBarrierNV)",
     note_nothing, true},
    {"jgfxObject", note_block, false},
    {"jgfxReadResult", note_read_result, true},
    {"jgfx@(ObjectEnd|ClientArray|Device|Frame?(End)|Notice|Present|Range|Thread|Draw@(Time|Result)"
     "|"
     "Module|?(Call)Stack)",
     note_nothing, true},
    /* Followed once they have run. */
    {"jgfx@(Context|Current|Surface)", note_nothing, false},
    {"*", note_write, true},
};

static const struct rule *rule_for(enum call_id id) {
    static const struct rule *known[CALL_COUNT];
    for (const struct rule *rule = rules; !known[id]; rule++) {
        if (fnmatch(rule->pattern, call_table[id].name, FNM_EXTMATCH) == 0)
            known[id] = rule;
    }
    return known[id];
}

void rewind_note_call(struct player *player, const struct call *call) {
    struct history *history = player->history;
    if (!history || !player->context || history->is_broken)
        return;
    if (call->info->flags & CALL_ACTION) {
        writes_note_action(player, call);
        return;
    }
    const struct rule *rule = rule_for(call->info->canonical);
    if (history->block && !(call->info->flags & CALL_PSEUDO))
        blocks_note_call(player, call);
    history->knows_targets &= rule->keeps_targets;
    rule->note(player, call);
    gl_take_error();
}
