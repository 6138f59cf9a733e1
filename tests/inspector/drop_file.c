/* usage: drop_file WINDOW URI   Drops a file on an X11 window, as a file manager would. */
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <stdlib.h>
#include <string.h>

static Display *display;

static long atom(const char *name) {
    return (long)XInternAtom(display, name, False);
}

static void send_message(Window target, const char *name, Window source, long flags, long third,
                         long last) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = target,
                                .message_type = (Atom)atom(name),
                                .format = 32,
                                .data.l = {(long)source, flags, third, 0, last}}};
    XSendEvent(display, target, False, NoEventMask, &event);
}

int main(int argc, char **argv) {
    XEvent event;
    if (argc != 3 || !(display = XOpenDisplay(NULL)))
        return EXIT_FAILURE;
    Window target = strtoul(argv[1], NULL, 10),
           source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, (Atom)atom("XdndSelection"), source, CurrentTime);
    send_message(target, "XdndEnter", source, 5L << 24, atom("text/uri-list"), 0);
    send_message(target, "XdndPosition", source, 0, 0, atom("XdndActionCopy"));
    send_message(target, "XdndDrop", source, 0, CurrentTime, 0);
    do
        XNextEvent(display, &event);
    while (event.type != SelectionRequest);
    XSelectionRequestEvent request = event.xselectionrequest;
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, (unsigned char *)argv[2], (int)strlen(argv[2]));
    event.xselection = (XSelectionEvent){.type = SelectionNotify,
                                         .requestor = request.requestor,
                                         .selection = request.selection,
                                         .target = request.target,
                                         .property = request.property,
                                         .time = request.time};
    XSendEvent(display, request.requestor, False, NoEventMask, &event);
    do
        XNextEvent(display, &event);
    while (event.type != ClientMessage || (long)event.xclient.message_type != atom("XdndFinished"));
    XCloseDisplay(display);
    return EXIT_SUCCESS;
}
