#include "interposer/track/readable_maps.h"
#include "core/api/effects.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"
#include "interposer/common/routes.h"
#include "interposer/common/loader.h"
#include "interposer/track/tracker.h"

/* The group's `asked_access` holds this for a buffer whose storage got the bit, beside the access
 * that the program asked for if the latest map got it. */
#define STORAGE_GOT_BIT ((uint64_t)1 << 32)
/* Hints that GL refuses together with the bit. */
#define HINTS                                                                                      \
    (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT)
/* Past the last argument of glBufferStorageEXT. */
#define ASKED_FLAGS 4

static _Atomic bool is_in_use;

static bool is_needed(void) {
    return is_in_use;
}

static GLuint bound_buffer(uint64_t target) {
    GLenum binding = gl_buffer_binding((GLenum)target);
    return binding ? (GLuint)gl_integer(binding) : 0;
}

static uint64_t entry_of(GLuint buffer) {
    return map_get(&this_thread.context->group->asked_access, buffer);
}

static void put_entry(GLuint buffer, uint64_t entry) {
    budget_put(BUDGET_OBJECTS, &this_thread.context->group->asked_access, buffer, entry);
}

static void begin_use(void) {
    if (!atomic_exchange(&is_in_use, true))
        routes_reset(0);
}

/* Storage that lacks the bit could never be mapped with it, so this is done in every frame. */
static void before_storage(struct call *call) {
    call->args[ASKED_FLAGS] = call->args[3];
    if (call->args[3].u & GL_MAP_WRITE_BIT && session.channel)
        call->args[3].u |= GL_MAP_READ_BIT;
}

static void after_storage(struct call *call) {
    if (call->args[3].u & GL_MAP_WRITE_BIT)
        begin_use();
    put_entry(bound_buffer(call->args[0].u),
              call->args[3].u != call->args[ASKED_FLAGS].u ? STORAGE_GOT_BIT : 0);
    call->args[3] = call->args[ASKED_FLAGS];
}

/* Reading storage that the program made unreadable must still fail, and with the same error. */
static void before_map_range(struct call *call) {
    if (call->args[3].u & GL_MAP_READ_BIT &&
        entry_of(bound_buffer(call->args[0].u)) & STORAGE_GOT_BIT)
        call->args[3].u |= GL_MAP_UNSYNCHRONIZED_BIT;
}

/* The program's own call has had its errors, its time and its effect on the old contents. Without
 * the hints, this one may have to wait for the GPU. NULL, with the buffer unmapped, on failure. */
static void *map_again(GLenum target, GLbitfield access) {
    GLint64 offset = gl_buffer_parameter(target, GL_BUFFER_MAP_OFFSET),
            length = gl_buffer_parameter(target, GL_BUFFER_MAP_LENGTH);
    gl.UnmapBuffer(target);
    return gl.MapBufferRange(target, offset, length,
                             (access & ~(GLbitfield)HINTS) | GL_MAP_READ_BIT);
}

/* An ordinary map from before the range is left alone, and the buffer is read once it has ended. */
static void after_map(struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    GLbitfield access = 0;
    EACH_EFFECT (effect, call)
        access = effect.key;
    if (!call->result.p)
        return;
    GLuint buffer = bound_buffer(target);
    uint64_t entry = entry_of(buffer) & STORAGE_GOT_BIT;
    if (!(access & GL_MAP_READ_BIT) &&
        (session.is_recording || (session.channel && access & GL_MAP_PERSISTENT_BIT_EXT))) {
        begin_use();
        quiet_begin();
        if ((call->result.p = map_again(target, access)))
            entry |= access;
        else
            call->info->invoke(loader_real(call->info->id), call);
        quiet_end();
    }
    put_entry(buffer, entry);
}

struct buffer_state readable_maps_asked(GLenum target) {
    struct buffer_state state = buffer_state_get(target);
    uint64_t entry = entry_of(bound_buffer(target));
    if (state.is_mapped && (GLbitfield)entry)
        state.access = (GLbitfield)entry;
    if (entry & STORAGE_GOT_BIT)
        state.storage_flags &= ~(GLbitfield)GL_MAP_READ_BIT;
    return state;
}

static void after_query(struct call *call) {
    GLenum target = (GLenum)call->args[0].u, pname = (GLenum)call->args[1].u;
    if (!entry_of(bound_buffer(target)) ||
        (pname != GL_BUFFER_ACCESS_FLAGS && pname != GL_BUFFER_STORAGE_FLAGS_EXT &&
         pname != GL_BUFFER_ACCESS_OES))
        return;
    quiet_begin();
    struct buffer_state asked = readable_maps_asked(target);
    quiet_end();
    if (pname == GL_BUFFER_ACCESS_OES && (!asked.is_mapped || asked.access & GL_MAP_READ_BIT))
        return;
    GLint64 value = pname == GL_BUFFER_ACCESS_FLAGS        ? asked.access
                    : pname == GL_BUFFER_STORAGE_FLAGS_EXT ? asked.storage_flags
                                                           : GL_WRITE_ONLY_OES;
    if (call->info->args[2].element_size == sizeof(GLint))
        *(GLint *)call->args[2].p = (GLint)value;
    else
        *(GLint64 *)call->args[2].p = value;
}

#define QUERY(call)                                                                                \
    { CALL_##call, .after = after_query, .needs_success = true, .is_needed = is_needed }

const struct hook map_hooks[] = {
    {CALL_glBufferStorageEXT, before_storage, after_storage, .needs_success = true},
    {CALL_glMapBufferRange, before_map_range, after_map, .is_needed = is_needed},
    {CALL_glMapBufferOES, .after = after_map, .is_needed = is_needed},
    QUERY(glGetBufferParameteriv),
    QUERY(glGetBufferParameteri64v),
    {0},
};
