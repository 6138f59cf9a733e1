/* Maps without GL_MAP_READ_BIT do not show what the buffer holds.
 *
 * Such a map is a copy in which one word of every SPACING bytes is poison. Bytes that the program
 * changes go to the buffer before any GL work. A poisoned word counts as written once three of its
 * bytes have changed, so a write that ends just one byte short of its edge leaves poison behind. */
#include "driver.h"
#include <errno.h>

enum {
    SPACING = 64
};
static uint8_t poison_word[4] = {0xd7, 0x9b, 0xe3, 0xa9};

/* Or poison that a capture had read would, at replay, look like no write at all. */
__attribute__((constructor)) static void choose_poison_by_program(void) {
    for (const char *letter = program_invocation_short_name; *letter; letter++)
        for (size_t i = 0; i < sizeof poison_word; i++)
            poison_word[i] = poison_word[i] * 33 + *letter;
}

static struct shadow {
    struct group *group;
    GLuint buffer;
    size_t length;
    uint8_t *real, *shown, *agreed; /* `agreed` is `shown` as of the last copy */
    struct shadow *next;
} * shadows;

static struct shadow **find(GLuint buffer) {
    struct shadow **link = &shadows;
    while (*link && ((*link)->buffer != buffer || (*link)->group != group_current()))
        link = &(*link)->next;
    return link;
}

static void copy_changes(struct shadow *shadow) {
    if (memcmp(shadow->shown, shadow->agreed, shadow->length) == 0)
        return;
    for (size_t at = 0; at + sizeof poison_word <= shadow->length; at += SPACING) {
        int changed = 0;
        for (size_t i = at; i < at + sizeof poison_word; i++)
            changed += shadow->shown[i] != shadow->agreed[i];
        if (changed == 3 && memcmp(shadow->agreed + at, poison_word, sizeof poison_word) == 0)
            memcpy(shadow->real + at, shadow->shown + at, sizeof poison_word);
    }
    for (size_t i = 0; i < shadow->length; i++)
        if (shadow->shown[i] != shadow->agreed[i])
            shadow->real[i] = shadow->agreed[i] = shadow->shown[i];
}

void maps_copy_changes(void) {
    driver_lock();
    for (struct shadow *shadow = shadows; shadow; shadow = shadow->next)
        if (shadow->group == group_current())
            copy_changes(shadow);
    driver_unlock();
}

void maps_end(GLuint buffer) {
    struct shadow **link = find(buffer), *shadow = *link;
    if (!shadow)
        return;
    copy_changes(shadow);
    *link = shadow->next;
    free(shadow->shown);
    free(shadow->agreed);
    free(shadow);
}

static void show_poisoned(struct shadow *shadow) {
    memcpy(shadow->shown, shadow->real, shadow->length);
    for (size_t at = 0; at + sizeof poison_word <= shadow->length; at += SPACING)
        memcpy(shadow->shown + at, poison_word, sizeof poison_word);
    memcpy(shadow->agreed, shadow->shown, shadow->length);
}

void maps_follow_copy(GLuint buffer) {
    if (*find(buffer))
        show_poisoned(*find(buffer));
}

static void *disguise(GLenum target, uint8_t *real, GLbitfield access) {
    GLuint buffer = real ? bound_buffer(target) : 0;
    GLint64 length = 0;
    if (!buffer || (access & GL_MAP_READ_BIT && stores_have_reached_buffer(buffer)))
        return real;
    mesa.glGetBufferParameteri64v(target, GL_BUFFER_MAP_LENGTH, &length);
    if (access & (GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT))
        return memset(real, POISON, length);
    struct shadow *shadow = allocate(sizeof *shadow);
    *shadow = (struct shadow){group_current(),  buffer,           length, real,
                              allocate(length), allocate(length), shadows};
    shadows = shadow;
    show_poisoned(shadow);
    return shadow->shown;
}

void *hook_glMapBufferRange(GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access) {
    return disguise(target, mesa.glMapBufferRange(target, offset, length, access), access);
}

void *hook_glMapBufferOES(GLenum target, GLenum access) {
    return disguise(target, mesa.glMapBufferOES(target, access), GL_MAP_WRITE_BIT);
}

void hook_glGetBufferPointerv(GLenum target, GLenum name, void **pointer) {
    const struct shadow *shadow = *find(bound_buffer(target));
    mesa.glGetBufferPointerv(target, name, pointer);
    if (shadow && name == GL_BUFFER_MAP_POINTER)
        *pointer = shadow->shown;
}

GLboolean hook_glUnmapBuffer(GLenum target) {
    maps_end(bound_buffer(target));
    return mesa.glUnmapBuffer(target);
}
