/* The host's side of shaders/link.glsl. */
#ifndef LINK_H
#define LINK_H

#include "testbed.h"

enum {
    MAX_LINKS = 9,
    MAX_MODULES = 8,
};

typedef struct link_report {
    uint32_t given, taken, wrong;
} link_report;

typedef struct link_buffer {
    uint32_t seed, zero;
    link_report reports[MAX_LINKS];
} link_buffer;

/* Every test's state: a device with one group's settings. */
typedef struct link_bed {
    test_device *device;
    test_buffer buffer;
    link_buffer *links;
    uint32_t group; /* the index of the settings */
    bool is_long;
    test_descriptors descriptors;
    VkShaderModule modules[MAX_MODULES];
    uint32_t module_count;
} link_bed;

/* The words that a shader gives or expects after begin(vertex), from `cursor` on. */
void link_words(const link_bed *bed, uint32_t vertex, uint32_t cursor, uint32_t count, void *words);

/* shaders/NAME, compiled. The module lasts until link_finish. */
test_code link_code(const char *name);
VkShaderModule link_module(link_bed *bed, const char *name);

/* Each link in `mask` was given words and took them all unchanged. Clears the reports. */
void link_expect(link_bed *bed, uint32_t mask);
/* Neither of these compares anything on a driver where nothing executes. */
void link_expect_bytes(const link_bed *bed, const void *actual, const void *expected, size_t size);

/* Destroys the pipeline and the modules, and checks what the driver got. */
void link_finish(link_bed *bed, VkPipeline pipeline);

/* Skips the test if the driver lacks the extension. */
void link_require(const link_bed *bed, const char *extension);

void test_vertex_to_fragment(void **state);
void test_initialized_outputs(void **state);
void test_stages_compiled_apart(void **state);
void test_tessellation_and_geometry(void **state);
void test_task_and_mesh(void **state);
void test_static_vertex_input(void **state);
void test_dynamic_vertex_input(void **state);
void test_vertex_input_library(void **state);
void test_vertex_input_of_shader_object(void **state);
void test_transform_feedback(void **state);
void test_ray_tracing(void **state);
void test_descriptor_heap(void **state);

#endif
