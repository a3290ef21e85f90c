vkrefit_add_test(atomics_running COMMAND test_running.py Contention Operations Places Setting
                 DRIVERS swiftshader CURRENT)
vkrefit_add_test(atomics_running COMMAND test_running.py -k totals -k each_operation -k same_bytes
                 -k Robustness DRIVERS lavapipe CURRENT)
vkrefit_long_run(conformance atomics COMMAND test_running.py DRIVERS lavapipe CURRENT)
vkrefit_add_test(atomics_forms COMMAND test_forms.py CURRENT)
vkrefit_add_test(atomics_stages SOURCES test_stages.c DRIVERS swiftshader lavapipe CURRENT)
if(TARGET test_atomics_stages)
    vkrefit_test_shaders(test_atomics_stages SOURCES count.vert count.frag ENV vulkan1.3)
    vkrefit_test_program(test_atomics_requests SOURCES test_requests.c)
    vkrefit_test_shaders(test_atomics_requests SOURCES sum.comp ENV vulkan1.0)
endif()
vkrefit_add_test(atomics_requests COMMAND test_atomics_requests "a_shader_object_*"
                 DRIVERS swiftshader CURRENT)
vkrefit_add_test(atomics_requests COMMAND test_atomics_requests "the_rest_*" DRIVERS lavapipe CURRENT)

# Under a sanitizer these would repeat what the others check of our own code.
if(NOT VKREFIT_SANITIZE)
    vkrefit_add_test(atomics_gpus COMMAND test_compilers.py Gpu DRIVERS apple adreno CURRENT)
    if(VKREFIT_HAS_GPU_COMPILERS)
        vkrefit_add_test(atomics_metal COMMAND test_compilers.py Metal CURRENT)
    endif()
endif()
