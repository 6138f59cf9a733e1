#include "post.h"

#include "annotate.h"
#include "program.h"

enum {
    BLOOM_DIVISOR = 4,
    BLOOM_UNIT = 1
};

#define FILTER_HEADER GLSL_HEADER "uniform sampler2D source;\nin vec2 uv;\nout vec4 color;\n"

static const char screen_vertex[] =
    GLSL_HEADER "out vec2 uv;\n"
                "void main() {\n"
                "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                "    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);\n"
                "}\n";

// Bloom is soft enough to live in 8 bits, which a software renderer filters much faster.
static const char highlights_fragment[] = FILTER_HEADER
    "void main() {\n"
    "    vec2 texel = 1.0 / vec2(textureSize(source, 0));\n"
    "    vec3 sum = texture(source, uv + texel).rgb + texture(source, uv - texel).rgb;\n"
    "    float peak = max(sum.r, max(sum.g, sum.b));\n"
    "    color = vec4(sum * smoothstep(1.5, 6.0, peak) / max(peak, 9.0), 1.0);\n"
    "}\n";

static const char blur_fragment[] =
    FILTER_HEADER "uniform vec2 stride;\n"
                  "vec3 pair(float away) {\n"
                  "    return texture(source, uv + away * stride).rgb +\n"
                  "           texture(source, uv - away * stride).rgb;\n"
                  "}\n"
                  "void main() {\n"
                  "    color = vec4(0.25 * pair(0.6) + 0.13 * pair(2.4) + 0.07 * pair(4.45) +\n"
                  "                 0.035 * pair(6.45) + 0.015 * pair(8.4), 1.0);\n"
                  "}\n";

static const char tone_map_fragment[] =
    FILTER_HEADER "uniform sampler2D bloom;\n"
                  "void main() {\n"
                  "    vec3 light = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;\n"
                  "    light += 1.5 * texture(bloom, uv).rgb;\n"
                  "    light *= 1.25 - 1.5 * dot(uv - 0.5, uv - 0.5);\n"
                  "    vec3 toe = light * (light + 0.12);\n"
                  "    color = vec4(sqrt(toe / (toe + 0.42 * light + 0.16)), 1.0);\n"
                  "}\n";

// Blurs along edges, never across them.
static const char smooth_edges_fragment[] = FILTER_HEADER
    "void main() {\n"
    "    vec2 texel = 1.0 / vec2(textureSize(source, 0));\n"
    "    vec3 here = texture(source, uv).rgb;\n"
    "    float luma = here.r + here.g;\n"
    "    vec2 slope = vec2(dFdx(luma), dFdy(luma));\n"
    "    vec2 along = 0.6 * texel * vec2(slope.y, -slope.x) / (length(slope) + 0.03);\n"
    "    along += 0.22 * texel;\n"
    "    vec3 sum = texture(source, uv + along).rgb + texture(source, uv - along).rgb;\n"
    "    color = vec4(0.4 * sum + 0.2 * here, 1.0);\n"
    "}\n";

bool post_init(struct post *post, int width, int height) {
    *post = (struct post){.window = {.width = width, .height = height}};
    post->highlights = program_create("highlights", screen_vertex, highlights_fragment);
    post->blur = program_create("blur", screen_vertex, blur_fragment);
    post->tone_map = program_create("tone map", screen_vertex, tone_map_fragment);
    post->smooth_edges = program_create("smooth edges", screen_vertex, smooth_edges_fragment);
    if (!post->highlights || !post->blur || !post->tone_map || !post->smooth_edges) {
        return false;
    }
    post->blur_stride = glGetUniformLocation(post->blur, "stride");
    glUseProgram(post->tone_map);
    glUniform1i(glGetUniformLocation(post->tone_map, "bloom"), BLOOM_UNIT);

    int bloom_width = width / BLOOM_DIVISOR, bloom_height = height / BLOOM_DIVISOR;
    return target_init(&post->bloom[0], "bloom", GL_RGBA8, bloom_width, bloom_height) &&
           target_init(&post->bloom[1], "bloom, half done", GL_RGBA8, bloom_width, bloom_height) &&
           target_init(&post->graded, "tone-mapped scene", GL_RGBA8, width, height);
}

static void filter(const struct target *source, const struct target *destination) {
    target_bind(destination);
    glBindTexture(GL_TEXTURE_2D, source->texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_bloom(const struct post *post, const struct target *hdr) {
    annotate_push("Bloom");
    glUseProgram(post->highlights);
    filter(hdr, &post->bloom[0]);
    glUseProgram(post->blur);
    glUniform2f(post->blur_stride, 1.0f / post->bloom[0].width, 0);
    filter(&post->bloom[0], &post->bloom[1]);
    glUniform2f(post->blur_stride, 0, 1.0f / post->bloom[0].height);
    filter(&post->bloom[1], &post->bloom[0]);
    annotate_pop();
}

void post_draw(const struct post *post, const struct target *hdr) {
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(0);
    draw_bloom(post, hdr);

    annotate_push("Tone map");
    glActiveTexture(GL_TEXTURE0 + BLOOM_UNIT);
    glBindTexture(GL_TEXTURE_2D, post->bloom[0].texture);
    glActiveTexture(GL_TEXTURE0);
    glUseProgram(post->tone_map);
    filter(hdr, &post->graded);
    annotate_pop();

    annotate_push("Smooth edges");
    glUseProgram(post->smooth_edges);
    filter(&post->graded, &post->window);
    annotate_pop();
}
