/* The parts of the picture panel. */
#pragma once
#include "inspector/model/image.h"
#include "inspector/panels/panels.h"

/* picture_subject.c: which image is shown. */
void subject_draw_tools(struct inspector *inspector, struct rect line);
void subject_next_attachment(struct inspector *inspector, int key);
void subject_next_source(struct inspector *inspector, int key);

/* picture_range.c: the histogram, with handles for black and white. */
void range_draw(struct inspector *inspector, const struct image *image, struct range *range,
                struct rect area);

/* picture_export.c: asks for a file, and writes the image that is shown. */
void export_begin(struct inspector *inspector, enum channels channels);
