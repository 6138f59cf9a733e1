/* Reads a command's options, as people type them, into its request. */
#pragma once
#include "replay/cli/command.h"

/* Takes one option, and its value from the next word if need be. Says why if it fails. */
bool options_take(const struct command *command, char ***words, json_t *request);
