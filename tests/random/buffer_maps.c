// Maps, which stay open across frames until something needs the buffer.
#include "operations.h"
#include "output.h"

static void unmap(struct buffer *buffer) {
    glUnmapBuffer(buffer_bind_anywhere(buffer));
    buffer->map = NULL;
}

void buffer_make_usable(struct buffer *buffer) {
    if (buffer && buffer->map && !(buffer->map_access & GL_MAP_PERSISTENT_BIT_EXT))
        unmap(buffer);
}

static void write_range(struct buffer *buffer, int offset, int size) {
    buffer_fill(buffer, buffer->map + offset, size);
    if (buffer->map_access & GL_MAP_FLUSH_EXPLICIT_BIT)
        glFlushMappedBufferRange(buffer_bind_anywhere(buffer), offset, size);
}

static void use_map(struct buffer *buffer) {
    // Earlier commands may still be using a buffer that is mapped persistently.
    if (buffer->map_access & GL_MAP_PERSISTENT_BIT_EXT)
        glFinish();
    if (buffer->map_access & GL_MAP_READ_BIT)
        output_hash("mapped", buffer->map, buffer->map_size);
    if (buffer->map_access & GL_MAP_WRITE_BIT) {
        int records = buffer->map_size / COMMAND_SIZE;
        int first = random_below(records < 8 ? records : 8);
        write_range(buffer, first * COMMAND_SIZE,
                    random_between(1, records - first) * COMMAND_SIZE);
    }
}

static GLbitfield pick_access(const struct buffer *buffer) {
    if (buffer->immutable && random_chance(75))
        return GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT |
               ONE_OF(0, GL_MAP_READ_BIT);
    if (random_chance(15))
        return GL_MAP_READ_BIT;
    GLbitfield flush = ONE_OF(0, GL_MAP_FLUSH_EXPLICIT_BIT);
    return GL_MAP_WRITE_BIT | flush |
           ONE_OF(0, GL_MAP_READ_BIT, GL_MAP_UNSYNCHRONIZED_BIT, GL_MAP_INVALIDATE_RANGE_BIT,
                  GL_MAP_INVALIDATE_BUFFER_BIT);
}

static void map_buffer(void) {
    struct buffer *buffer = buffer_pick(HOLDS_ANYTHING);
    if (buffer->map)
        unmap(buffer);
    int offset;
    buffer_pick_range(buffer, &offset, &buffer->map_size);
    GLbitfield access = buffer->map_access = pick_access(buffer);
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT) {
        offset = 0;
        buffer->map_size = buffer->size;
    }
    if (access & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_PERSISTENT_BIT_EXT))
        glFinish();
    buffer->map = glMapBufferRange(buffer_bind_anywhere(buffer), offset, buffer->map_size, access);
    if (!buffer->map)
        fail("cannot map buffer %u with access 0x%x", buffer->name, access);

    if (access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT))
        write_range(buffer, 0, buffer->map_size);
    else
        use_map(buffer);
    if (buffer == current->buffers[0] || (!buffer->immutable && random_chance(50)))
        unmap(buffer);
}

static void use_open_maps(void) {
    for (int i = 0; i < LENGTH(current->buffers); i++)
        if (current->buffers[i] && current->buffers[i]->map && random_chance(70))
            use_map(current->buffers[i]);
}

static void unmap_buffer(void) {
    struct buffer *buffer = buffer_pick(HOLDS_ANYTHING);
    if (buffer->map)
        unmap(buffer);
}

const struct operation buffer_map_operations[] = {
    OPERATION(20, map_buffer),
    OPERATION(20, use_open_maps),
    OPERATION(8, unmap_buffer),
    OPERATIONS_END,
};
