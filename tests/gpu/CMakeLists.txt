vkrefit_test_program(create-pipelines SOURCES create_pipelines.c)

# Under a sanitizer these would repeat what the CPU drivers' tests check of our own code.
if(NOT VKREFIT_SANITIZE)
    vkrefit_add_test(gpu_pipelines COMMAND test_pipelines.py --programs 12 --built 8
                     DRIVERS apple adreno CURRENT)
endif()
vkrefit_long_run(conformance gpu-programs COMMAND test_pipelines.py --programs 1000
                 DRIVERS apple adreno CURRENT)
vkrefit_long_run(conformance gpu-suite COMMAND test_pipelines.py --built 1 --suite
                 DRIVERS apple adreno CURRENT)
