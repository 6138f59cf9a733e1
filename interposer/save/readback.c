#include "interposer/save/readback.h"
#include "core/api/call_size.h"
#include "core/gl/buffer.h"
#include "core/gl/image_override.h"
#include "interposer/common/stalls.h"
#include "interposer/save/objects.h"

/* Two frames, each with the window as it found it and as it left it. */
#define SLOT_COUNT 4
/* A program with several threads shows within this many frames whether more than one ends them. */
#define FRAMES_TO_TRUST 8
#define MAX_PASSED_NAMES 65536
#define MAX_WAIT_NANOSECONDS 20000000000

static struct slot {
    struct readback readback;
    GLuint buffer;
    size_t size;
    GLsync fence;    /* NULL while the slot is free */
    uint64_t serial; /* counts starts */
} slots[SLOT_COUNT];

/* Whose buffers those are. */
static struct { uint32_t context, group, epoch; } owner;

static bool has_many_frame_threads;

void readbacks_note_frame_thread(void) {
    static const struct thread *first;
    first = first ? first : &this_thread;
    has_many_frame_threads |= first != &this_thread;
}

static bool is_owner(void) {
    return this_thread.context && this_thread.context->id == owner.context;
}

/* Its thread may have ended, and then its buffers are left to it. */
static bool is_owner_gone(void) {
    for (const struct context *context = tracked_contexts; context; context = context->next) {
        if (context->id == owner.context && context->is_current)
            return false;
    }
    return true;
}

static void forget_all(void) {
    memset(slots, 0, sizeof slots);
    owner.context = owner.group = 0;
}

static bool may_start(void) {
    const struct context *context = this_thread.context;
    /* --all-resources would take the buffers for the program's. */
    return context->kind.version >= (profile_is_desktop(context->kind.profile) ? 32 : 30) &&
           !context->is_destroyed && !session.settings.all_resources && !has_many_frame_threads &&
           (tracker_has_one_thread() || session.frame >= FRAMES_TO_TRUST) &&
           (is_owner() || is_owner_gone());
}

/* A name that the program once had may still stand for its deleted buffer in a vertex array, so
 * those are passed over. */
static GLuint make_buffer(void) {
    struct bytes passed = {0};
    GLuint name = 0;
    for (; ARRAY_COUNT(GLuint, passed) < MAX_PASSED_NAMES && !passed.failed; name = 0) {
        gl.GenBuffers(1, &name);
        if (!name || name > this_thread.context->group->highest_name[OBJECT_BUFFER])
            break;
        bytes_append(&passed, &name, sizeof name);
    }
    EACH_OF (const GLuint, old, passed)
        buffer_delete_own(*old);
    bytes_finish(&passed);
    return name;
}

