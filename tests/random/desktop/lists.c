// Display lists. The low ones only set state, and the high ones also draw. A list calls only lower
// ones, so that nesting ends soon.
#include "desktop.h"

enum {
    FIRST_LIST = 10,
    SETTING_LISTS = 3,
    LIST_COUNT = 6,
};

#define SETTINGS                                                                                   \
    assembly_settings, block_settings, common_settings, fixed_settings, matrix_settings,           \
        program_settings, raster_settings, texture_settings

static const struct operation *const settings[] = {SETTINGS, NULL};
static const struct operation *const draws[] = {block_draws, block_draws, common_draws,
                                                raster_draws, NULL};
static bool is_open;

static void fill(int index, bool may_draw) {
    bool keeps_attributes = random_chance(25), keeps_matrix = random_chance(25);
    if (keeps_attributes)
        push_attributes();
    if (keeps_matrix)
        glPushMatrix();
    for (int steps = random_between(1, 5); steps > 0; steps--)
        run_one_of(settings);
    if (index && random_chance(40))
        glCallList(FIRST_LIST +
                   random_below(may_draw || index < SETTING_LISTS ? index : SETTING_LISTS));
    if (may_draw)
        run_one_of(draws);
    for (int steps = random_below(3); steps > 0; steps--)
        run_one_of(settings);
    if (keeps_matrix)
        glPopMatrix();
    if (keeps_attributes && random_chance(80))
        pop_attributes();
}

static void compile(int index, GLenum mode) {
    glNewList(FIRST_LIST + index, mode);
    fill(index, index >= SETTING_LISTS);
    glEndList();
}

static void compile_list(void) {
    int index = random_below(LIST_COUNT);
    compile(index,
            index < SETTING_LISTS && random_chance(50) ? GL_COMPILE_AND_EXECUTE : GL_COMPILE);
}

void lists_init(void) {
    for (int index = 0; index < LIST_COUNT; index++)
        compile(index, GL_COMPILE);
}

void lists_leave_open(void) {
    is_open = random_chance(10);
    if (!is_open)
        return;
    int index = random_between(SETTING_LISTS, LIST_COUNT - 1);
    glNewList(FIRST_LIST + index, ONE_OF(GL_COMPILE, GL_COMPILE_AND_EXECUTE));
    fill(index, false);
}

void lists_close(void) {
    if (!is_open)
        return;
    run_one_of(draws);
    glEndList();
}

static void compile_settings(void) {
    compile(random_below(SETTING_LISTS), GL_COMPILE);
}

static void compile_in_other_context(void) {
    run_in_other_context(compile_settings);
}

static void delete_list(void) {
    glDeleteLists(FIRST_LIST + random_below(LIST_COUNT), 1);
}

static void call_settings(void) {
    glCallList(FIRST_LIST + random_below(SETTING_LISTS));
}

static void set_list_base(void) {
    glListBase(random_below(FIRST_LIST));
}

const struct operation list_operations[] = {
    OPERATION(8, compile_list),  OPERATION(1, compile_in_other_context),
    OPERATION(1, delete_list),   OPERATION(10, call_settings),
    OPERATION(2, set_list_base), OPERATIONS_END,
};

static void call_list(void) {
    glCallList(FIRST_LIST + random_between(SETTING_LISTS, LIST_COUNT - 1));
}

static void call_lists(void) {
    GLushort names[2];
    int first = FIRST_LIST - get_integer(GL_LIST_BASE);
    names[0] = first + random_below(SETTING_LISTS);
    names[1] = first + random_between(SETTING_LISTS, LIST_COUNT - 1);
    glCallLists(LENGTH(names), GL_UNSIGNED_SHORT, names);
}

static void compile_and_draw(void) {
    compile(random_between(SETTING_LISTS, LIST_COUNT - 1), GL_COMPILE_AND_EXECUTE);
}

const struct operation list_draws[] = {
    OPERATION(18, call_list),
    OPERATION(6, call_lists),
    OPERATION(6, compile_and_draw),
    OPERATIONS_END,
};
