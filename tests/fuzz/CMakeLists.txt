# Built by scripts/fuzz, with Clang and the sanitizers.
foreach(target container records player)
    add_executable(fuzz_${target} ${target}.c sample.c)
    target_link_libraries(fuzz_${target} PRIVATE jgfx_replay)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
target_sources(fuzz_player PRIVATE strict_driver.c)
add_executable(fuzz_seed seed.c)
target_link_libraries(fuzz_seed PRIVATE jgfx_replay)
