// Objects that outlive their names, and names that were never generated.
#include "draw.h"

// Deleting detaches only from the bound framebuffer, so these images live on with no name.
static void draw_to_deleted_attachments(int frame, bool reuse_names) {
    static GLuint framebuffer, texture, depth;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        texture = attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        depth = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 0);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    } else if (frame == 2) {
        glDeleteTextures(1, &texture);
        glDeleteRenderbuffers(1, &depth);
    } else if (frame == 3 && reuse_names) {
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, noise(7));
        glBindRenderbuffer(GL_RENDERBUFFER, depth);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB565, 3, 3);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glEnable(GL_DEPTH_TEST);
    // Each box is further away than the last, so the old depth hides part of it.
    paint((struct box){frame % 10 * 4, frame % 10 * 4, 24, 24, frame % 10 * 0.1f},
          frame_color(frame));
    glDisable(GL_DEPTH_TEST);
    show_framebuffer(framebuffer);
    if (frame >= 3 && reuse_names) {
        show_texture(texture, cell(3));
    }
    observe("is a texture", glIsTexture(texture));
    observe("is a renderbuffer", glIsRenderbuffer(depth));
}

static void deleted_attachments(int frame) {
    draw_to_deleted_attachments(frame, false);
}

static void deleted_attachments_names_reused(int frame) {
    draw_to_deleted_attachments(frame, true);
}

static void draw_from_deleted_buffers(int frame, bool reuse_names) {
    static GLuint program, vertex_array, buffers[3];
    if (frame == 0) {
        program = mesh_program();
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        buffers[0] = buffer_create(GL_ARRAY_BUFFER, 32, (GLfloat[]){2, 20, 40, 24, 6, 60, 50, 56});
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        buffers[1] = buffer_create(GL_ARRAY_BUFFER, 16, noise(1));
        glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
        buffers[2] = buffer_create(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){3, 1, 0, 0, 2, 3});
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
    } else if (frame == 2) {
        glDeleteBuffers(3, buffers);
    }
    for (int i = 0; i < 3 && frame == 3 && reuse_names; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glBufferData(GL_ARRAY_BUFFER, PALETTE_BYTES, noise(i + 2), GL_STATIC_DRAW);
    }
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glVertexAttrib2f(2, frame % 10, 0);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, NULL);
    glBindVertexArray(0);
    for (int i = 0; i < 3 && frame >= 3 && reuse_names; i++) {
        show_buffer(buffers[i], cell(i));
    }
    observe("is a buffer", glIsBuffer(buffers[0]));
}

static void deleted_buffers(int frame) {
    draw_from_deleted_buffers(frame, false);
}

static void deleted_buffers_names_reused(int frame) {
    draw_from_deleted_buffers(frame, true);
}

