// Buffers. Each keeps one kind of contents for life, so any part of it is safe for that use.
#include <string.h>

#include "operations.h"

int index_size(GLenum type) {
    return type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4;
}

static void fill_indices(const struct buffer *buffer, void *memory, int size) {
    for (int i = 0; i < size / index_size(buffer->index_type); i++) {
        uint32_t index = random_between(0, MAX_INDEX);
        if (buffer->has_restarts && random_chance(10))
            index = UINT32_MAX;
        if (buffer->index_type == GL_UNSIGNED_BYTE)
            ((uint8_t *)memory)[i] = index;
        else if (buffer->index_type == GL_UNSIGNED_SHORT)
            ((uint16_t *)memory)[i] = index;
        else
            ((uint32_t *)memory)[i] = index;
    }
}

// Each record suits both indirect draws: the zeros are the base vertex and the reserved field.
static void fill_commands(char *memory, int size) {
    for (int offset = 0; offset < size; offset += COMMAND_SIZE) {
        uint32_t command[COMMAND_SIZE / 4] = {0};
        command[0] = random_between(3, MAX_DRAW_COUNT);
        command[1] = random_between(1, 3);
        command[2] = random_below(8);
        memcpy(memory + offset, command, COMMAND_SIZE);
    }
}

void buffer_fill(const struct buffer *buffer, void *memory, int size) {
    if (buffer->contents == HOLDS_INDICES)
        fill_indices(buffer, memory, size);
    else if (buffer->contents == HOLDS_COMMANDS)
        fill_commands(memory, size);
    else
        random_fill_tame(memory, size);
}

// Ranges start near the front, which is the part that draws read.
void buffer_pick_range(const struct buffer *buffer, int *offset, int *size) {
    *offset = COMMAND_SIZE * random_below(8);
    *size = COMMAND_SIZE * random_between(1, (buffer->size - *offset) / COMMAND_SIZE);
}

GLenum buffer_bind_anywhere(struct buffer *buffer) {
    GLenum target = ONE_OF(GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                           GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER);
    glBindBuffer(target, buffer->name);
    return target;
}

enum {
    MAX_HOLDERS = 32
};

static int list_vertex_array_holders(struct vertex_array *array, struct buffer ***holders) {
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        holders[i] = &array->bindings[i].buffer;
    holders[ATTRIBUTE_COUNT] = &array->indices;
    return ATTRIBUTE_COUNT + 1;
}

// Lists the bindings that deleting a buffer resets.
static int list_bound_holders(struct buffer ***holders) {
    int count = list_vertex_array_holders(current->vertex_array, holders);
    for (int i = 0; i < BLOCK_BINDING_COUNT; i++)
        holders[count++] = &current->uniform_buffers[i];
    holders[count++] = &current->storage_buffer;
    holders[count++] = &current->command_buffer;
    holders[count++] = &current->pack_buffer;
    holders[count++] = &current->unpack_buffer;
    return count;
}

bool buffer_is_held(const struct buffer *buffer) {
    static const GLenum untracked[] = {GL_ARRAY_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING,
                                       GL_COPY_WRITE_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING,
                                       GL_SHADER_STORAGE_BUFFER_BINDING};
    for (int i = 0; i < LENGTH(untracked); i++) {
        GLint name = 0;
        glGetIntegerv(untracked[i], &name);
        if ((GLuint)name == buffer->name)
            return true;
    }
    struct buffer **holders[MAX_HOLDERS];
    int count = list_bound_holders(holders);
    for (int i = 0; i < LENGTH(current->vertex_arrays); i++)
        if (current->vertex_arrays[i])
            count += list_vertex_array_holders(current->vertex_arrays[i], holders + count);
    for (int i = 0; i < count; i++)
        if (*holders[i] == buffer)
            return true;
    return buffer->reserved || buffer->map;
}

static void delete_slot(struct buffer **slot) {
    struct buffer *buffer = *slot;
    if (!buffer)
        return;
    glDeleteBuffers(1, &buffer->name);
    buffer->map = NULL;
    struct buffer **holders[MAX_HOLDERS];
    int count = list_bound_holders(holders);
    for (int i = 0; i < count; i++)
        if (*holders[i] == buffer)
            *holders[i] = NULL;
    *slot = NULL;
}

// Never slot 0. Its buffer is the first made, and stays live and unmapped to be read back.
static struct buffer **pick_disposable_slot(void) {
    for (;;) {
        struct buffer **slot = &current->buffers[random_between(1, LENGTH(current->buffers) - 1)];
        if (!*slot || !(*slot)->reserved)
            return slot;
    }
}

