add_executable(hard_to_export hard_to_export.c)
target_include_directories(hard_to_export PRIVATE ../bugs)
target_link_libraries(hard_to_export PRIVATE bugs_setup)
