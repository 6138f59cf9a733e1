find_package(Threads REQUIRED)
pkg_check_modules(MEASURED_GLES REQUIRED IMPORTED_TARGET egl glesv2)

add_compile_definitions(_GNU_SOURCE EGL_NO_X11)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

# Stacks need lines in every build type. The two differ in their build ids alone.
foreach(name measured measured_rebuilt)
    add_executable(${name} measured.c)
    target_compile_options(${name} PRIVATE -g -O1 -fno-optimize-sibling-calls)
    target_link_libraries(${name} PkgConfig::MEASURED_GLES Threads::Threads)
endforeach()
target_link_options(measured PRIVATE LINKER:--build-id=0x1111111111111111)
target_link_options(measured_rebuilt PRIVATE LINKER:--build-id=0x2222222222222222)

add_library(planted_driver MODULE planted_driver.c)
target_link_libraries(planted_driver ${CMAKE_DL_LIBS})
