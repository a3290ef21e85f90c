/* The layer with its Android code, used as Android's loader uses it: no manifest, no negotiation.
 */
#include "recorder.h"

#include <android/log.h>
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/system_properties.h>

static char logcat[4096];

/* Properties are variables here. */
int __system_property_get(const char *name, char *value)
{
    const char *found = getenv(name);
    return snprintf(value, PROP_VALUE_MAX, "%s", found ? found : "");
}

int __android_log_write(int priority, const char *tag, const char *text)
{
    size_t used = strlen(logcat);
    return snprintf(logcat + used, sizeof logcat - used, "%d %s %s", priority, tag, text);
}

#define SYMBOL(library, name) ((PFN_##name)dlsym(library, #name))

static void the_loader_discovers_the_layer(void **state)
{
    (void)state;
    void *library = dlopen(ANDROID_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(library);
    uint32_t count = 0;
    VkLayerProperties layer, device_layer;
    TEST_VK(SYMBOL(library, vkEnumerateInstanceLayerProperties)(&count, NULL));
    assert_int_equal(count, 1);
    TEST_VK(SYMBOL(library, vkEnumerateInstanceLayerProperties)(&count, &layer));
    assert_string_equal(layer.layerName, "VK_LAYER_VKREFIT_shader_rewrite");
    /* Unless these are equal, the layer is left out of devices. */
    TEST_VK(SYMBOL(library, vkEnumerateDeviceLayerProperties)(NULL, &count, &device_layer));
    assert_memory_equal(&layer, &device_layer, sizeof layer);

    PFN_vkEnumerateInstanceExtensionProperties list =
        SYMBOL(library, vkEnumerateInstanceExtensionProperties);
    VkExtensionProperties extension;
    TEST_VK(list(layer.layerName, &count, &extension));
    assert_string_equal(extension.extensionName, "VK_EXT_layer_settings");
    assert_int_equal(list(layer.layerName, &(uint32_t){0}, &extension), VK_INCOMPLETE);
    assert_int_equal(list("VK_LAYER_another", &count, NULL), VK_ERROR_LAYER_NOT_PRESENT);
    TEST_VK(
        SYMBOL(library, vkEnumerateDeviceExtensionProperties)(NULL, layer.layerName, &count, NULL));
    assert_int_equal(count, 0);
    dlclose(library);
}

static void properties_set_it_and_logcat_hears_it(void **state)
{
    (void)state;
    setenv("debug.vulkan.vkrefit_shader_rewrite.log", "info", 1);
    setenv("debug.vulkan.shader_rewrite.log", "error", 1);
    setenv("debug.vulkan.shader_rewrite.strip", "nonsense", 1);
    recorder r;
    recorder_open(&r, &(struct recorder_params){.library = ANDROID_LIBRARY});
    const VkComputePipelineCreateInfo info =
        probe_compute_info(recorder_module(&r, probe_code("comp")), 0, VK_NULL_HANDLE);
    VkPipeline pipeline;
    TEST_VK(recorder_compute(&r, 1, &info, &pipeline));
    recorder_destroy_module(&r, info.stage.module);
    recorder_close(&r);
    assert_non_null(strstr(logcat, "debug.vulkan.shader_rewrite.strip: strip takes"));
    assert_non_null(strstr(logcat, "fp64 exact"));
}

static void its_segments_fit_pages_of_16_kib(void **state)
{
    (void)state;
    test_code file = test_load(ANDROID_LIBRARY);
    const ElfW(Ehdr) *header = (const void *)file.words;
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    assert_int_not_equal(header->e_phnum, 0);
    for (const ElfW(Phdr) *each = segments; each < segments + header->e_phnum; each++) {
        assert_true(each->p_type != PT_LOAD || each->p_align >= 16384);
        assert_true(each->p_type != PT_GNU_RELRO || (each->p_vaddr + each->p_memsz) % 16384 == 0);
    }
    free(file.words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loader_discovers_the_layer),
        cmocka_unit_test(properties_set_it_and_logcat_hears_it),
        cmocka_unit_test(its_segments_fit_pages_of_16_kib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
