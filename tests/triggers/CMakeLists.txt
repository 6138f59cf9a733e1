find_package(Threads REQUIRED)
pkg_check_modules(ACTOR_GLES REQUIRED IMPORTED_TARGET egl glesv2)

add_executable(actor actor.c ../programs/load_linked.c)
target_compile_definitions(actor PRIVATE _GNU_SOURCE EGL_NO_X11)
target_include_directories(actor PRIVATE ../programs ${PROJECT_SOURCE_DIR}/interposer/include)
target_link_libraries(actor painter_parts PkgConfig::ACTOR_GLES Threads::Threads ${CMAKE_DL_LIBS})

add_library(fake_nvml MODULE fake_nvml.c)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests/nvml)

add_library(insistent MODULE insistent.c)
target_include_directories(insistent PRIVATE ${PROJECT_SOURCE_DIR}/interposer/include)
target_link_libraries(insistent Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(insistent PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)
