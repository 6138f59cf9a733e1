pkg_check_modules(SHADER_GLES REQUIRED IMPORTED_TARGET egl glesv2)
add_compile_definitions(_GNU_SOURCE EGL_NO_X11)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tests)

add_library(lenient_driver SHARED lenient_driver.c)
target_link_libraries(lenient_driver ${CMAKE_DL_LIBS})
add_executable(shader_case inputs.c shader_case.c)
target_link_libraries(shader_case PkgConfig::SHADER_GLES)
