/* The images and the bytes that a draw reads and writes, under names that two runs share. */
#pragma once
#include "core/gl/image.h"
#include "replay/analysis/diff/difference.h"

enum content_kind {
    CONTENT_TEXTURE,
    CONTENT_VERTICES, /* of one attribute, or the indices */
    CONTENT_BUFFER,
    CONTENT_BLOCK,  /* of uniforms */
    CONTENT_SOURCE, /* of a blit */
    CONTENT_TARGET,
};

struct content {
    enum content_kind kind;
    char name[128]; /* of its uniform, attribute, block or attachment */
    bool is_read, is_written, is_stencil;
    enum object_kind object; /* OBJECT_NONE for the window and for the program's own memory */
    GLuint host_name;
    uint64_t settings; /* a hash of how it is read, such as a texture's filters */
    /* Either images: the first, and how many levels and layers follow from it. */
    struct image image;
    int levels;
    bool has_all_layers;
    /* Or `count` elements. `memory` lasts until the player moves. */
    const uint8_t *memory;
    size_t offset, count, stride, element_size;
    int64_t first_element;
    GLenum type;
};

/* One of a content's images, or all of its bytes. Zero it to start. */
struct piece {
    int level, layer, sample; /* from the content's first */
    struct image image;
    struct bytes data;
    bool is_unsaved; /* so its data means nothing */
};

static inline bool content_has_images(const struct content *content) {
    return content->kind == CONTENT_TEXTURE || content->kind >= CONTENT_SOURCE;
}

/* contents.c. These fill `list` with an array, and enter the side. */

/* Seeks to just before the draw. False if it cannot run there. */
bool contents_before(struct side *side, int32_t draw, struct bytes *list);
/* Seeks to just after it, and leaves out its vertices. */
void contents_after(struct side *side, int32_t draw, struct bytes *list);
/* The one of that kind and name, or NULL. */
const struct content *contents_find(const struct bytes *list, const struct content *like);

/* targets.c */

void contents_add_targets(struct player *player, const struct call *call, struct bytes *list);

/* content_read.c */

/* False if this driver cannot read it. */
bool content_read(struct side *side, const struct content *content, struct piece *piece);
/* Moves on from a piece that has been read. False after the last. */
bool content_next(const struct content *content, struct piece *piece);
/* Its object's place in the usage at a call, or NO_RESOURCE. The side must have been entered. */
uint32_t content_resource(struct side *side, const struct content *content, uint32_t call);

/* content_compare.c. These are false where there is no difference. */

/* `picture` may be NULL; else it gets the difference as RGBA8, if the sizes agree. */
bool pieces_compare(struct diff *diff, const struct content *content,
                    const struct piece pieces[SIDE_COUNT], struct bytes *picture,
                    struct difference *difference);
/* Finds the first piece that differs. */
bool contents_compare(struct diff *diff, const struct content *a, const struct content *b,
                      struct difference *difference);
