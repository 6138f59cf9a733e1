#include "interposer/common/session.h"
#include "interposer/common/context.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct session session;
_Thread_local struct thread this_thread;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void session_lock(void) {
    pthread_mutex_lock(&lock);
}

bool session_try_lock(void) {
    return pthread_mutex_trylock(&lock) == 0;
}

void session_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void leave_in_child(void) {
    pthread_mutex_init(&lock, NULL);
    if (session.is_owner) {
        session.channel = NULL;
        session.is_recording = session.is_owner = false;
    }
}

static bool is_wanted_process(const char *wanted) {
    char path[4096] = "";
    if (!*wanted || strcmp(wanted, program_invocation_short_name) == 0)
        return true;
    const char *slash =
        readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    return slash && strcmp(wanted, slash + 1) == 0;
}

/* Read at start-up, because a program may clear its environment before it uses GL. */
static int channel_id = -1;

__attribute__((constructor)) static void find_channel(void) {
    const char *text = channel_id < 0 ? getenv(CHANNEL_VARIABLE) : NULL;
    if (text)
        channel_id = (int)strtol(text, NULL, 10);
}

int session_channel_id(void) {
    find_channel(); /* another library's constructor may run before jgfx's */
    return channel_id;
}

static void attach_once(void) {
    struct channel *channel = session.attached = channel_attach(session_channel_id());
    if (!channel || !is_wanted_process(channel->settings.process))
        return;
    session.settings = channel->settings;
    session.awaits_error = session.settings.on_error;
    pthread_atfork(NULL, NULL, leave_in_child);
    session.channel = channel;
}

void session_attach(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach_once);
}

void session_note_window_system(void) {
    if (session.attached && !(session.attached->sightings & SAW_WINDOW_SYSTEM))
        session.attached->sightings |= session.channel ? SAW_WINDOW_SYSTEM : SAW_OTHER_PROCESS;
}

void session_note(enum sighting sighting) {
    session_attach();
    if (session.attached)
        session.attached->sightings |= sighting;
}

void session_report_obstacle(enum obstacle obstacle, const char *program) {
    session_attach();
    if (session.channel)
        channel_report_obstacle(session.attached, obstacle, program);
}

void session_abandon(enum sighting why) {
    if (!session.channel)
        return;
    session.attached->sightings |= why;
    session.is_recording = false;
    session.channel = NULL;
    channel_ring_doorbell(session.attached);
}

void session_trigger(enum trigger trigger, uint32_t frames) {
    session_attach();
    if (!session.channel || !session.settings.frames_per_trigger)
        return;
    if (trigger == TRIGGER_PROGRAM)
        session.program_wants_frames = frames < TRIGGER_MAX_FRAMES ? frames : TRIGGER_MAX_FRAMES;
    session.attached->trigger = trigger;
}

void session_note_error(GLenum error) {
    if (!session.awaits_error || !atomic_exchange(&session.awaits_error, false))
        return;
    session.attached->error_frame = session.frame;
    session.attached->first_error = error;
    session_trigger(TRIGGER_GL_ERROR, 0);
}
