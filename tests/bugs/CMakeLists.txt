pkg_check_modules(BUGS_GLES REQUIRED IMPORTED_TARGET egl glesv2)

add_library(bugs_setup STATIC setup.c)
target_link_libraries(bugs_setup PUBLIC PkgConfig::BUGS_GLES m)

add_executable(planted_bug planted_bug.c)
target_link_libraries(planted_bug PRIVATE bugs_setup)

add_executable(fault fault.c fault_drawing.c fault_inputs.c fault_legal.c)
target_link_libraries(fault PRIVATE bugs_setup)

add_executable(step_forward step_forward.c)
target_link_libraries(step_forward PRIVATE jgfx_replay)

add_executable(variants variants.c)
target_link_libraries(variants PRIVATE bugs_setup)

add_executable(pipeline pipeline.c)
target_link_libraries(pipeline PRIVATE bugs_setup)
