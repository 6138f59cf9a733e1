/* cmocka, after the headers that it needs, and each file's group of tests. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Each returns how many tests failed. */
int run_block_tests(void);
int run_bytes_tests(void);
int run_container_tests(void);
int run_effects_tests(void);
int run_frame_list_tests(void);
int run_glsl_tests(void);
int run_map_tests(void);
int run_pixel_codec_tests(void);
int run_record_tests(void);
int run_step_log_tests(void);
int run_timing_tests(void);
