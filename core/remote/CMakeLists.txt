add_library(jgfx_remote STATIC bundle.c client.c connect.c link.c meter.c quote.c ssh.c)
target_link_libraries(jgfx_remote PUBLIC jgfx_core PkgConfig::ZSTD)

add_executable(jgfx-agent
    agent/cache.c agent/capture.c agent/delivery.c agent/job.c agent/main.c agent/replay.c
    agent/spool.c)
target_link_libraries(jgfx-agent PRIVATE jgfx_remote)
set_target_properties(jgfx-agent PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/jgfx)