/* A driver that waits in a read into a buffer does so here, before the copying begins. */
static void read_one_pixel(void) {
    gl.ReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

static bool read_into(struct slot *slot, int width, int height, gpu_waiter waiter) {
    size_t size = (size_t)width * (size_t)height * 4;
    gl_await_stores();
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, slot->buffer);
    if (slot->size != size)
        gl.BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    slot->size = gl_take_error() ? 0 : size;
    bool converts = image_lift_srgb();
    gl_take_error();
    if (slot->size && waiter)
        waiter(read_one_pixel);
    if (slot->size)
        gl.ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    if (converts)
        gl.Enable(GL_FRAMEBUFFER_SRGB);
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return !gl_take_error() && slot->size &&
           (slot->fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

struct readback *readback_start(bool is_window, bool is_front, int width, int height,
                                gpu_waiter waiter) {
    static uint64_t starts;
    if (!may_start())
        return NULL;
    if (is_owner() && owner.epoch != session.epoch)
        readbacks_end(NULL);
    if (!is_owner())
        forget_all();
    owner.context = this_thread.context->id;
    owner.group = this_thread.context->group->id;
    owner.epoch = session.epoch;
    readbacks_collect(SLOT_COUNT - 1, waiter);
    struct slot *slot = slots;
    while (slot < slots + SLOT_COUNT && slot->fence)
        slot++;
    if (slot == slots + SLOT_COUNT || (!slot->buffer && !(slot->buffer = make_buffer())))
        return NULL;
    if (is_window)
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    GLenum chosen = is_window ? window_read_begin(is_front) : GL_NONE;
    bool has_started = read_into(slot, width, height, waiter);
    if (is_window)
        window_read_end(chosen);
    gl_take_error();
    slot->serial = ++starts;
    slot->readback = (struct readback){width, height, .take = NULL};
    return has_started ? &slot->readback : NULL;
}

static struct slot *oldest_slot(size_t *count) {
    struct slot *oldest = NULL;
    *count = 0;
    for (struct slot *slot = slots; slot < slots + SLOT_COUNT; slot++) {
        *count += slot->fence != NULL;
        if (slot->fence && (!oldest || slot->serial < oldest->serial))
            oldest = slot;
    }
    return oldest;
}

static GLsync awaited;

static void await_fence(void) {
    gl.ClientWaitSync(awaited, GL_SYNC_FLUSH_COMMANDS_BIT, MAX_WAIT_NANOSECONDS);
}

static bool has_arrived(const struct slot *slot) {
    GLenum status = gl.ClientWaitSync(slot->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    return status == GL_ALREADY_SIGNALED || status == GL_CONDITION_SATISFIED;
}

static void hand_over(struct slot *slot, bool is_ready) {
    if (slot->readback.take && session.is_recording && owner.epoch == session.epoch) {
        GLuint bound = (GLuint)gl_integer(GL_PIXEL_PACK_BUFFER_BINDING);
        gl.BindBuffer(GL_PIXEL_PACK_BUFFER, slot->buffer);
        const uint8_t *pixels =
            is_ready ? stalls_map_finished(GL_PIXEL_PACK_BUFFER, slot->size) : NULL;
        slot->readback.take(&slot->readback, pixels);
        if (pixels)
            gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
        gl.BindBuffer(GL_PIXEL_PACK_BUFFER, bound);
    }
    gl.DeleteSync(slot->fence);
    slot->fence = NULL;
}

static void collect(size_t most_left, gpu_waiter waiter) {
    size_t count;
    for (struct slot *slot; (slot = oldest_slot(&count));) {
        bool is_ready = has_arrived(slot);
        if (count <= most_left && (!is_ready || !slot->readback.take))
            return;
        /* One wait for the newest does for them all. */
        const struct slot *needed = slot;
        for (size_t i = 0; !most_left && i < SLOT_COUNT; i++)
            needed = slots[i].fence && slots[i].serial > needed->serial ? &slots[i] : needed;
        awaited = needed->fence;
        if (!is_ready && waiter)
            waiter(await_fence);
        else if (!is_ready)
            await_fence();
        hand_over(slot, is_ready || has_arrived(slot));
    }
}

void readbacks_collect(size_t most_left, gpu_waiter waiter) {
    size_t count;
    if (!is_owner() || !oldest_slot(&count))
        return;
    quiet_begin();
    collect(most_left, waiter);
    quiet_end();
}

/* Buffers and fences are shared, so any context of the group can do this. */
static bool can_reach(void) {
    const struct context *context = this_thread.context;
    return context && context->group->id == owner.group && !context->is_in_block;
}

void readbacks_end(gpu_waiter waiter) {
    if (!can_reach())
        return;
    quiet_begin();
    collect(0, waiter);
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        if (slots[i].buffer)
            buffer_delete_own(slots[i].buffer);
    }
    quiet_end();
    forget_all();
}

static bool is_own_buffer(GLuint name) {
    for (size_t i = 0; name && i < SLOT_COUNT; i++) {
        if (slots[i].buffer == name)
            return true;
    }
    return false;
}

static bool names_own_buffer(const struct call *call, int index) {
    const struct arg_info *arg = &call->info->args[index];
    if (arg->object == OBJECT_NONE || arg->is_output ||
        call_object_kind(call, index) != OBJECT_BUFFER)
        return false;
    if (arg->shape == SHAPE_SCALAR)
        return is_own_buffer((GLuint)call->args[index].u);
    const GLuint *names = call->args[index].p;
    for (size_t i = 0, count = names ? call_arg_size(call, index) / sizeof *names : 0; i < count;
         i++) {
        if (is_own_buffer(names[i]))
            return true;
    }
    return false;
}

/* Many programs make the same context current in every frame. */
static bool keeps_context(const struct call *call) {
    int last = call->info->arg_count - 1;
    return last >= 2 && call->args[last].p == this_thread.context->native.handle;
}

bool readbacks_are_in_the_way(const struct call *call) {
    if (!can_reach())
        return false;
    if (call->info->flags & CALL_LETS_GO)
        return is_owner() && !keeps_context(call);
    for (int i = 0; i < call->info->arg_count; i++) {
        if (names_own_buffer(call, i))
            return true;
    }
    return false;
}
