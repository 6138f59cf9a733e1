/* Since 2.34 glibc runs a program's constructors itself, so the start-up code no longer passes a
 * function that does. An older glibc needs one, and a newer one accepts it. Link with
 * --wrap=__libc_start_main. */

typedef void (*constructor)(int count, char **arguments, char **variables);

extern const constructor __init_array_start[], __init_array_end[];
int __real___libc_start_main(void *main, int count, char **arguments, constructor start,
                             void *finish, void *loader_finish, void *stack_end);

static void run_constructors(int count, char **arguments, char **variables) {
    for (const constructor *next = __init_array_start; next != __init_array_end; next++)
        (*next)(count, arguments, variables);
}

int __wrap___libc_start_main(void *main, int count, char **arguments, constructor start,
                             void *finish, void *loader_finish, void *stack_end) {
    return __real___libc_start_main(main, count, arguments, start ? start : run_constructors,
                                    finish, loader_finish, stack_end);
}
