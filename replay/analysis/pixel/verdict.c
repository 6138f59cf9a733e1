/* The verdicts that draws, clears and blits share. */
#include "replay/analysis/pixel/event.h"
#include <stdio.h>

json_t *verdict_describe(enum outcome outcome, json_t *reason, json_t *decided_by) {
    static const char *const names[] = {"rasterizer_discard",
                                        "clipping",
                                        "culling",
                                        "polygon_mode",
                                        "stipple",
                                        "scissor",
                                        "discard",
                                        "coverage",
                                        "alpha_test",
                                        "stencil",
                                        "depth",
                                        "mask",
                                        "written"};
    return json_pack("{s:s,s:o,s:o}", "outcome", names[outcome], "reason", reason, "decided_by",
                     decided_by ? decided_by : json_null());
}

json_t *verdict_scissor(const struct rules *rules, int viewport, struct spot spot) {
    struct box box = rules->scissors[viewport < rules->viewport_count ? viewport : 0];
    char call[40] = "glScissor(";
    if (box_holds(box, spot.x, spot.y))
        return rules_exclude(rules, spot.x, spot.y)
                   ? verdict_describe(OUTCOME_SCISSOR,
                                      json_sprintf("glWindowRectanglesEXT leaves it out: from GL's "
                                                   "bottom left, this pixel is %d, %d",
                                                   spot.x, spot.y),
                                      json_pack("{s:n,s:[i,i]}", "box", "pixel", spot.x, spot.y))
                   : NULL;
    if (viewport)
        snprintf(call, sizeof call, "glScissorIndexedOES(%d, ", viewport);
    return verdict_describe(
        OUTCOME_SCISSOR,
        json_sprintf("outside %s%d, %d, %d, %d): from GL's bottom left, this pixel is %d, %d", call,
                     box.x, box.y, box.width, box.height, spot.x, spot.y),
        json_pack("{s:[i,i,i,i],s:[i,i]}", "box", box.x, box.y, box.width, box.height, "pixel",
                  spot.x, spot.y));
}

json_t *verdict_rasterizer_discard(void) {
    return verdict_describe(OUTCOME_RASTERIZER_DISCARD, json_string("GL_RASTERIZER_DISCARD is on"),
                            NULL);
}

json_t *verdict_store(void) {
    return verdict_describe(OUTCOME_WRITTEN,
                            json_string("a shader stored to it through an image uniform"), NULL);
}

static const char *why_masked(const struct event *event, const struct rules *rules, bool is_front,
                              bool is_clear) {
    int buffer = event->view.draw_buffer;
    const GLboolean *mask = rules->color_masks[buffer < 0 ? 0 : buffer];
    switch (event->subject->plane) {
    case PLANE_COLOR:
        return buffer < 0                                 ? (rules->profile == PROFILE_ES
                                                                 ? "glDrawBuffers leads nothing to this image"
                                                                 : "glDrawBuffer or glDrawBuffers leads nothing to this image")
               : mask[0] || mask[1] || mask[2] || mask[3] ? NULL
                                                          : "glColorMask is off for every channel";
    case PLANE_DEPTH:
        return !is_clear && !rules->is_on[RULE_DEPTH]
                   ? "GL_DEPTH_TEST is off, so no depth is written"
               : rules->writes_depth ? NULL
                                     : "glDepthMask is off";
    default:
        return !is_clear && !rules->is_on[RULE_STENCIL]
                   ? "GL_STENCIL_TEST is off, so no stencil is written"
               : rules->stencil[!is_front].write_mask ? NULL
                                                      : "glStencilMask is 0";
    }
}

json_t *verdict_mask(const struct event *event, const struct rules *rules, bool is_front,
                     bool is_clear) {
    const char *why = why_masked(event, rules, is_front, is_clear);
    const GLboolean *mask =
        rules->color_masks[event->view.draw_buffer < 0 ? 0 : event->view.draw_buffer];
    if (!why)
        return NULL;
    return verdict_describe(OUTCOME_MASK, json_string(why),
                            json_pack("{s:[b,b,b,b],s:b,s:i}", "color_mask", mask[0], mask[1],
                                      mask[2], mask[3], "depth_mask", rules->writes_depth,
                                      "stencil_mask", (int)rules->stencil[!is_front].write_mask));
}

const char *verdict_kept_channels(const struct event *event, const struct rules *rules,
                                  char text[64]) {
    char kept[5] = "";
    for (int i = 0, count = 0;
         i < 4 && event->subject->plane == PLANE_COLOR && event->view.draw_buffer >= 0; i++) {
        if (!rules->color_masks[event->view.draw_buffer][i])
            kept[count++] = "RGBA"[i];
    }
    snprintf(text, 64, "%s%s", *kept ? "; glColorMask is off for " : "", kept);
    return text;
}
