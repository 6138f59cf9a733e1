#include "replay/glsl/old_words.h"

static const struct {
    const char *successor, *words;
} rows[] = {
    {"in", "attribute"},
    {"texture", "texture2D textureCube texture3D shadow2DEXT texture1D texture2DRect"},
    {"textureProj", "texture2DProj texture3DProj shadow2DProjEXT texture1DProj texture2DRectProj"},
    {"textureLod",
     "texture2DLod textureCubeLod texture3DLod texture2DLodEXT textureCubeLodEXT texture1DLod"},
    {"textureProjLod", "texture2DProjLod texture2DProjLodEXT texture3DProjLod texture1DProjLod"},
    {"textureGrad", "texture2DGradEXT textureCubeGradEXT texture2DGradARB textureCubeGradARB"},
    {"textureProjGrad", "texture2DProjGradEXT"},
    {"gl_FragDepth", "gl_FragDepthEXT"},
};

const char *old_word_successor(const struct token *word, GLenum stage) {
    if (token_is(word, "varying"))
        return stage == GL_FRAGMENT_SHADER ? "in" : "out";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (token_is_among(word, rows[i].words))
            return rows[i].successor;
    }
    return NULL;
}
