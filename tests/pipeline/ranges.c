/* usage: ranges FRAMES [FRAME TROUBLE]
 * Makes ranges of every kind in each frame. The troubles are `camera` and `worker`, which take a
 * second; `die`; and `abuse`, which passes every limit. */
#ifdef WITH_NVTX3
#include <nvtx3/nvToolsExt.h>
#else
#include "own_nvtx.h"
#endif
#include "jgfx.h"
#include "setup.h"
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *trouble = "";
static nvtxRangeId_t in_flight;

static bool has_trouble(const char *name) {
    return strcmp(trouble, name) == 0;
}

static void *work(void *unused) {
    static nvtxDomainHandle_t domain;
    static nvtxEventAttributes_t layer = {NVTX_VERSION,
                                          sizeof layer,
                                          3,
                                          .payloadType = NVTX_PAYLOAD_TYPE_INT64,
                                          .payload.llValue = -42,
                                          .messageType = NVTX_MESSAGE_TYPE_REGISTERED};
    if (!domain) {
        domain = nvtxDomainCreateA("TensorRT");
        layer.message.registered = nvtxDomainRegisterStringA(domain, "conv1 + relu");
    }
    nvtxNameOsThreadA((uint32_t)pthread_self(), "the inference thread");
    /* Each domain has its own stack, so these two overlap. */
    nvtxRangePushA("prepare");
    nvtxDomainRangePushEx(domain, &layer);
    nvtxRangePop();
    usleep(has_trouble("worker") ? 1000000 : 300);
    nvtxDomainRangePop(domain);
    nvtxRangeEnd(in_flight);
    return unused;
}

static void abuse(void) {
    static char name[100001];
    for (int i = 0; i < 100; i++)
        nvtxRangePushA("deep");
    for (int i = 0; i < 100; i++)
        nvtxRangePop();
    for (size_t i = 0; i + 2 < sizeof name; i += 2) {
        name[i] = '\xc3';
        name[i + 1] = '\xa9';
    }
    nvtxMarkA(name);
    nvtxMarkA(NULL);
    nvtxRangePushEx(&(nvtxEventAttributes_t){0});
    nvtxRangePop();
    nvtxRangeEnd(in_flight);
    nvtxRangeEnd(123456789);
    jgfx_range_pop();
    for (int i = 0; i < 3000; i++)
        nvtxRangeStartA("leaked");
}

static void make_frame(int frame) {
    char name[32];
    pthread_t worker;
    snprintf(name, sizeof name, "frame %d", frame);
    nvtxRangePushA(name);
    name[0] = '\0';
    nvtxRangePushA("acquire");
    printf("%d\n", nvtxRangePushEx(&(nvtxEventAttributes_t){
                       NVTX_VERSION, sizeof(nvtxEventAttributes_t),
                       .messageType = NVTX_MESSAGE_TYPE_ASCII, .message.ascii = "wait <camera>"}));
    if (has_trouble("die"))
        raise(SIGKILL);
    usleep(has_trouble("camera") ? 1000000 : 200);
    nvtxRangePop();
    in_flight = nvtxRangeStartA("in flight");
    nvtxRangePop();
    nvtxMarkW(L"prêt ✓ 🎥");
    pthread_create(&worker, NULL, work, NULL);
    pthread_join(worker, NULL);
    jgfx_range_push("draw");
    glClear(GL_COLOR_BUFFER_BIT);
    jgfx_range_pop();
    if (has_trouble("abuse"))
        abuse();
    window_swap();
    nvtxRangePop();
}

int main(int argc, char **argv) {
    nvtxNameOsThreadA((uint32_t)getpid(), "renderer");
    nvtxRangePushA("main loop");
    window_open(16, 16);
    for (int frame = 0; argc > 1 && frame < strtol(argv[1], NULL, 10); frame++) {
        trouble = argc > 3 && frame == strtol(argv[2], NULL, 10) ? argv[3] : "";
        make_frame(frame);
    }
    nvtxRangePop();
    return 0;
}
