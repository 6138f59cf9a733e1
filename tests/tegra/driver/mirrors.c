/* Foreign memory reaches its GL object before any GL work, and GL's writes come back at a fence. */
#include "driver.h"
#include <sys/mman.h>
#include <sys/stat.h>

static struct mirror *mirrors;

struct mirror *mirror_create(int fd, const struct image_layout *layout,
                             const struct gl_object *object) {
    struct stat file;
    if (fstat(fd, &file) != 0 || (size_t)file.st_size < layout_end(layout))
        return NULL;
    uint8_t *memory = mmap(NULL, layout_end(layout), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        return NULL;
    struct mirror *mirror = allocate(sizeof *mirror);
    *mirror = (struct mirror){.object = *object,
                              .layout = *layout,
                              .memory = memory,
                              .agreed = allocate(object->size),
                              .references = 1,
                              .next = mirrors};
    mirrors = mirror;
    layout_to_texels(layout, memory, mirror->agreed);
    object_write(object, mirror->agreed);
    return mirror;
}

void mirror_release(struct mirror *mirror) {
    if (!mirror || --mirror->references)
        return;
    struct mirror **link = &mirrors;
    while (*link != mirror)
        link = &(*link)->next;
    *link = mirror->next;
    if (mirror->owns_texture)
        object_delete_texture(&mirror->object);
    munmap(mirror->memory, layout_end(&mirror->layout));
    free(mirror->agreed);
    free(mirror);
}

void mirror_attach(enum note kind, GLuint name, struct mirror *mirror) {
    if (mirror)
        mirror->references++;
    mirror_release(note_pointer(kind, name));
    note_set(kind, name, (uintptr_t)mirror);
}

/* Takes the texels, and says whether they are news. */
static bool agree_on(struct mirror *mirror, uint8_t *texels) {
    bool differs = memcmp(texels, mirror->agreed, mirror->object.size) != 0;
    free(mirror->agreed);
    mirror->agreed = texels;
    return differs;
}

void mirrors_refresh(void) {
    driver_lock();
    for (struct mirror *mirror = mirrors; mirror; mirror = mirror->next) {
        uint8_t *texels = allocate(mirror->object.size);
        layout_to_texels(&mirror->layout, mirror->memory, texels);
        if (agree_on(mirror, texels))
            object_write(&mirror->object, texels);
    }
    driver_unlock();
}

void mirrors_publish(void) {
    driver_lock();
    for (struct mirror *mirror = mirrors; mirror; mirror = mirror->next) {
        if (!mirror->gl_may_write || !mirror->object.group->display)
            continue;
        uint8_t *texels = allocate(mirror->object.size);
        object_read(&mirror->object, texels);
        if (agree_on(mirror, texels))
            layout_from_texels(&mirror->layout, mirror->memory, texels);
    }
    driver_unlock();
}
