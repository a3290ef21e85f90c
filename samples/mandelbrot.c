/* A zoom into the Mandelbrot set, a million times deeper than floats can go. */
#include "common.h"

#include <getopt.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "mandelbrot.comp.h"

static const char usage[] =
    "Usage: mandelbrot [OPTION]...\n"
    "  -o, --output FILE     the picture (mandelbrot.png)\n"
    "  --buffer FILE         also save the storage buffer\n"
    "  --width N, --height N in pixels (480, 270)\n"
    "  --re X, --im Y        the point at the centre\n"
    "  --span X              the width of the view in the complex plane (1e-12)\n"
    "  --iterations N        the most for one pixel (1000)\n"
    "  --burning-ship        draw that fractal instead\n";

/* These three mirror mandelbrot.comp. */
typedef struct constants {
    uint32_t max_iterations;
    VkBool32 burning_ship;
    double escape_squared;
} constants;

typedef struct pixel {
    double magnitude_squared;
    uint32_t iterations, padding;
} pixel;

typedef struct picture {
    double re, im, pixel_size;
    VkExtent2D size;
    pixel pixels[];
} picture;

typedef struct options {
    const char *output, *buffer_file;
    VkExtent2D size;
    double re, im, span;
    constants constants;
} options;

static options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", 1, 0, 'o'},
        {"buffer", 1, 0, 'b'},
        {"width", 1, 0, 'W'},
        {"height", 1, 0, 'H'},
        {"re", 1, 0, 'x'},
        {"im", 1, 0, 'y'},
        {"span", 1, 0, 's'},
        {"iterations", 1, 0, 'n'},
        {"burning-ship", 0, 0, 'B'},
        {"help", 0, 0, 'h'},
        {0},
    };
    options chosen = {.output = "mandelbrot.png",
                      .size = {480, 270},
                      .re = -0.23993477408240427,
                      .im = 0.7243001368762135,
                      .span = 1e-12,
                      .constants = {.max_iterations = 1000, .escape_squared = 1e4}};
    for (int key; (key = getopt_long(argc, argv, "o:h", known, NULL)) != -1;) {
        switch (key) {
        case 'o':
            chosen.output = optarg;
            break;
        case 'b':
            chosen.buffer_file = optarg;
            break;
        case 'W':
            chosen.size.width = parse_number("width", optarg, 1, 2560);
            break;
        case 'H':
            chosen.size.height = parse_number("height", optarg, 1, 2560);
            break;
        case 'x':
            chosen.re = parse_number("re", optarg, -4, 4);
            break;
        case 'y':
            chosen.im = parse_number("im", optarg, -4, 4);
            break;
        case 's':
            chosen.span = parse_number("span", optarg, 1e-300, 16);
            break;
        case 'n':
            chosen.constants.max_iterations = parse_number("iterations", optarg, 1, 1e6);
            break;
        case 'B':
            chosen.constants.burning_ship = VK_TRUE;
            break;
        default:
            exit_with_usage(usage, key == 'h');
        }
    }
    if (optind < argc)
        exit_with_usage(usage, false);
    return chosen;
}

static VkPipeline create_pipeline(const gpu *gpu, VkPipelineLayout layout, const constants *values)
{
    const VkSpecializationMapEntry entries[] = {
        {0, offsetof(constants, max_iterations), sizeof values->max_iterations},
        {1, offsetof(constants, escape_squared), sizeof values->escape_squared},
        {2, offsetof(constants, burning_ship), sizeof values->burning_ship},
    };
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = gpu_shader(gpu, mandelbrot_comp, sizeof mandelbrot_comp),
                  .pName = "main",
                  .pSpecializationInfo =
                      &(VkSpecializationInfo){3, entries, sizeof *values, values}},
        .layout = layout,
    };
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(gpu->device, info.stage.module, NULL);
    return pipeline;
}

static void compute(const gpu *gpu, const buffer *storage, const options *options)
{
    binding binding = binding_create(gpu, storage, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     VK_SHADER_STAGE_COMPUTE_BIT);
    VkPipeline pipeline = create_pipeline(gpu, binding.layout, &options->constants);
    gpu_begin(gpu);
    vkCmdBindPipeline(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(gpu->commands, VK_PIPELINE_BIND_POINT_COMPUTE, binding.layout, 0, 1,
                            &binding.set, 0, NULL);
    vkCmdDispatch(gpu->commands, (options->size.width + 7) / 8, (options->size.height + 7) / 8, 1);
    gpu_submit(gpu, VK_NULL_HANDLE);
    vkDestroyPipeline(gpu->device, pipeline, NULL);
    binding_destroy(gpu, &binding);
}

/* The iteration count, made continuous by how far the last step overshot. */
static double escape_time(const pixel *pixel)
{
    return pixel->iterations - log2(log2(fmax(pixel->magnitude_squared, 2)));
}

/* From night blue through turquoise and ivory to amber and wine, for t from 0 to 1. */
static void shade(double t, uint8_t *rgba)
{
    static const double stops[][3] = {{4, 8, 30},     {10, 36, 88},    {20, 104, 160},
                                      {96, 196, 214}, {250, 246, 226}, {252, 186, 64},
                                      {214, 86, 30},  {96, 16, 44},    {20, 4, 24}};
    double position = t * 8;
    int stop = (int)fmin(position, 7);
    for (int channel = 0; channel < 3; channel++) {
        double from = stops[stop][channel], to = stops[stop + 1][channel];
        rgba[channel] = (uint8_t)(from + (to - from) * (position - stop));
    }
    rgba[3] = 255;
}

static void save_picture(const picture *picture, const char *path)
{
    size_t count = (size_t)picture->size.width * picture->size.height;
    double first = INFINITY, mean = 0;
    for (size_t i = 0; i < count; i++) {
        first = fmin(first, escape_time(&picture->pixels[i]));
        mean += escape_time(&picture->pixels[i]) / (double)count;
    }
    uint8_t *rgba = malloc(4 * count);
    if (!rgba)
        die("out of memory");
    for (size_t i = 0; i < count; i++) {
        double lateness = (escape_time(&picture->pixels[i]) - first) / fmax(mean - first, 1);
        shade(1 - exp(-0.3 * pow(lateness, 1.5)), &rgba[4 * i]);
    }
    write_png(path, rgba, picture->size);
    free(rgba);
}

int main(int argc, char **argv)
{
    options options = parse_options(argc, argv);
    gpu gpu = gpu_open(NULL, 0);
    size_t size = sizeof(picture) + sizeof(pixel) * options.size.width * options.size.height;
    buffer storage = buffer_create(&gpu, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    picture *result = storage.data;
    *result = (picture){options.re, options.im, options.span / options.size.width, options.size};

    compute(&gpu, &storage, &options);
    save_picture(result, options.output);
    if (options.buffer_file) {
        FILE *file = fopen(options.buffer_file, "wb");
        if (!file || fwrite(result, size, 1, file) != 1 || fclose(file) != 0)
            die("cannot write %s", options.buffer_file);
    }
    buffer_destroy(&gpu, &storage);
    gpu_close(&gpu);
    return 0;
}