static void names_never_generated(int frame) {
    enum {
        TEXTURE = 70001,
        BUFFER = 0x1000003,
        FRAMEBUFFER = 77,
        RENDERBUFFER = 1,
        LATE = 500
    };
    if (frame == 0 || frame == 6) {
        glBindTexture(GL_TEXTURE_2D, frame == 0 ? TEXTURE : LATE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    if (frame == 0) {
        glBindBuffer(GL_UNIFORM_BUFFER, BUFFER);
        glBufferData(GL_UNIFORM_BUFFER, PALETTE_BYTES, noise(2), GL_STATIC_DRAW);
        glBindRenderbuffer(GL_RENDERBUFFER, RENDERBUFFER);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
        glBindFramebuffer(GL_FRAMEBUFFER, FRAMEBUFFER);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  RENDERBUFFER);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, FRAMEBUFFER);
    paint(bar(frame), frame_color(frame));
    show_framebuffer(FRAMEBUFFER);
    show_texture(TEXTURE, cell(3));
    show_buffer(BUFFER, cell(7));
    if (frame >= 6) {
        show_texture(LATE, cell(11));
    }
}

// A generated name is not an object, and has no target, until it is first bound.
static void names_generated_early(int frame) {
    static GLuint textures[10], vertex_arrays[10];
    if (frame == 0) {
        glGenTextures(COUNT(textures), textures);
        glGenVertexArrays(COUNT(vertex_arrays), vertex_arrays);
    }
    int slot = frame % 10;
    observe("is a texture", glIsTexture(textures[slot]));
    observe("is a vertex array", glIsVertexArray(vertex_arrays[slot]));
    glBindVertexArray(vertex_arrays[slot]);
    glBindTexture(GL_TEXTURE_2D, textures[slot]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
    for (int i = 0; i <= slot; i++) {
        show_texture(textures[i], cell(i));
    }
}

// Every frame shows, deletes and replaces the texture that the frame before made.
static void objects_replaced_every_frame(int frame) {
    static GLuint texture;
    if (frame > 0) {
        show_texture(texture, WHOLE);
        glDeleteTextures(1, &texture);
    }
    texture = noise_texture(2 + frame % 10, frame);
}

// Deleting unbinds only in the context that deletes.
static void texture_deleted_by_shared_context(int frame) {
    static GLuint program, texture;
    if (frame == 0) {
        program = quad_program(FRAGMENT("uniform sampler2D image;", "texture(image, uv)"));
        texture = noise_texture(8, 1);
    } else if (frame == 2) {
        harness_make_current(EGL_NO_SURFACE, harness_create_context(harness.context));
        glDeleteTextures(1, &texture);
        harness_make_current(harness.surface, harness.context);
    }
    quad_draw(program, (struct box){frame % 10, 0, 48, SIZE, 0});
    observe("is a texture", glIsTexture(texture));
}

static void deleted_multisampled_renderbuffer(int frame) {
    static GLuint framebuffer, renderbuffer;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        renderbuffer = attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
        glClear(GL_COLOR_BUFFER_BIT);
    } else if (frame == 2) {
        glDeleteRenderbuffers(1, &renderbuffer);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    // The edges cut through pixels, whose samples then differ.
    paint((struct box){frame % 10 * 4.25f + 0.5f, frame % 10 * 4.25f + 0.5f, 20, 20, 0},
          frame_color(frame));
    show_framebuffer(framebuffer);
    observe("is a renderbuffer", glIsRenderbuffer(renderbuffer));
}

// Gives the bound vertex array a triangle for mesh_program.
static GLuint triangle_buffer(void) {
    GLuint buffer = buffer_create(GL_ARRAY_BUFFER, 24, (GLfloat[]){2, 20, 40, 4, 26, 60});
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return buffer;
}

static void draw_triangle(GLuint vertex_array, int frame) {
    glBindVertexArray(vertex_array);
    glVertexAttrib3f(1, 0.9f, 0.7f, 0.2f);
    glVertexAttrib2f(2, frame % 10, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void deleted_buffer_in_default_array(int frame) {
    static GLuint buffer, other_array;
    if (frame == 0) {
        mesh_program();
        buffer = triangle_buffer();
        glGenVertexArrays(1, &other_array);
    } else if (frame == 2) {
        glDeleteBuffers(1, &buffer);
    }
    draw_triangle(0, frame);
    glBindVertexArray(other_array);
    observe("is a buffer", glIsBuffer(buffer));
}

// Reading such a buffer takes a program and feedback of the debugger's own, yet the deleted program
// would vanish if it stopped being current, and the paused feedback must be able to resume.
// Reading the buffer takes draws, which the query must not count.
static void deleted_buffer_under_primitive_query(int frame) {
    static GLuint vertex_array, query;
    if (frame == 0) {
        mesh_program();
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        GLuint buffer = triangle_buffer();
        glBindVertexArray(0);
        glDeleteBuffers(1, &buffer);
        glGenQueries(1, &query);
        glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    }
    draw_triangle(vertex_array, frame);
    glBindVertexArray(0);
    if (frame >= 8) {
        GLuint primitives = 0;
        glEndQuery(GL_PRIMITIVES_GENERATED);
        glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);
        require(primitives == (frame == 8 ? 9 : 1), "one primitive for each frame");
        glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    }
}

static void deleted_buffer_and_program_with_paused_feedback(int frame) {
    enum {
        FEEDBACK_BYTES = 3 * 4 * sizeof(GLfloat)
    };
    static GLuint program, vertex_array, buffer;
    if (frame == 0) {
        program = mesh_program();
        glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"},
                                    GL_INTERLEAVED_ATTRIBS);
        program_link(program);
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        buffer = triangle_buffer();
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                         buffer_create(GL_TRANSFORM_FEEDBACK_BUFFER, FEEDBACK_BYTES, noise(1)));
        glBeginTransformFeedback(GL_TRIANGLES);
        glPauseTransformFeedback();
    } else if (frame == 2) {
        glDeleteBuffers(1, &buffer);
        glDeleteProgram(program);
    }
    draw_triangle(vertex_array, frame);
    if (frame == 9) {
        glResumeTransformFeedback();
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glEndTransformFeedback();
        observe_buffer("feedback", GL_TRANSFORM_FEEDBACK_BUFFER, FEEDBACK_BYTES);
    }
    glBindVertexArray(0);
    observe("is a program", glIsProgram(program));
}

const struct scenario lifetime_scenarios[] = {
    {"deleted_attachments", .draw = deleted_attachments},
    {"deleted_attachments_names_reused", .draw = deleted_attachments_names_reused},
    {"deleted_buffers", .draw = deleted_buffers},
    {"deleted_buffers_names_reused", .draw = deleted_buffers_names_reused},
    {"names_never_generated", .draw = names_never_generated},
    {"names_generated_early", .draw = names_generated_early},
    {"objects_replaced_every_frame", .draw = objects_replaced_every_frame},
    {"texture_deleted_by_shared_context", .draw = texture_deleted_by_shared_context},
    {"deleted_multisampled_renderbuffer", .draw = deleted_multisampled_renderbuffer},
    {"deleted_buffer_in_default_array", .draw = deleted_buffer_in_default_array},
    {"deleted_buffer_under_primitive_query", .draw = deleted_buffer_under_primitive_query},
    {"deleted_buffer_and_program_with_paused_feedback",
     .draw = deleted_buffer_and_program_with_paused_feedback},
    {0},
};
