#include "replay/player/run/lists.h"
#include "core/base/hash.h"
#include "replay/player/overrides.h"
#include "replay/player/portability.h"
#include "replay/player/portable/damage.h"
#include <pthread.h>

/* Four times what the library keeps of all lists. */
#define MAX_GATHERED ((size_t)256 << 20)
/* Of the calls whose lists a share group keeps compiled. */
#define MAX_COMPILED ((size_t)128 << 20)
/* What a list is taken to cost besides. */
#define LIST_OVERHEAD 4096
#define UNDEFINED_LIST INT32_MAX

/* On Mesa these end a batch of current values, and glCallLists does not. So they are made where the
 * program made them, with nothing in the list. */
static void make_empty(const struct player *player) {
    const struct call_info *info = capture_signature(player->capture, player->position)->info;
    if (!info || (info->id != CALL_glCallList && info->id != CALL_glEndList) || !player->context ||
        !(player->lists.runs.size || player->context->hidden.has_loose_values) ||
        !gl_has_fixed_function())
        return;
    if (info->id == CALL_glCallList) {
        gl.CallList(UNDEFINED_LIST);
    } else {
        gl.NewList(BLOCK_LIST, GL_COMPILE);
        gl.EndList();
    }
}

static void call_list(GLuint name) {
    GLuint base = (GLuint)gl_integer(GL_LIST_BASE);
    if (name >= base)
        gl.CallLists(1, GL_UNSIGNED_INT, &(GLuint){name - base});
    else
        gl.CallList(name);
}

static bool is_edited(const struct player *player, const struct list_run *run) {
    EACH_OF (const struct override, override, player->overrides) {
        for (uint32_t call = run->first; call <= run->last_block; call++) {
            if (capture_draw_of(player->capture, call) &&
                override_covers(override, player->capture, call))
                return true;
        }
    }
    return false;
}

void lists_begin_call(struct player *player) {
    struct player_lists *lists = &player->lists;
    const struct list_run *run = list_runs_at(&lists->runs, player->position);
    make_empty(player);
    /* An edit, and blame for a crash or for a wrong texture, need each block's own moment. */
    if (!run || run->first != player->position || player->skips_draws || player->is_careful ||
        damage_has_any(player, OBJECT_TEXTURE) || is_edited(player, run))
        return;
    if (run->end <= player->destination && !player->wrap_action) {
        lists->is_gathering = true;
        lists->tested_buffers = 0;
        list_calls_restart(&lists->gathered);
    } else if (!lists->split_end) {
        lists->split_end = run->end;
    }
}

bool lists_gather(struct player *player, const struct call *call) {
    struct player_lists *lists = &player->lists;
    if (!lists->is_gathering)
        return false;
    if (call->info->canonical == CALL_glEnable && call->args[0].u == GL_DEPTH_TEST)
        lists->tested_buffers |= GL_DEPTH_BUFFER_BIT;
    if (call->info->canonical == CALL_glEnable && call->args[0].u == GL_STENCIL_TEST)
        lists->tested_buffers |= GL_STENCIL_BUFFER_BIT;
    list_calls_add(&lists->gathered, call);
    return true;
}

bool lists_is_due(struct player *player) {
    struct player_lists *lists = &player->lists;
    if (!lists->is_gathering)
        return false;
    lists->is_gathering = player->position + 1 < list_runs_at(&lists->runs, player->position)->end;
    return player->context && lists->gathered.calls.size &&
           (!lists->is_gathering || lists->gathered.calls.size > MAX_GATHERED);
}

struct compiling {
    EGLDisplay display;
    EGLContext context;
    const struct list_calls *calls;
    GLuint name;
    bool is_done;
};

static void *compile_in_spare(void *data) {
    struct compiling *job = data;
    eglBindAPI(EGL_OPENGL_API);
    if (eglMakeCurrent(job->display, EGL_NO_SURFACE, EGL_NO_SURFACE, job->context)) {
        gl_take_error();
        job->is_done = gl_has_fixed_function() &&
                       list_calls_compile(job->calls, job->name, GL_COMPILE, functions_find) &&
                       !gl_take_error();
        gl.Finish();
        eglMakeCurrent(job->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglReleaseThread();
    return NULL;
}

/* The program did not compile at this point, and either that or a change of context would end the
 * driver's batch; see QUIRK_BLOCKS_DEPEND_ON_EARLIER_CALLS. Another thread does neither. */
static bool compile_aside(const struct player *player, const struct list_calls *calls,
                          GLuint name) {
    struct compiling job = {player->host->display, player->context->group->spare, calls, name,
                            false};
    pthread_t thread;
    if (pthread_create(&thread, NULL, compile_in_spare, &job) == 0)
        pthread_join(thread, NULL);
    return job.is_done || list_calls_compile(calls, name, GL_COMPILE, functions_find);
}

static bool call_compiled(struct player *player, const struct list_calls *gathered) {
    struct player_group *group = player->context->group;
    uint64_t key = hash_bytes(gathered->calls.data, gathered->calls.size, 0);
    GLuint name = (GLuint)map_get(&group->lists, key);
    bool is_whole = true;
    if (!name) {
        bool keeps = group->listed_bytes + gathered->calls.size < MAX_COMPILED;
        name = keeps ? BLOCK_LIST + 1 + (GLuint)group->lists.count : BLOCK_LIST;
        is_whole = compile_aside(player, gathered, name);
        if (keeps && is_whole && map_put(&group->lists, key, name))
            group->listed_bytes += gathered->calls.size + LIST_OVERHEAD;
    }
    call_list(name);
    return is_whole;
}

bool lists_call_gathered(struct player *player) {
    struct list_calls *gathered = &player->lists.gathered;
    bool is_whole =
        list_runs_at(&player->lists.runs, player->position)->is_executed
            ? list_calls_compile(gathered, BLOCK_LIST, GL_COMPILE_AND_EXECUTE, functions_find)
            : call_compiled(player, gathered);
    list_calls_restart(gathered);
    return is_whole;
}
