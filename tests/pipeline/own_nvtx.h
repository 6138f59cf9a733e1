/* A caller of NVTX's injection interface, for machines without the toolkit. It has NVTX's names, so
 * that one program can be built with either. */
#pragma once
#include <stdint.h>
#include <wchar.h>

typedef uint64_t nvtxRangeId_t;
typedef void *nvtxDomainHandle_t, *nvtxStringHandle_t;

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colour[2], payloadType, unused;
    union {
        int64_t llValue;
    } payload;
    int32_t messageType;
    union {
        const char *ascii;
        nvtxStringHandle_t registered;
    } message;
} nvtxEventAttributes_t;

enum {
    NVTX_VERSION = 3,
    NVTX_PAYLOAD_TYPE_INT64 = 2,
    NVTX_MESSAGE_TYPE_ASCII = 1,
    NVTX_MESSAGE_TYPE_REGISTERED = 3,
};

/* The tool's function, which does nothing if there is no tool. */
void (*own_nvtx_function(int module, int slot))(void);

#define OWN_NVTX(module, slot, result, ...)                                                        \
    ((result(*)(__VA_ARGS__))own_nvtx_function(module, slot))
#define nvtxMarkA OWN_NVTX(1, 2, void, const char *)
#define nvtxMarkW OWN_NVTX(1, 3, void, const wchar_t *)
#define nvtxRangeStartA OWN_NVTX(1, 5, nvtxRangeId_t, const char *)
#define nvtxRangeEnd OWN_NVTX(1, 7, void, nvtxRangeId_t)
#define nvtxRangePushEx OWN_NVTX(1, 8, int, const nvtxEventAttributes_t *)
#define nvtxRangePushA OWN_NVTX(1, 9, int, const char *)
#define nvtxRangePop OWN_NVTX(1, 11, int, void)
#define nvtxNameOsThreadA OWN_NVTX(1, 14, void, uint32_t, const char *)
#define nvtxDomainRangePushEx OWN_NVTX(5, 4, int, nvtxDomainHandle_t, const nvtxEventAttributes_t *)
#define nvtxDomainRangePop OWN_NVTX(5, 5, int, nvtxDomainHandle_t)
#define nvtxDomainRegisterStringA                                                                  \
    OWN_NVTX(5, 10, nvtxStringHandle_t, nvtxDomainHandle_t, const char *)
#define nvtxDomainCreateA OWN_NVTX(5, 12, nvtxDomainHandle_t, const char *)
