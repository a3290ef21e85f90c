/* Runs an f64 WGSL shader through wgpu, and compares its results with the host's. */
#include "testbed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wgpu.h>

enum {
    COUNT = 4096,
};

typedef struct item {
    double a, b, sum, product, quotient, root, power, sine;
} item;

static const char shader[] =
    "struct Item { a: f64, b: f64, sum: f64, product: f64, quotient: f64, root: f64,\n"
    "              power: f64, sine: f64 }\n"
    "@group(0) @binding(0) var<storage, read_write> items: array<Item>;\n"
    "@compute @workgroup_size(64)\n"
    "fn main(@builtin(global_invocation_id) id: vec3<u32>) {\n"
    "    let a = items[id.x].a;\n"
    "    let b = items[id.x].b;\n"
    "    items[id.x] = Item(a, b, a + b, a * b, a / b, sqrt(abs(a)), exp(clamp(a, -700, 700)), "
    "sin(b));\n"
    "}\n";

static void require(bool success, WGPUStringView message)
{
    if (!success)
        test_fail("wgpu: %.*s", (int)message.length, message.data);
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *result, void *unused __attribute__((unused)))
{
    require(status == WGPURequestAdapterStatus_Success, message);
    *(WGPUAdapter *)result = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *result, void *unused __attribute__((unused)))
{
    require(status == WGPURequestDeviceStatus_Success, message);
    *(WGPUDevice *)result = device;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *unused, void *too)
{
    (void)unused, (void)too;
    require(status == WGPUMapAsyncStatus_Success, message);
}

/* wgpu-native calls back before it returns. */
static WGPUDevice open_device(void)
{
    const WGPUInstanceExtras vulkan_only = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                            .backends = WGPUInstanceBackend_Vulkan};
    WGPUInstance instance =
        wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &vulkan_only.chain});
    WGPUAdapter adapter = NULL;
    wgpuInstanceRequestAdapter(
        instance, NULL,
        (WGPURequestAdapterCallbackInfo){.callback = on_adapter, .userdata1 = &adapter});
    const WGPUFeatureName f64 = (WGPUFeatureName)WGPUNativeFeature_ShaderF64;
    WGPUDevice device = NULL;
    wgpuAdapterRequestDevice(
        adapter, &(WGPUDeviceDescriptor){.requiredFeatureCount = 1, .requiredFeatures = &f64},
        (WGPURequestDeviceCallbackInfo){.callback = on_device, .userdata1 = &device});
    return device;
}

static const item *compute(WGPUDevice device, const item *items, size_t size)
{
    const WGPUShaderSourceWGSL source = {{.sType = WGPUSType_ShaderSourceWGSL},
                                         {shader, WGPU_STRLEN}};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        device,
        &(WGPUComputePipelineDescriptor){.compute = {.module = module, .entryPoint = {"main", 4}}});
    WGPUBuffer storage = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                                                 WGPUBufferUsage_CopyDst,
                                        .size = size});
    WGPUBuffer results = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                        .size = size});
    const WGPUBindGroupDescriptor group = {
        .layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0),
        .entryCount = 1,
        .entries = &(WGPUBindGroupEntry){.buffer = storage, .size = size},
    };

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, wgpuDeviceCreateBindGroup(device, &group), 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, COUNT / 64, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, storage, 0, results, 0, size);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);

    WGPUQueue queue = wgpuDeviceGetQueue(device);
    wgpuQueueWriteBuffer(queue, storage, 0, items, size);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuBufferMapAsync(results, WGPUMapMode_Read, 0, size,
                       (WGPUBufferMapCallbackInfo){.callback = on_mapped});
    wgpuDevicePoll(device, true, NULL);
    return wgpuBufferGetConstMappedRange(results, 0, size);
}

static double random_double(uint64_t *seed)
{
    return ldexp((double)(int64_t)test_random(seed), (int)(test_random(seed) % 64) - 96);
}

static void assert_within_last_place(double got, long double wanted)
{
    if (!(fabsl(got - wanted) < ldexpl(1, ilogbl(wanted) - 52)))
        test_fail("%a is not %La", got, wanted);
}

int main(void)
{
    static item items[COUNT];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = (item){.a = random_double(&seed), .b = random_double(&seed)};

    const item *results = compute(open_device(), items, sizeof items);
    for (size_t i = 0; i < COUNT; i++) {
        const double a = items[i].a, b = items[i].b;
        const item expected = {a, b, a + b, a * b, a / b, sqrt(fabs(a)), 0, 0};
        assert_memory_equal(&results[i], &expected, offsetof(item, power));
        assert_within_last_place(results[i].power, expl(fmax(-700, fmin(a, 700))));
        assert_within_last_place(results[i].sine, sinl(b));
    }
    printf("%d sums, products, quotients and square roots equal the host's, and exp and sin are "
           "within 1 ULP\n",
           COUNT);
    return 0;
}
