/* The inside of the stand-in's libEGL.so.1. Object names here are Mesa's. */
#pragma once
#include "core/base/map.h"
#include "tests/tegra/stand_in.h"
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include <stdlib.h>
#include <string.h>

#include "mesa.h"

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* driver.c */
typedef void (*function)(void);
struct entry {
    const char *name;
    function own, *mesa; /* `mesa` is NULL for desktop GL's name for a call */
    bool is_always_offered;
};
extern const struct entry entries[];
extern struct mesa mesa;

void driver_lock(void); /* recursive */
void driver_unlock(void);
/* Lets other threads into the driver for a moment. Returns the microseconds that passed. */
int driver_yield(void);
/* Zeroed. Ends the program when there is no memory. */
void *allocate(size_t size);
void egl_call_begin(void);
void egl_call_end(void);
/* Sets the result of eglGetError, and returns whether it is EGL_SUCCESS. */
EGLBoolean egl_result(EGLint error);
void gl_raise(GLenum error);
GLint gl_integer(GLenum state);
/* 0 also for a target that the stand-in does not know. */
GLuint bound_texture(GLenum target);
GLuint bound_buffer(GLenum target);
EGLint attribute(const EGLint *list, EGLint name, EGLint fallback);
/* The caller frees the result. */
EGLint *narrow_attributes(const EGLAttrib *list);

/* groups.c */
enum note {
    NOTE_LOCATION_SHIFT,
    NOTE_RENDERBUFFER_SAMPLES,
    NOTE_TEXTURE_SAMPLES,
    NOTE_IMPLICIT_OF_RENDERBUFFER,
    NOTE_IMPLICIT_OF_TEXTURE,
    NOTE_TEXTURE_MIRROR,
    NOTE_RENDERBUFFER_MIRROR,
    NOTE_BUFFER_MIRROR,
    NOTE_MEMORY_FD,
    NOTE_SEMAPHORE,
    NOTE_TEXTURE_BORDER,
    NOTE_SAMPLER_BORDER,
    NOTE_TEXTURE_STORE,
    NOTE_BUFFER_STORE,
    NOTE_BARRIER,
    NOTE_WRAP_S,
    NOTE_WRAP_T,
};
/* Contexts that share objects. It lasts as long as the process. */
struct group {
    EGLDisplay display; /* NULL once terminated */
    EGLContext helper;  /* the driver's own member */
    struct map notes;
    uintptr_t stores; /* counts what shaders have stored */
    struct group *next;
};
struct group *group_current(void);
/* The current group, ready for group_run. */
struct group *group_with_helper(void);
/* A group that holds only the driver's objects. */
struct group *group_of_driver(EGLDisplay display);
/* Runs a job in the group's helper context on another thread, so that the program's state, errors
 * and queries stay as they are. The caller's GL work ends first. A job must not take the lock. */
void group_run(struct group *group, void (*job)(void *), void *data);
void groups_terminate(EGLDisplay display);
/* What the driver knows about an object of the current group; 0 for nothing. */
uintptr_t note_get(enum note kind, GLuint name);
void note_set(enum note kind, GLuint name, uintptr_t value);
void *note_pointer(enum note kind, GLuint name);

/* names.c */
/* Turns the program's name into Mesa's, and back. */
GLuint scramble(GLuint name);
void scramble_all(GLsizei count, GLuint *names);
GLuint *scrambled_copy(GLsizei count, const GLuint *names);
GLuint program_for_uniforms(void);
GLint location_for_mesa(GLuint program, GLint location);
void locations_choose(GLuint program, bool are_explicit);

/* objects.c */
bool object_describe(struct gl_object *object, GLenum target, GLuint name);
/* Makes a texture of the object's size, and returns Mesa's image of it. */
EGLImage object_create_image(struct gl_object *object);
void object_delete_texture(const struct gl_object *object);
void object_read(const struct gl_object *object, void *bytes);
void object_write(const struct gl_object *object, const void *bytes);

