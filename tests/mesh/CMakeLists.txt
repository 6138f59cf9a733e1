add_executable(meshes meshes.c)
target_include_directories(meshes PRIVATE ../bugs)
target_link_libraries(meshes PRIVATE bugs_setup)
