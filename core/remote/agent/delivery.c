#include "core/remote/agent/delivery.h"
#include "core/base/message.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void delivery_init(struct delivery *delivery, struct link *link, int folder, int list) {
    *delivery = (struct delivery){.link = link, .folder = folder, .list = list, .file = -1};
}

static bool find_any(const struct delivery *delivery, char entry[NAME_MAX + 2]) {
    DIR *listing = fdopendir(openat(delivery->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const struct dirent *found = NULL;
    if (!listing)
        return false;
    while ((found = readdir(listing)) &&
           (strcmp(found->d_name, ".") == 0 || strcmp(found->d_name, "..") == 0))
        continue;
    bool is_found = found && snprintf(entry, NAME_MAX + 2, "%c%s", SAVED_CUT, found->d_name) > 0;
    closedir(listing);
    return is_found;
}

bool delivery_has_more(const struct delivery *delivery) {
    char entry[NAME_MAX + 2];
    return find_any(delivery, entry);
}

/* A listed file that is not there has been fetched already. */
static bool find_finished(struct delivery *delivery) {
    char *entry = delivery->entry;
    for (ssize_t size;
         (size = pread(delivery->list, entry, sizeof delivery->entry, delivery->listed)) > 0 &&
         memchr(entry, '\0', (size_t)size);) {
        delivery->listed += (off_t)strlen(entry) + 1;
        if (*entry && faccessat(delivery->folder, entry + 1, F_OK, 0) == 0)
            return true;
    }
    return false;
}

static bool fail(struct delivery *delivery) {
    message("cannot read %s: %s.", delivery->entry + 1, strerror(errno));
    delivery->has_failed = true;
    return false;
}

static bool begin_file(struct delivery *delivery) {
    struct stat status;
    char size[32];
    delivery->file = openat(delivery->folder, delivery->entry + 1, O_RDONLY | O_CLOEXEC);
    if (delivery->file < 0 || fstat(delivery->file, &status) != 0)
        return fail(delivery);
    snprintf(size, sizeof size, "%lld", (long long)status.st_size);
    link_send_words(delivery->link, PACKET_FILE, (const char *[]){delivery->entry, size, NULL});
    delivery->is_sent = false;
    return true;
}

bool delivery_continue(struct delivery *delivery, bool has_ended) {
    if (delivery->has_failed || delivery->link->is_down)
        return false;
    if (delivery->file < 0) {
        bool is_found =
            find_finished(delivery) || (has_ended && find_any(delivery, delivery->entry));
        if (!is_found || !begin_file(delivery))
            return false;
    }
    return link_send_file_data(delivery->link, delivery->file, &delivery->is_sent) >= 0 ||
           fail(delivery);
}

void delivery_take(struct delivery *delivery, const struct packet *packet) {
    if (packet->kind == PACKET_FILE_REFUSED)
        delivery->has_failed = true;
    if (packet->kind != PACKET_FILE_KEPT || delivery->file < 0)
        return;
    close(delivery->file);
    delivery->file = -1;
    delivery->delivered++;
    delivery->has_failed =
        unlinkat(delivery->folder, delivery->entry + 1, 0) != 0 && errno != ENOENT;
}
