#include "core/message.h"
#include "interposer/capture/options.h"

int remote_capture(const struct options *options) {
    message("cannot reach %s: this build has no --on.", options->remote.host);
    return 2;
}
