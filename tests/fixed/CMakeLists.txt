pkg_check_modules(FIXED_DEPS REQUIRED IMPORTED_TARGET gl x11)
add_executable(accumulator accumulator.c)
target_link_libraries(accumulator PRIVATE PkgConfig::FIXED_DEPS)
