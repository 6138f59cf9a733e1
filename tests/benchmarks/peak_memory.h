#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The most that the process has had resident. */
static inline long peak_memory_kib(pid_t pid) {
    static const char field[] = "VmHWM:";
    char line[128];
    long value = 0;
    snprintf(line, sizeof line, "/proc/%d/status", (int)pid);
    FILE *status = fopen(line, "r");
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, field, strlen(field)) == 0)
            value = strtol(line + strlen(field), NULL, 10);
    }
    if (status)
        fclose(status);
    return value;
}
