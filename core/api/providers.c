#include "core/api/providers.h"

const struct provider providers[] = {
#include "providers.inc"
};
const size_t provider_count = COUNT_OF(providers);