static struct buffer **make_room(void) {
    if (!current->buffers[0])
        return &current->buffers[0];
    struct buffer **slot = pick_disposable_slot();
    for (int tries = 0; *slot && tries < 8; tries++)
        slot = pick_disposable_slot();
    delete_slot(slot);
    return slot;
}

static PFNGLBUFFERSTORAGEEXTPROC find_buffer_storage(void) {
    const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
    if (!extensions || !strstr(extensions, "GL_EXT_buffer_storage"))
        return NULL;
    return (PFNGLBUFFERSTORAGEEXTPROC)eglGetProcAddress("glBufferStorageEXT");
}

static void define_storage(struct buffer *buffer, bool immutable) {
    uint32_t data[MAX_BUFFER_SIZE / 4];
    buffer->size = MIN_BUFFER_SIZE * random_between(1, MAX_BUFFER_SIZE / MIN_BUFFER_SIZE);
    buffer_fill(buffer, data, buffer->size);
    GLenum target = buffer_bind_anywhere(buffer);
    GLenum usage = ONE_OF(GL_STATIC_DRAW, GL_DYNAMIC_DRAW, GL_STREAM_COPY, GL_DYNAMIC_READ);
    PFNGLBUFFERSTORAGEEXTPROC buffer_storage = immutable ? find_buffer_storage() : NULL;
    if (buffer_storage) {
        buffer->immutable = true;
        buffer_storage(target, buffer->size, data,
                       GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT |
                           GL_MAP_COHERENT_BIT_EXT | GL_DYNAMIC_STORAGE_BIT_EXT);
    } else if (random_chance(25)) {
        glBufferData(target, buffer->size, NULL, usage);
        glBufferSubData(target, 0, buffer->size, data);
    } else {
        glBufferData(target, buffer->size, data, usage);
    }
}

struct buffer *buffer_create(enum buffer_contents contents) {
    if (contents == HOLDS_ANYTHING)
        contents = random_chance(60) ? HOLDS_TAME_WORDS : random_below(HOLDS_ANYTHING);
    struct buffer **slot = make_room();
    struct buffer *buffer = *slot = model_allocate(sizeof(*buffer));
    buffer->name = model_new_name(glGenBuffers, glIsBuffer);
    buffer->contents = contents;
    buffer->index_type = ONE_OF(GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT);
    buffer->has_restarts = random_chance(30);
    define_storage(buffer, random_chance(35));
    return buffer;
}

struct buffer *buffer_pick(enum buffer_contents contents) {
    int start = random_below(LENGTH(current->buffers));
    if (contents == HOLDS_ANYTHING && !current->buffers[start])
        return buffer_create(contents);
    for (int i = 0; i < LENGTH(current->buffers); i++) {
        struct buffer *buffer = current->buffers[(start + i) % LENGTH(current->buffers)];
        if (buffer && !buffer->reserved &&
            (contents == HOLDS_ANYTHING || buffer->contents == contents))
            return buffer;
    }
    return buffer_create(contents);
}

static void create_buffer(void) {
    buffer_create(HOLDS_ANYTHING);
}

static void respecify_buffer(void) {
    struct buffer *buffer = buffer_pick(HOLDS_ANYTHING);
    if (buffer->immutable)
        return;
    // New storage ends a map.
    buffer->map = NULL;
    define_storage(buffer, false);
}

static void update_buffer(void) {
    uint32_t data[MAX_BUFFER_SIZE / 4];
    struct buffer *buffer = buffer_pick(HOLDS_ANYTHING);
    int offset, size;
    buffer_pick_range(buffer, &offset, &size);
    buffer_fill(buffer, data, size);
    buffer_make_usable(buffer);
    glBufferSubData(buffer_bind_anywhere(buffer), offset, size, data);
}

// Within one buffer, overlapping ranges make the call fail.
static void copy_buffer(void) {
    struct buffer *source = buffer_pick(HOLDS_ANYTHING), *destination = source;
    if (source->contents != HOLDS_INDICES)
        destination = buffer_pick(source->contents);
    buffer_make_usable(source);
    buffer_make_usable(destination);
    int source_offset = COMMAND_SIZE * random_below(32);
    int destination_offset = COMMAND_SIZE * random_below(8);
    glBindBuffer(GL_COPY_READ_BUFFER, source->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, destination->name);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, source_offset,
                        destination_offset, COMMAND_SIZE * random_between(1, 12));
}

static void delete_buffer(void) {
    delete_slot(pick_disposable_slot());
}

const struct operation buffer_operations[] = {
    OPERATION(6, create_buffer), OPERATION(8, respecify_buffer), OPERATION(16, update_buffer),
    OPERATION(10, copy_buffer),  OPERATION(5, delete_buffer),    OPERATIONS_END,
};
