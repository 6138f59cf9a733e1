pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_executable(unit_tests
    block.c
    bytes.c container.c effects.c frame_list.c glsl.c main.c map.c pixel_codec.c record.c
    step_log.c timing.c)
target_link_libraries(unit_tests PRIVATE jgfx_capture_parts jgfx_replay PkgConfig::CMOCKA)
