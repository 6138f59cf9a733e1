/* A module that gives headless Weston a seat, without which SDL does not start. Weston's own
 * headers keep these two functions private, so the seat is only a block of memory here. */
struct weston_compositor;

void weston_seat_init(void *seat, struct weston_compositor *compositor, const char *name);
int wet_module_init(struct weston_compositor *compositor, const int *argc, char **argv);

int wet_module_init(struct weston_compositor *compositor, const int *argc, char **argv) {
    static void *seat[512];
    (void)argc;
    (void)argv;
    weston_seat_init(seat, compositor, "default");
    return 0;
}
