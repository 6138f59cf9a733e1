#include "interposer/capture/device/device.h"
#include "interposer/capture/device/sources.h"
#include <stdio.h>

static size_t read_device_tree(const char *name, char *text, size_t size) {
    size_t length =
        system_read(text, size, "%s/sys/firmware/devicetree/base/%s", system_root(), name);
    return length ? length : system_read(text, size, "%s/proc/device-tree/%s", system_root(), name);
}

void board_describe(struct writer *writer) {
    char text[512], major[8], minor[16];
    if (read_device_tree("model", text, sizeof text))
        writer_add_fact(writer, "board", text);
    /* A list of strings, of which the first names the module and its carrier. */
    if (read_device_tree("compatible", text, sizeof text))
        writer_add_fact(writer, "board_compatible", text);
    system_read(text, sizeof text, "%s/etc/nv_tegra_release", system_root());
    if (sscanf(text, " # R%7[0-9] %*[^,], REVISION: %15[0-9.]", major, minor) == 2) {
        snprintf(text, sizeof text, "%s.%s", major, minor);
        writer_add_fact(writer, "l4t", text);
    }
}
