/* Which name a misspelt one may stand for. */
#pragma once

struct name {
    char text[64];
};

/* The one of the space-separated `names` that is most like `word`, whatever its case. Empty if none
 * is much like it. */
struct name nearest_name(const char *word, const char *names);
