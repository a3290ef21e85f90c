vkrefit_add_test(stages SOURCES link.c test_heap.c test_rays.c test_varyings.c test_vertices.c
                 DRIVERS swiftshader lavapipe)
vkrefit_long_run(conformance stages COMMAND test_stages --long DRIVERS swiftshader lavapipe)
# Nothing executes on the GPUs, so there only validation and the drivers' compilers can object.
if(NOT VKREFIT_SANITIZE)
    vkrefit_add_test(gpu_stages COMMAND test_stages DRIVERS apple adreno CURRENT)
endif()
vkrefit_long_run(conformance gpu-stages COMMAND test_stages --long DRIVERS apple adreno CURRENT)

# Pipelines for rasterization use SPIR-V 1.3, and mesh and ray-tracing ones 1.5.
foreach(set 0 1 2)
    vkrefit_test_shaders(test_stages SUFFIX .${set} FLAGS -DSET=${set} SOURCES shaders/link.vert
                         shaders/link.tesc shaders/link.tese shaders/link.geom shaders/link.frag)
    vkrefit_test_shaders(test_stages SUFFIX .${set} FLAGS -DSET=${set} ENV vulkan1.2
                         SOURCES shaders/link.mesh)
    vkrefit_test_shaders(test_stages SUFFIX .mesh.${set} FLAGS -DSET=${set} -DAFTER_MESH
                         ENV vulkan1.2 SOURCES shaders/link.frag)
endforeach()
vkrefit_test_shaders(test_stages SUFFIX .0 FLAGS -DSET=0 ENV vulkan1.2
                     SOURCES shaders/partial.frag shaders/link.task)
foreach(integers 0 1)
    vkrefit_test_shaders(test_stages SUFFIX .${integers} FLAGS -DINTEGERS=${integers}
                         SOURCES shaders/attributes.vert)
endforeach()
vkrefit_test_shaders(test_stages SOURCES shaders/feedback.vert shaders/initialized.spvasm
                     shaders/initialized.frag)
vkrefit_test_shaders(test_stages ENV vulkan1.2
                     SOURCES shaders/rays.rgen shaders/rays.rmiss shaders/rays.rint
                             shaders/rays.rahit shaders/rays.rchit shaders/rays.rcall)
if(VKREFIT_CURRENT_TOOLCHAIN)
    vkrefit_test_shaders(test_stages ENV vulkan1.3 SOURCES shaders/heap.comp)
endif()
