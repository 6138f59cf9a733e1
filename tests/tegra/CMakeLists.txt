# A stand-in for a Jetson's driver, over Mesa, and programs that use it as NVIDIA's samples do.
#
#   LD_LIBRARY_PATH=build/tegra build/bin/EXECUTABLE NAME [FRAMES [DUMP_FOLDER]]
#
# runs FRAMES frames (10) of 60x44 with no display, and writes each as DUMP_FOLDER/N.ppm. --list
# prints the names, and --list-portable those that also suit NVIDIA's desktop driver.
# (2) marks input that changes twice a frame, and (=) input that frames 5 to 8 have in common.
#
# tegra-gl
#   nveglrenderer         NvEglRenderer: NV12 in an image that libnvbufsurface makes for one frame
#   argus_preview         The Argus preview: two camera streams (=), and shaders that Mesa rejects
#   argus_images          The Argus pool of EGLImages (=), with the same shaders
#   sink_nvmm             nveglglessink: an external texture whose image is destroyed first (=)
#   sink_image            nveglglessink: another context's EGLImage on GL_TEXTURE_2D
#   sink_planes           nveglglessink: luminance planes from system memory
#   stream_output         A producer surface for an EGLOutput layer
#   stream_texture        A producer surface feeds a texture (2); the window is the first surface
#   stream_planes         A camera in two YUV planes, by NVIDIA's calls with attributes
#   gbm_double            Two back buffers, buffer age, swap with damage
#   gbm_triple            Three back buffers, and partial update as well
#   dma_buf_formats       XRGB8888 and R8 on 2D textures, GR88 and NV12 on external ones
#   dma_buf_renderbuffer  ABGR8888 that both the CPU (2) and GL write
#   memory_objects        A texture and a buffer in imported memory (2), with semaphores
#   hidden_writer         A plain texture and buffer that change with no call at all (2)
#   render_to_texture     EXT_multisampled_render_to_texture
#   eight_samples         A renderbuffer of 8 samples
#   describe              Prints the driver's strings, and a name and a location that it chose
# tegra-cuda, which links the CUDA driver
#   sink_cuda             nveglglessink: a registered texture (=)
#   cuda_unpack           A registered unpack buffer
#   cuda_late             Two of them, so that each picture is filled a frame before it is shown
#   cuda_egl_image        A registered EGLImage (2)
#   cuda_legacy           The buffer object calls of CUDA 2, linked and by dlsym (2)
# tegra-cudart-shared and tegra-cudart-static, which link the CUDA runtime
#   cuda_buffer           The CUDA vertex buffer sample (2)
#   cuda_texture          A registered texture
#   cuda_in_place         CUDA changes what GL has just drawn; cuda_worker maps on another thread
#   cuda_read_only        CUDA only reads what GL has just drawn
#   cuda_kept_pointer     A buffer that is mapped once, and written ever after (2)
#   cuda_buffer_object    The runtime's buffer object calls (2)
# tegra-desktop, which links the CUDA runtime and uses desktop OpenGL
#   cuda_display          A pixel buffer from CUDA, shown by glBegin and by glDrawPixels (2)
#   cuda_fixed_arrays     A vertex buffer and a texture from CUDA, with fixed-function arrays
#   cuda_core             A vertex buffer from CUDA in the core profile (2)
# tegra-extensions has a program for each of NVIDIA's GL extensions that jgfx records.
# tegra-rules checks the stand-in's own errors and state, and dumps nothing.
#
# TEGRA_SCRAMBLE=0 gives Mesa's own object names and uniform locations. TEGRA_CUDART chooses how the
# runtime finds the driver's functions: 10 by dlsym, 11 by cuGetProcAddress, 12 (the default) by
# cuGetProcAddress_v2. With TEGRA_PER_THREAD set it asks for a default stream for each thread.
# TEGRA_EXTENSIONS adds the extensions of driver/extensions.c. TEGRA_EXIT is the exit status.
#
# Where the specification leaves a choice, it takes the one that Mesa does not. It converts queries of
# the wrong type, clamps masks that do not fit a query, reuses names at once, poisons undefined contents
# and maps without the read bit, and holds back what shaders store until a barrier.
# TEGRA_NO_CONFIG_CONTEXT=0 also takes EGL_KHR_no_config_context away.
#
# Where it differs from a board: any file serves as a dma-buf, 8 samples are stored as 4, and Mesa's
# textureSize gives an external texture no height. The target `tegra` builds all of it.

find_package(Threads REQUIRED)
pkg_check_modules(TEGRA_GL REQUIRED IMPORTED_TARGET egl glesv2)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE EGL_NO_X11)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})

