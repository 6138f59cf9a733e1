/* One piece of a call's data, opened. */
#pragma once
#include "replay/query/call_data.h"
#include "replay/query/query.h"

enum data_kind {
    DATA_BYTES,
    DATA_BUFFER, /* bytes for a buffer */
    DATA_PIXELS,
    DATA_BLOCKS, /* of a compressed image */
    DATA_VERTICES,
    DATA_INDICES,
    DATA_VALUES,
    DATA_TEXT,
};

struct opened_data {
    uint32_t call; /* the one that was asked about; the player is just before it */
    struct data_piece piece;
    struct decoded_call decoded; /* the piece's own call */
    enum data_kind kind;
    struct bytes contents;
    GLuint buffer, texture; /* where it goes, by the host's names; else 0 */
    int64_t buffer_offset;
};

/* data_table.c and data_image.c. Each adds to `answer`, and sets the error if it fails. */
bool data_add_table(struct workspace *workspace, const struct opened_data *data, json_t *answer);
bool data_add_image(struct workspace *workspace, const struct opened_data *data, json_t *answer);
