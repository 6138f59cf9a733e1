find_package(Threads REQUIRED)
pkg_check_modules(MEASURED_GLES REQUIRED IMPORTED_TARGET egl glesv2)

add_compile_definitions(_GNU_SOURCE EGL_NO_X11)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

# Stacks need lines in every build type.
foreach(name measured measured_rebuilt measured_bare)
    add_executable(${name} measured.c)
    target_compile_options(${name} PRIVATE -g -O1 -fno-optimize-sibling-calls)
    target_link_libraries(${name} PkgConfig::MEASURED_GLES Threads::Threads)
endforeach()
target_link_options(measured PRIVATE LINKER:--build-id=0x1111111111111111)
target_link_options(measured_rebuilt PRIVATE LINKER:--build-id=0x2222222222222222)
# As older toolchains build C: at a fixed address, without unwind tables or a build id.
target_compile_options(measured_bare PRIVATE
    -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-omit-frame-pointer)
target_link_options(measured_bare PRIVATE -no-pie LINKER:--build-id=none)

add_library(planted_driver MODULE planted_driver.c)
target_link_libraries(planted_driver ${CMAKE_DL_LIBS})