# LD_LIBRARY_PATH alone chooses the driver, so no run path may lead to its folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/tegra)
set(driver_folder ${PROJECT_BINARY_DIR}/tegra)
set(library_folder ${PROJECT_BINARY_DIR}/lib/tegra)

function(add_tegra_library target folder name version)
    add_library(${target} SHARED ${ARGN})
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

set(driver_sources
    back_door.c displays.c driver.c formats.c groups.c images.c implicit_resolve.c memory_objects.c
    mirrors.c names.c objects.c samples.c shaders.c stream_consumers.c streams.c strings.c windows.c)
list(APPEND driver_sources cuda_door.c desktop.c extensions.c stream_attributes.c)
list(APPEND driver_sources external_wraps.c maps.c stores.c types.c undefined.c)
list(TRANSFORM driver_sources PREPEND driver/)
add_custom_command(
    OUTPUT entries.c gles.c mesa.h
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/core/api
            ${JGFX_PYTHON} -B driver/generate.py ${JGFX_GL_XML} ${JGFX_EGL_XML}
            ${CMAKE_CURRENT_BINARY_DIR} ${driver_sources}
    DEPENDS driver/generate.py ${PROJECT_SOURCE_DIR}/core/api/registry.py ${driver_sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating the stand-in's entry points"
    VERBATIM)
set_source_files_properties(entries.c gles.c PROPERTIES COMPILE_OPTIONS -O0)

add_tegra_library(tegra-egl ${driver_folder} EGL 1
    ${driver_sources} entries.c ${PROJECT_SOURCE_DIR}/core/base/map.c)
target_compile_definitions(tegra-egl PRIVATE SYSTEM_EGL="${EGL_LIBDIR}/libEGL.so.1")
target_include_directories(tegra-egl PUBLIC driver ${CMAKE_CURRENT_BINARY_DIR})
add_tegra_library(tegra-gles ${driver_folder} GLESv2 2 gles.c)
target_link_libraries(tegra-gles PRIVATE tegra-egl)
set_target_properties(tegra-egl tegra-gles PROPERTIES C_VISIBILITY_PRESET hidden)

add_tegra_library(tegra-libcuda ${driver_folder} cuda 1
    cuda/driver.c cuda/lookup.c cuda/queue.c cuda/resources.c)
add_tegra_library(tegra-libcudart ${library_folder} cudart 12 cuda/runtime.c)
add_library(tegra-libcudart-static STATIC cuda/runtime.c)
set_target_properties(tegra-libcudart-static PROPERTIES C_VISIBILITY_PRESET hidden)
add_tegra_library(tegra-nvbufsurface ${library_folder} nvbufsurface 1 nvbuf/nvbufsurface.c)

add_library(tegra-harness STATIC
    programs/drawing.c programs/harness.c programs/pictures.c programs/video.c)
target_compile_definitions(tegra-harness PUBLIC EGL_EGLEXT_PROTOTYPES GL_GLEXT_PROTOTYPES)
target_link_libraries(tegra-harness PUBLIC PkgConfig::TEGRA_GL tegra-nvbufsurface)

add_executable(tegra-gl
    programs/argus.c programs/describe.c programs/dma_buf.c programs/gbm.c programs/multisampling.c
    programs/nveglrenderer.c programs/outside_writers.c programs/programs.c programs/sink.c
    programs/streams.c)
target_link_libraries(tegra-gl PRIVATE tegra-harness)
add_executable(tegra-cuda programs/cuda.c)
target_link_libraries(tegra-cuda PRIVATE tegra-harness tegra-libcuda)
add_executable(tegra-cudart-shared programs/cuda_runtime.c)
target_link_libraries(tegra-cudart-shared PRIVATE tegra-harness tegra-libcudart)
add_executable(tegra-cudart-static programs/cuda_runtime.c)
target_link_libraries(tegra-cudart-static PRIVATE tegra-harness tegra-libcudart-static)
add_executable(tegra-desktop programs/desktop.c)
target_link_libraries(tegra-desktop PRIVATE tegra-harness tegra-libcudart)
add_executable(tegra-extensions programs/extensions.c)
target_link_libraries(tegra-extensions PRIVATE tegra-harness)
add_executable(tegra-rules programs/rules.c)
target_link_libraries(tegra-rules PRIVATE tegra-harness tegra-libcudart)

add_custom_target(tegra)
add_dependencies(tegra tegra-desktop tegra-extensions)
add_dependencies(tegra tegra-rules tegra-gles tegra-gl tegra-cuda tegra-cudart-shared tegra-cudart-static)
