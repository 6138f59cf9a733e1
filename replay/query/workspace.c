/* What lasts from one query to the next. */
#include "replay/query/query.h"
#include "replay/query/stacks.h"
#include <stdalign.h>

struct cache {
    struct cache *next;
    const struct cache_kind *kind;
    alignas(max_align_t) char kept[];
};

void *workspace_cached(const struct workspace *workspace, const struct cache_kind *kind) {
    struct cache *cache = workspace->caches;
    while (cache && cache->kind != kind)
        cache = cache->next;
    return cache ? cache->kept : NULL;
}

void *workspace_add_cache(struct workspace *workspace, const struct cache_kind *kind) {
    workspace_drop_cache(workspace, kind);
    struct cache *cache = calloc(1, sizeof *cache + kind->size);
    if (!cache)
        return NULL;
    cache->next = workspace->caches;
    cache->kind = kind;
    workspace->caches = cache;
    return cache->kept;
}

static void drop(struct cache **link) {
    struct cache *cache = *link;
    *link = cache->next;
    cache->kind->finish(cache->kept);
    free(cache);
}

void workspace_drop_cache(struct workspace *workspace, const struct cache_kind *kind) {
    struct cache **link = &workspace->caches;
    while (*link && (*link)->kind != kind)
        link = &(*link)->next;
    if (*link)
        drop(link);
}

void workspace_forget(struct workspace *workspace) {
    while (workspace->caches)
        drop(&workspace->caches);
}

void workspace_finish(struct workspace *workspace) {
    workspace_forget(workspace);
    player_destroy(workspace->player);
    symbols_destroy(workspace->symbols);
    capture_destroy(workspace->capture);
    bytes_finish(&workspace->payload);
}
