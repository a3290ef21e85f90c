if(NOT TARGET VkLayer_vkrefit)
    return()
endif()

add_library(layer_support STATIC probe.c recorder.c recorder_commands.c)
target_link_libraries(layer_support PUBLIC testbed ${CMAKE_DL_LIBS})
target_compile_definitions(layer_support PRIVATE PROBE_DIR="${CMAKE_CURRENT_BINARY_DIR}"
                           LAYER_LIBRARY="$<TARGET_FILE:VkLayer_vkrefit>")
set_target_properties(layer_support PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# The recorder's commands take its own types in place of handles.
target_compile_options(layer_support PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
add_dependencies(layer_support VkLayer_vkrefit)
vkrefit_test_shaders(layer_support SOURCES shaders/probe.comp shaders/probe.vert shaders/probe.frag
                     ENV vulkan1.0)
vkrefit_test_shaders(layer_support SOURCES shaders/probe.task shaders/probe.mesh shaders/probe.rgen
                     ENV vulkan1.2)
vkrefit_test_shaders(layer_support SOURCES shaders/probe.comp SUFFIX .float FLAGS -DREAL=float)

# On drivers.
vkrefit_add_test(layer_paths SOURCES test_paths.c LIBRARIES layer_support
                 DRIVERS swiftshader lavapipe)
vkrefit_add_test(layer_devices SOURCES test_devices.c LIBRARIES layer_support
                 DRIVERS swiftshader lavapipe swiftshader-system)
vkrefit_test_shaders(layer_support SOURCES shaders/chain.comp ENV vulkan1.0)
vkrefit_add_test(layer_float_inputs SOURCES test_float_inputs.c LIBRARIES layer_support
                 DRIVERS swiftshader lavapipe)
vkrefit_test_shaders(test_layer_float_inputs SOURCES shaders/floats.vert ENV vulkan1.0)
vkrefit_test_shaders(test_layer_float_inputs SOURCES shaders/floats.vert ENV vulkan1.2 SUFFIX .1.5)
vkrefit_add_test(layer_saved SOURCES test_saved.c LIBRARIES layer_support CURRENT
                 DRIVERS apple adreno)
vkrefit_add_test(layer_offers COMMAND test_offers.py ${VKREFIT_VULKAN_REGISTRY} CURRENT
                 DRIVERS swiftshader lavapipe)
vkrefit_add_test(layer_dumps COMMAND test_dumps.py DRIVERS swiftshader lavapipe)
vkrefit_add_test(layer_shader_precision COMMAND test_shader_precision.py DRIVERS swiftshader)
vkrefit_add_test(layer_unrolling COMMAND test_unrolling.py DRIVERS swiftshader lavapipe)
vkrefit_add_test(layer_long_loops COMMAND test_long_loops.py DRIVERS lavapipe lavapipe-system)
vkrefit_test_program(has-doubles SOURCES has_doubles.c)
vkrefit_add_test(layer_activation COMMAND test_activation.py ${CMAKE_COMMAND}
                 DRIVERS swiftshader swiftshader-system)
set(memory_sources device_memory.c memory.c platform.c table.c)
list(TRANSFORM memory_sources PREPEND ${PROJECT_SOURCE_DIR}/layer/)
vkrefit_add_test(layer_device_memory SOURCES test_device_memory.c ${memory_sources}
                 LIBRARIES vkrefit_static vkrefit_xxhash DRIVERS swiftshader lavapipe)
target_include_directories(test_layer_device_memory PRIVATE ${PROJECT_SOURCE_DIR}/layer
                           ${PROJECT_BINARY_DIR}/layer)
add_dependencies(test_layer_device_memory VkLayer_vkrefit)
vkrefit_test_shaders(test_layer_device_memory SOURCES shaders/by_address.comp ENV vulkan1.2)

# On the recorder.
vkrefit_add_test(layer_batches SOURCES test_batches.c LIBRARIES layer_support)
vkrefit_add_test(layer_requests SOURCES test_requests.c LIBRARIES layer_support)
vkrefit_test_shaders(test_layer_requests SOURCES shaders/ext_address.spvasm)
vkrefit_add_test(layer_settings SOURCES test_settings.c ${PROJECT_SOURCE_DIR}/layer/settings.c
                 ${PROJECT_SOURCE_DIR}/layer/span.c LIBRARIES layer_support)
vkrefit_add_test(layer_memory SOURCES test_memory.c LIBRARIES layer_support THREADS)
vkrefit_long_run(conformance layer_threads COMMAND test_layer_memory DRIVERS swiftshader lavapipe)

add_library(android_layer MODULE ${PROJECT_SOURCE_DIR}/layer/platform.c)
target_link_libraries(android_layer PRIVATE vkrefit_layer_objects vkrefit_static)
target_compile_definitions(android_layer PRIVATE __ANDROID__)
target_link_options(android_layer PRIVATE ${VKREFIT_ANDROID_LINK_OPTIONS})
target_include_directories(android_layer PRIVATE android)
set_target_properties(android_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
vkrefit_add_test(layer_android SOURCES test_android.c LIBRARIES layer_support)
target_include_directories(test_layer_android PRIVATE android)
target_compile_definitions(test_layer_android PRIVATE ANDROID_LIBRARY="$<TARGET_FILE:android_layer>")
set_target_properties(test_layer_android PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_layer_android android_layer)
