#include "replay/cli/files/npy.h"
#include "core/base/message.h"
#include "core/base/text.h"
#include "replay/cli/command.h"

/* So that the values can be mapped into memory. */
#define ALIGNMENT 64

bool npy_write(const char *path, const char *type, const size_t *shape, size_t dimensions,
               const struct bytes *values) {
    static const uint8_t magic[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
    struct bytes header = {0}, file = {0};
    uint16_t length;
    text_append(&header, "{'descr': '%s', 'fortran_order': False, 'shape': (", type);
    for (size_t i = 0; i < dimensions; i++)
        text_append(&header, "%zu, ", shape[i]);
    text_append(&header, ")}");
    size_t used = sizeof magic + sizeof length + header.size + 1;
    text_append(&header, "%*s\n", (int)((ALIGNMENT - used % ALIGNMENT) % ALIGNMENT), "");
    length = (uint16_t)header.size;
    bytes_append(&file, magic, sizeof magic);
    bytes_append(&file, &length, sizeof length);
    bytes_append(&file, header.data, header.size);
    bytes_append(&file, values->data, values->size);
    if (header.failed || file.failed)
        message("cannot make %s: out of memory.", path);
    bool was_written = !header.failed && !file.failed && command_write_file(path, &file);
    bytes_finish(&header);
    bytes_finish(&file);
    return was_written;
}
