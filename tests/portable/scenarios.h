// Scenarios that fit themselves to the driver, so that their captures do not fit another.
#pragma once
#include "../scenarios/draw.h"

void tight_offsets(int frame);
void shared_uniform_block(int frame);
void shared_storage_block(int frame);
void most_samples(int frame);
void render_to_texture(int frame);
void astc_hdr(int frame);
void astc_sizes(int frame);
void compressed_updates(int frame);
void optional_features(int frame);
