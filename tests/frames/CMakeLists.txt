find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE EGL_NO_X11)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

foreach(name hiccup hiccup_optimized)
    add_executable(${name} hiccup.c)
    target_include_directories(${name} PRIVATE ../bugs)
    target_link_libraries(${name} bugs_setup Threads::Threads)
endforeach()
# The first finds its callers by a frame pointer, which the kernel does not tell of a blocked thread.
target_compile_options(hiccup PRIVATE -g -O0 -fno-omit-frame-pointer)
target_compile_options(hiccup_optimized PRIVATE -g -O2 -fomit-frame-pointer -fno-optimize-sibling-calls)

add_library(slow_driver MODULE slow_driver.c)
target_link_libraries(slow_driver ${CMAKE_DL_LIBS})

add_executable(stripes stripes.c ../programs/load_linked.c)
target_link_libraries(stripes painter_parts PkgConfig::EGL GLESv2)
add_library(lagging_gpu MODULE lagging_gpu.c)
target_link_libraries(lagging_gpu ${CMAKE_DL_LIBS})
