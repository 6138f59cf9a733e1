/* The list of everything that adds queries. */
#pragma once

/* Call this before the first query. */
void features_register(void);
