/* With --on, the workers share one ssh login, so that a password is asked for once. */
#pragma once
#include <stdbool.h>

/* Call it before any worker starts. Says why if it fails. */
bool login_share(void);
/* Call it when the workers have ended. */
void login_close(const char *host);
