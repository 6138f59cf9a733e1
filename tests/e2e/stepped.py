"""Captures frame 1's draw 1 of tests/stepping/stage_case.c, with shaders that a test gives."""
from tools import capture

VERTEX = """#version 320 es
in vec2 position;
out vec2 uv;
void main() {
    uv = position * 0.5 + 0.5;
    gl_Position = vec4(position, 0.0, 1.0);
}
"""
FRAGMENT = """#version 320 es
precision highp float;
#define HALF(x) \\
    ((x) * 0.5)
#define SWAP(a, b) { float kept = a; a = b; b = kept; }
struct Hit { vec2 at; int count[2]; };
uniform vec4 tint;
uniform highp sampler2D picture;
in vec2 uv;
out vec4 color;
float total = 1.0;
float twice(float value) { // twice
    return value * 2.0; // doubled
}
bool trace(highp sampler2D from, out Hit hit, inout vec2 moved) {
    hit.at = texture(from, vec2(1.3, 0.6)).rg; // sampled
    hit.count[1] = 7;
    moved.y += twice(1.0); // nested
    return hit.at.x > 0.0;
}
void main() {
    int column = int(gl_FragCoord.x), top = 0; // first
    Hit hits[2];
    vec4 spot = vec4(1, 2, 3, 4); // spot
    if (trace(picture, hits[top++], spot.wx)) // traced
        hits[top++] = Hit(spot.xw, int[2](5, 6)); // copied
    for (int i = 0; i < column; i++) { // loop
        float column = HALF(float(i)); // shadow
        if (i == 1) continue;
        total += twice(column); // summed
    }
    int left = 2;
    do { left--; } while (left > 0); // do
    for (;;) if (++left == 2) break; // forever
    switch (column) { // switch
    case 4: spot.y = 40.0;
    case 5: spot[top] = 50.0; break; // case
    default: spot.y = 0.0;
    }
    SWAP(spot.y, spot.z) // swapped
    float whole, slope = dFdx(uv.x) + modf(2.0, whole); // slope
    float broken = (tint.w - 1.0) / (tint.w - 1.0); // broken
    if (column == 9)
        discard; // discard
    color = vec4(tint.rg, total / 16.0, ceil(hits[0].at.x)); // last
}
"""
COMPUTE = """#version 320 es
layout(local_size_x = 4, local_size_y = 2) in;
layout(std430, binding = 2) buffer Numbers { uint count; float numbers[]; };
layout(rgba32f, binding = 1) writeonly uniform highp image2D target;
shared float part[8];
void main() {
    uint t = gl_LocalInvocationIndex;
    part[t] = numbers[gl_GlobalInvocationID.x]; // loaded
    barrier();
    for (uint k = 4u; k > 0u; k >>= 1) {
        if (t < k)
            part[t] += part[t + k]; // added
        barrier();
    }
    atomicAdd(count, 1u); // counted
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(part[0])); // stored
}
"""


def record(folder, profile="es", **shaders):
    for stage, text in shaders.items():
        (folder / stage).write_bytes(text.encode())
    capture(folder / "a.jgfx", "1", "stage_case", folder, profile)
    return folder / "a.jgfx"


def line(mark, source=FRAGMENT):
    """The number of the line that ends with that comment."""
    return [each.endswith(f"// {mark}") for each in source.split("\n")].index(True) + 1
