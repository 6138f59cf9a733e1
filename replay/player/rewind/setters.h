/* A piece of state, as the list of calls that would set it. The list of one piece always has the
 * same length, so two readings compare call by call. */
#pragma once
#include "replay/player/rewind/history.h"

#define SETTER_MAX_ARGS 8

struct setter {
    uint32_t id;
    uint32_t is_selector; /* only picks what the calls after it act on */
    /* A value past the call's last argument makes it run whenever that value differs. */
    union value args[SETTER_MAX_ARGS];
    GLuint data[32]; /* for its last argument, if that is an array */
};

/* NULL without memory. */
struct setter *setters_add(struct bytes *list, enum call_id id, const int64_t *args, size_t count);
#define SET(list, function, ...)                                                                   \
    setters_add(list, CALL_##function, (const int64_t[]){__VA_ARGS__},                             \
                COUNT_OF(((const int64_t[]){__VA_ARGS__})))
/* If `size` is not 0, the last argument points to that many bytes. */
void setters_add_call(struct bytes *list, const struct call *call, size_t size);
void setters_mark_selector(struct setter *setter);

struct piece_place {
    enum saved_piece piece;
    struct tracked *owner;
    GLuint index;
};

/* Appends the piece's setters. The context that saved it, or owns it, must be current. */
void setters_read(struct player *player, const struct piece_place *place, struct bytes *list);
/* False if the piece does not read back as `wanted` afterwards. */
bool setters_apply(struct player *player, const struct piece_place *place,
                   const struct setter *wanted, size_t count);

/* The readers. An object must be bound. */
void pieces_read_context(const struct player *player, const struct piece_place *place,
                         struct bytes *list);
void pieces_read_object(struct player *player, const struct piece_place *place, struct bytes *list);
/* The calls of SAVED_FIXED build on each other and vary in number, so all of them run, between the
 * last two of these. */
void pieces_read_fixed(const struct piece_place *place, struct bytes *list);
GLuint pieces_begin_fixed(const struct piece_place *place);
void pieces_end_fixed(const struct piece_place *place, GLuint begun);
