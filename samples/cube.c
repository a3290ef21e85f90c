/* A spinning cube, two metres wide and so far from the origin that floats tear it apart. */
#include "renderer.h"
#ifdef HAVE_GLFW
#include "window.h"
#endif

#include <getopt.h>
#include <math.h>

static const char usage[] =
    "Usage: cube [OPTION]...\n"
    "  -o, --output FILE  the picture (cube.png)\n"
    "  --window           spin in a window instead, until it is closed\n"
    "  --frames N         close the window after N frames\n"
    "  --floats           transform the vertices with floats instead of doubles\n"
    "  --distance X       from the origin along each axis, in metres (1500000)\n"
    "  --size N           of the picture, in pixels (512)\n";

typedef struct options {
    const char *output;
    bool window, use_floats;
    uint32_t frames;
    double distance;
    VkExtent2D size;
} options;

static options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", 1, 0, 'o'},   {"window", 0, 0, 'w'},
        {"frames", 1, 0, 'n'},   {"floats", 0, 0, 'f'},
        {"distance", 1, 0, 'd'}, {"size", 1, 0, 's'},
        {"help", 0, 0, 'h'},     {0},
    };
    options chosen = {
        .output = "cube.png", .frames = UINT32_MAX, .distance = 1.5e6, .size.width = 512};
    for (int key; (key = getopt_long(argc, argv, "o:h", known, NULL)) != -1;) {
        switch (key) {
        case 'o':
            chosen.output = optarg;
            break;
        case 'w':
            chosen.window = true;
            break;
        case 'n':
            chosen.frames = parse_number("frames", optarg, 1, 1e9);
            break;
        case 'f':
            chosen.use_floats = true;
            break;
        case 'd':
            chosen.distance = parse_number("distance", optarg, 0, 1e30);
            break;
        case 's':
            chosen.size.width = parse_number("size", optarg, 1, 4096);
            break;
        default:
            exit_with_usage(usage, key == 'h');
        }
    }
    if (optind < argc)
        exit_with_usage(usage, false);
    chosen.size.height = chosen.size.width;
    return chosen;
}

/* The cube turns about its own vertical axis, tilted towards a camera 6 m in front of it. */
static scene scene_at(double seconds, double distance)
{
    const double turn = 0.62 + 0.7 * seconds, tilt = 0.5, d = distance;
    const double c = cos(turn), s = sin(turn), ct = cos(tilt), st = sin(tilt);
    const float zoom = 3.1f, near = 3, far = 9;
    return (scene){
        .model = {{c, s * st, -s * ct, 0}, {0, ct, st, 0}, {s, -c * st, c * ct, 0}, {d, d, d, 1}},
        .view = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {-d, 0.125 - d, -6 - d, 1}},
        .projection = {{zoom, 0, 0, 0},
                       {0, -zoom, 0, 0},
                       {0, 0, far / (near - far), -1},
                       {0, 0, near * far / (near - far), 0}},
    };
}

static void draw_to_file(const options *options)
{
    VkExtent2D size = options->size;
    gpu gpu = gpu_open(NULL, 0);
    renderer renderer = renderer_create(&gpu, size, options->use_floats);
    buffer pixels = buffer_create(&gpu, (VkDeviceSize)4 * size.width * size.height,
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const scene scene = scene_at(0, options->distance);
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {size.width, size.height, 1}};
    gpu_begin(&gpu);
    renderer_draw(&renderer, &scene);
    vkCmdCopyImageToBuffer(gpu.commands, renderer.images[RESOLVED],
                           VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.handle, 1, &whole);
    gpu_submit(&gpu, VK_NULL_HANDLE);
    write_png(options->output, pixels.data, size);

    buffer_destroy(&gpu, &pixels);
    renderer_destroy(&renderer);
    gpu_close(&gpu);
}

static void spin_in_window(const options *options)
{
#ifdef HAVE_GLFW
    window window = window_open("cube", options->size);
    renderer renderer = renderer_create(&window.gpu, options->size, options->use_floats);
    for (uint32_t frame = 0; frame < options->frames; frame++) {
        const scene scene = scene_at(glfwGetTime(), options->distance);
        gpu_begin(&window.gpu);
        renderer_draw(&renderer, &scene);
        if (!window_show(&window, renderer.images[RESOLVED], options->size))
            break;
    }
    renderer_destroy(&renderer);
    window_close(&window);
#else
    (void)options;
    die("--window needs GLFW, which was not installed when this program was built");
#endif
}

int main(int argc, char **argv)
{
    options options = parse_options(argc, argv);
    if (options.window)
        spin_in_window(&options);
    else
        draw_to_file(&options);
    return 0;
}
