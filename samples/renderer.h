/* Draws the cube into an image of its own. */
#ifndef SAMPLE_RENDERER_H
#define SAMPLE_RENDERER_H

#include "common.h"

/* Mirrors cube.vert. Matrices are lists of columns. */
typedef struct scene {
    double model[4][4], view[4][4];
    float projection[4][4];
} scene;

enum {
    COLOUR,
    DEPTH,
    RESOLVED,
    ATTACHMENT_COUNT,
};

typedef struct renderer {
    const gpu *gpu;
    VkExtent2D size;
    VkImage images[ATTACHMENT_COUNT];
    VkDeviceMemory memories[ATTACHMENT_COUNT];
    VkImageView views[ATTACHMENT_COUNT];
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    buffer uniforms;
    binding binding;
    VkPipeline pipeline;
} renderer;

renderer renderer_create(const gpu *gpu, VkExtent2D size, VkBool32 use_floats);
void renderer_destroy(renderer *renderer);

/* Records commands that leave images[RESOLVED] ready to be copied. */
void renderer_draw(const renderer *renderer, const scene *scene);

#endif
