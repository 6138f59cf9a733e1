#include "replay/player/portable/layouts.h"
#include "core/base/hash.h"
#include "core/gl/program_interface.h"
#include "replay/player/state/name_tables.h"
#include <stdlib.h>
#include <string.h>

static void destroy(struct program_layout *layout) {
    if (!layout)
        return;
    bytes_finish(&layout->members);
    map_finish(&layout->differing);
    free(layout);
}

void layouts_forget(struct map *layouts, GLuint program) {
    destroy(map_get_pointer(layouts, program));
    map_put(layouts, program, 0);
}

void layouts_finish(struct map *layouts) {
    for (struct map_entry *entry = NULL; (entry = map_next(layouts, entry));)
        destroy((void *)(uintptr_t)entry->value);
    map_finish(layouts);
}

uint64_t layouts_block_key(GLuint program, GLenum interface, GLuint block) {
    char name[PROGRAM_NAME_MAX];
    *name = '\0';
    if (interface == GL_UNIFORM)
        gl.GetActiveUniformBlockName(program, block, sizeof name, NULL, name);
    else
        gl.GetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, block, sizeof name, NULL, name);
    return hash_bytes(name, strcspn(name, "["), interface);
}

static bool differ(const struct block_member *a, const struct block_member *b) {
    return a->offset != b->offset || (a->array_size != 1 && a->array_stride != b->array_stride) ||
           (a->outer_size != 1 && a->outer_stride != b->outer_stride) ||
           (b->matrix_stride > 0 &&
            (a->matrix_stride != b->matrix_stride || a->is_row_major != b->is_row_major));
}

static void add_member(struct map *layouts, GLuint program, const struct call *call) {
    const union value *args = call->args;
    char name[PROGRAM_NAME_MAX];
    struct member_pair pair = {

        .device = {(GLint)args[3].i, (GLint)args[4].i, (GLint)args[5].i, (GLint)args[6].i,
                   args[7].u != 0, (GLint)args[8].i, .outer_stride = (GLint)args[9].i}};
    GLenum interface = args[1].u == GL_UNIFORM ? GL_UNIFORM : GL_BUFFER_VARIABLE;
    GLuint index = block_member_index(program, interface, call_text(call, 2));
    if (index == GL_INVALID_INDEX || !block_member_get(program, interface, index, &pair.host, name))
        return;
    struct program_layout *layout = map_get_pointer(layouts, program);
    if (!layout &&
        (!(layout = calloc(1, sizeof *layout)) || !map_put_pointer(layouts, program, layout))) {
        free(layout);
        return;
    }
    pair.block = layouts_block_key(program, interface, (GLuint)pair.host.block);
    bytes_append(&layout->members, &pair, sizeof pair);
    if (differ(&pair.device, &pair.host))
        map_put(&layout->differing, pair.block, true);
}

void layouts_follow_pseudo_call(struct player *player, const struct call *call) {
    struct map *layouts = &player->context->group->portable.layouts;
    if (call->info->id != CALL_jgfxLinked && call->info->id != CALL_jgfxBlockMember)
        return;
    GLuint program = (GLuint)names_find(player, OBJECT_PROGRAM, call->args[0].u);
    if (call->info->id == CALL_jgfxLinked) {
        layouts_forget(layouts, program);
    } else if (gl_program_parameter(program, GL_LINK_STATUS)) {
        add_member(layouts, program, call);
    }
}

const struct program_layout *layouts_find(const struct player *player, GLuint program,
                                          uint64_t block) {
    const struct program_layout *layout =
        map_get_pointer(&player->context->group->portable.layouts, program);
    return layout && map_get(&layout->differing, block) ? layout : NULL;
}

struct place {
    size_t outer, element;
    int column, row;
};

static size_t offset_of(const struct block_member *member, bool is_matrix, size_t size,
                        struct place place) {
    bool is_turned = is_matrix && member->is_row_major;
    return (GLuint)member->offset + place.outer * (GLuint)member->outer_stride +
           place.element * (GLuint)member->array_stride +
           (size_t)(is_turned ? place.row : place.column) * (GLuint)member->matrix_stride +
           (size_t)(is_turned ? place.column : place.row) * size;
}

/* How many elements both sides have. The buffer bounds it, whatever the capture claims. */
static size_t shared_count(GLint device, GLint host, GLint device_stride, size_t size) {
    size_t count = device_stride >= 4 ? size / (size_t)device_stride + 1 : 1;
    count = device > 0 && (size_t)device < count ? (size_t)device : count;
    return host > 0 && (size_t)host < count ? (size_t)host : count;
}

static bool grow(struct bytes *host, size_t size) {
    size_t more = size > host->size ? size - host->size : 0;
    void *added = more && size <= INT32_MAX ? bytes_extend(host, more) : NULL;
    if (added)
        memset(added, 0, more);
    return added || !more;
}

static bool convert_element(const struct member_pair *pair, const struct uniform_type *type,
                            struct place place, struct bytes *device, struct bytes *host,
                            bool to_host) {
    int columns = uniform_type_columns(type);
    size_t size = type->is_wide ? 8 : 4;
    for (place.column = 0; place.column < columns; place.column++) {
        for (place.row = 0; place.row < type->components / columns; place.row++) {
            size_t there = offset_of(&pair->device, columns > 1, size, place),
                   here = offset_of(&pair->host, columns > 1, size, place);
            if (there + size > device->size)
                continue;
            if (!grow(host, here + size))
                return false;
            memcpy(to_host ? host->data + here : device->data + there,
                   to_host ? device->data + there : host->data + here, size);
        }
    }
    return true;
}

static bool convert_member(const struct member_pair *pair, struct bytes *device, struct bytes *host,
                           bool to_host) {
    const struct uniform_type *type = uniform_type_find_even_wide((GLenum)pair->host.type);
    const struct block_member *there = &pair->device, *here = &pair->host;
    size_t outers =
        shared_count(there->outer_size, here->outer_size, there->outer_stride, device->size);
    size_t elements =
        shared_count(there->array_size, here->array_size, there->array_stride, device->size);
    struct place place = {0};
    for (; type && place.outer < outers; place.outer++) {
        for (place.element = 0; place.element < elements; place.element++) {
            if (!convert_element(pair, type, place, device, host, to_host))
                return false;
        }
    }
    /* A shader's length() counts whole elements, so the last one needs its padding. */
    bool is_outer = !here->outer_size;
    GLint stride = is_outer ? there->outer_stride : here->array_size ? 0 : there->array_stride;
    if (stride < 4 || (GLuint)there->offset > device->size)
        return true;
    size_t whole = (device->size - (GLuint)there->offset) / (size_t)stride;
    return grow(host, (GLuint)here->offset +
                          whole * (GLuint)(is_outer ? here->outer_stride : here->array_stride));
}

bool layouts_convert(const struct program_layout *layout, uint64_t block, struct bytes *device,
                     struct bytes *host, bool to_host) {
    for (size_t i = 0; i < ARRAY_COUNT(struct member_pair, layout->members); i++) {
        const struct member_pair *pair = &ARRAY_OF(struct member_pair, layout->members)[i];
        if (pair->block == block && !convert_member(pair, device, host, to_host))
            return false;
    }
    return !layout->members.failed;
}

bool layouts_to_host(const struct program_layout *layout, uint64_t block, GLint size,
                     struct bytes *contents) {
    struct bytes host = {0};
    bool was_converted =
        grow(&host, (GLuint)size) && layouts_convert(layout, block, contents, &host, true);
    bytes_finish(contents);
    *contents = host;
    return was_converted;
}
