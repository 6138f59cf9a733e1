add_subdirectory(random)
add_subdirectory(scenarios)
