// The operations of random_desktop. They keep almost no model of GL's state, which display lists
// and attribute stacks would change behind it. Instead each is well defined in any state, though
// it may raise an error. So any of them can be left out, to find the few that show a fault.
#ifndef RANDOM_DESKTOP_H
#define RANDOM_DESKTOP_H

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include "log.h"
#include "operation.h"
#include "random.h"

enum {
    SIDE = 24, // of the window and of every attachment
    SAMPLED_UNITS = 3,
    SPARE_UNIT = 5,
    MAX_COUNT = 12, // of a draw's vertices
    PIXELS_SIZE = 32768,
};

// The attributes that shaders read, beside the position.
enum {
    ATTRIBUTE_COLOR = 6,
    ATTRIBUTE_DOUBLE,
};

extern bool is_compatibility;

// The tables whose names end in `settings` can go into a display list, and draw nothing.
extern const struct operation array_operations[], assembly_operations[], assembly_settings[],
    block_draws[], block_settings[], common_draws[], common_settings[], core_draws[],
    fixed_array_operations[], fixed_settings[], framebuffer_operations[], framebuffer_transfers[],
    list_draws[], list_operations[], matrix_settings[], program_operations[], program_settings[],
    raster_draws[], raster_settings[], stack_operations[], stack_settings[], texture_operations[],
    texture_settings[];

bool is_on_command_line(const char *wanted);
void nudge_after_operation(void);
void nudge_after_pop(void);

// Numbers and prints it, unless the command line leaves it out.
void run_one_of(const struct operation *const *tables);
// Runs it in a second context that shares the first one's objects.
void run_in_other_context(void (*run)(void));

GLint get_integer(GLenum name);
const void *at_offset(int offset);
// Sixteen numbers between the two, valid until the next call.
const GLfloat *random_vector(float low, float high);
// One of those before the first 0.
GLenum random_choice(const GLenum *choices);
GLenum random_mode(void);

// For an upload of up to 8x8x6 pixels under any pixel store: memory, or a place in the bound
// buffer.
const void *pixels_pick(void);
void pixels_pick_layout(GLenum *layout, GLenum *type);
void pixels_read(const char *what);
void pixels_init(void);
extern const struct operation pixel_operations[];

void textures_init(void);
GLuint texture_for_copy(void);
void framebuffers_init(void);
void arrays_init(void);
// Of the three that hold vertices.
GLuint buffer_pick(void);
// Binds indices or none, and returns where those of this type are.
const void *indices_pick(GLenum type, bool needs_buffer);
void programs_init(void);
void assembly_init(void);
void push_attributes(void);
void pop_attributes(void);
void lists_init(void);
// Frames end with these.
void lists_leave_open(void);
void lists_close(void);

#endif
