#include "unit.h"

int main(void) {
    int failures = run_block_tests() + run_bytes_tests() + run_container_tests() +
                   run_effects_tests() + run_frame_list_tests() + run_glsl_tests() +
                   run_map_tests() + run_pixel_codec_tests() + run_record_tests() +
                   run_step_log_tests() + run_timing_tests();
    return failures != 0;
}