/* formats.c */
/* 0 for a format that is not offered. */
int layout_channels(const struct image_layout *layout);
size_t layout_end(const struct image_layout *layout);
void layout_to_texels(const struct image_layout *layout, const uint8_t *memory, uint8_t *texels);
void layout_from_texels(const struct image_layout *layout, uint8_t *memory, const uint8_t *texels);

/* mirrors.c: Mesa cannot use foreign memory, so a GL object is kept equal to it. */
struct mirror {
    struct gl_object object;
    struct image_layout layout;
    uint8_t *memory;
    uint8_t *agreed; /* the texels as of the last copy in either direction */
    bool owns_texture, gl_may_write;
    int references;
    struct mirror *next;
};
/* NULL if the file is too short for the layout. The caller holds one reference. */
struct mirror *mirror_create(int fd, const struct image_layout *layout,
                             const struct gl_object *object);
void mirror_release(struct mirror *mirror);
/* Keeps a mirror, or none, for as long as the named object uses it. */
void mirror_attach(enum note kind, GLuint name, struct mirror *mirror);
void mirrors_refresh(void);
void mirrors_publish(void);

/* images.c */
EGLImage image_import(EGLDisplay display, int fd, const struct image_layout *layout);
bool image_destroy(EGLImage handle);
uint8_t *image_memory(EGLImage handle, struct image_layout *layout);

/* displays.c */
bool display_offers_no_config(void);
bool display_is_headless(EGLDisplay display);
EGLDisplay display_last_initialized(void);

/* windows.c */
EGLSurface window_create(EGLDisplay display, EGLConfig config, const struct native_window *native,
                         EGLStreamKHR stream);
/* The pbuffer that a surface draws to now. */
EGLSurface window_back_buffer(EGLSurface surface);
void windows_terminate(EGLDisplay display);

/* streams.c */
bool stream_present(EGLStreamKHR handle, int width, int height, const uint8_t *rgba);
void stream_disconnect(EGLStreamKHR handle);

/* shaders.c */
/* The caller frees the result. */
char *shader_source(GLuint shader);

/* desktop.c */
/* NULL if Mesa's GL_VERSION is not that of desktop OpenGL. */
const char *desktop_version(const char *mesas);
/* For a function that OpenGL ES lacks. */
function desktop_lookup(const char *name);

/* cuda_door.c */
void cuda_before_gl_work(void);
void cuda_after_gl_work(void);

/* extensions.c */
/* With TEGRA_EXTENSIONS set, adds to `mesa` the extensions of NVIDIA's that it lacks. */
void extensions_install(void);

/* implicit_resolve.c */
void implicit_draw_begin(void);
void implicit_draw_end(void);
GLuint implicit_read_begin(void);
void implicit_read_end(GLuint replaced);

/* types.c */
enum type {
    FLOAT,
    INT,
    UINT
};

void types_note_constant(GLuint index, enum type type);
void types_convert_constant(GLuint index, GLenum state, void *values, enum type type);
/* `owner` is a sampler or a texture target. */
void types_note_border(bool is_sampler, GLuint owner, GLenum state, enum type type);
void types_convert_border(bool is_sampler, GLuint owner, GLenum state, void *values,
                          enum type type);
void types_forget_context(EGLContext context);

/* maps.c */
void maps_copy_changes(void);
/* After GL has written to the buffer, or writing the old bytes again would seem no change. */
void maps_follow_copy(GLuint buffer);
void maps_end(GLuint buffer);

/* stores.c */
/* After a draw or a dispatch. */
void stores_note_run(void);
bool stores_have_reached_buffer(GLuint buffer);

/* undefined.c */
/* As bytes, halves and floats it makes ordinary numbers, which any format keeps. */
#define POISON 0x3b
/* The one that is bound. */
void undefined_spoil_renderbuffer(void);

/* external_wraps.c */
void wraps_draw_begin(void);
void wraps_draw_end(void);

/* samples.c */
enum {
    MAX_SAMPLES = 8,
    MESA_MAX_SAMPLES = 4
};
GLuint attached_name(GLenum target, GLenum attachment, GLenum type);
bool framebuffer_has_max_samples(void);
