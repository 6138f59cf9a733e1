/* Streams. All work waits in one list, in the order of the calls. */
#include "parts.h"
#include <stdlib.h>

struct CUstream_st {
    unsigned flags;
};

static struct work {
    CUstream stream;
    work_function run; /* NULL for a mark that a wait has left */
    void *data;
    struct work *next;
} * waiting;

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    *stream = malloc(sizeof **stream);
    if (!*stream)
        return CUDA_ERROR_OUT_OF_MEMORY;
    (*stream)->flags = flags;
    return CUDA_SUCCESS;
}

static bool blocks(CUstream stream) {
    return stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD ||
           !(stream->flags & CU_STREAM_NON_BLOCKING);
}

static bool are_ordered(CUstream one, CUstream other) {
    return one == other ||
           ((one == CU_STREAM_LEGACY || other == CU_STREAM_LEGACY) && blocks(one) && blocks(other));
}

static void run_through(struct work *work) {
    struct work **link = &waiting;
    while (*link != work) {
        if (are_ordered((*link)->stream, work->stream)) {
            run_through(*link);
            link = &waiting;
        } else {
            link = &(*link)->next;
        }
    }
    *link = work->next;
    if (work->run)
        work->run(work->data);
    free(work);
}

void queue_add(CUstream stream, work_function run, void *data) {
    struct work *work = malloc(sizeof *work), **end = &waiting;
    if (!work)
        abort();
    *work = (struct work){stream ? stream : CU_STREAM_LEGACY, run, data, NULL};
    door->lock();
    while (*end)
        end = &(*end)->next;
    *end = work;
    door->unlock();
}

void queue_run_kind(work_function run) {
    door->lock();
    for (struct work *work = waiting; work;) {
        if (work->run == run) {
            run_through(work);
            work = waiting;
        } else {
            work = work->next;
        }
    }
    door->unlock();
}

CUresult cuStreamSynchronize(CUstream stream) {
    queue_add(stream, NULL, NULL);
    queue_run_kind(NULL);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize_ptsz(CUstream stream) {
    return cuStreamSynchronize(per_thread(stream));
}

CUresult cuCtxSynchronize(void) {
    door->lock();
    while (waiting)
        run_through(waiting);
    door->unlock();
    return CUDA_SUCCESS;
}
