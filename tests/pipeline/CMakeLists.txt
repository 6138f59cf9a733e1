find_package(Threads REQUIRED)
add_compile_definitions(_GNU_SOURCE EGL_NO_X11)
include_directories(${PROJECT_SOURCE_DIR}/interposer/include ../bugs)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})

add_executable(ranges ranges.c own_nvtx.c)
target_link_libraries(ranges bugs_setup)
find_path(NVTX_INCLUDE nvtx3/nvToolsExt.h PATHS /usr/local/cuda/include)
if(NVTX_INCLUDE)
    add_executable(ranges_nvtx3 ranges.c)
    target_compile_definitions(ranges_nvtx3 PRIVATE WITH_NVTX3)
    target_include_directories(ranges_nvtx3 SYSTEM PRIVATE ${NVTX_INCLUDE})
    target_link_libraries(ranges_nvtx3 bugs_setup)
endif()

add_executable(late_textures late_textures.c)
target_link_libraries(late_textures bugs_setup)

add_executable(kernels kernels.c)
target_link_libraries(kernels PkgConfig::EGL GLESv2)

# Stand-ins, which LD_LIBRARY_PATH=build/lib/cupti chooses.
add_library(stand_in_cuda SHARED stand_in_cuda.c)
add_library(stand_in_cupti SHARED stand_in_cupti.c)
target_link_libraries(stand_in_cupti stand_in_cuda)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(stand_in_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION 12)
set_target_properties(stand_in_cuda stand_in_cupti PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cupti)
add_dependencies(kernels stand_in_cupti)
