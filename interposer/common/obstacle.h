/* Why a program cannot be captured. A message is the program's name followed by the text. */
#pragma once

/* SEALED and those after it can strike a process that is already being captured. */
#define OBSTACLE_LIST(OBSTACLE)                                                                    \
    OBSTACLE(STATIC, "is statically linked", "Link it dynamically, if it is the one that draws.")  \
    OBSTACLE(PRIVILEGED, "is setuid or setgid, or has file capabilities",                          \
             "Start jgfx-capture itself as the user that the program needs, as with sudo.")        \
    OBSTACLE(ARCHITECTURE, "is built for another architecture",                                    \
             "Use a jgfx that is built for the same one.")                                         \
    OBSTACLE(OTHER_LIBC, "does not use glibc",                                                     \
             "Build it against glibc, if it is the one that draws.")                               \
    OBSTACLE(OUT_OF_REACH, "cannot read jgfx's library",                                           \
             "Start jgfx-capture as the same user, and inside the same sandbox.")                  \
    OBSTACLE(OTHER_USER, "runs as another user", "Start jgfx-capture as that user.")               \
    OBSTACLE(SANDBOXED, "runs in an IPC namespace of its own",                                     \
             "Start jgfx-capture inside the container or sandbox.")                                \
    OBSTACLE(NOT_PRELOADED, "was started without jgfx's library",                                  \
             "Have its launcher keep LD_PRELOAD and JGFX_CHANNEL, or start it directly.")          \
    OBSTACLE(SEALED, "is forbidden to change the pages of its libraries",                          \
             "Run it without the security policy that denies mprotect.")                           \
    OBSTACLE(BEHIND, "is preloaded behind jgfx",                                                   \
             "To record it, have it come first in LD_PRELOAD.")                                    \
    OBSTACLE(NAMESPACE, "has loaded GL into a dlmopen namespace that has no room for jgfx",        \
             "Have it use fewer namespaces.")

enum obstacle {
    OBSTACLE_NONE,
#define OBSTACLE(name, cause, advice) OBSTACLE_##name,
    OBSTACLE_LIST(OBSTACLE)
#undef OBSTACLE
    OBSTACLE_COUNT
};
