add_library(shapes OBJECT shapes.c)
target_include_directories(shapes PUBLIC .)
target_link_libraries(shapes PUBLIC testbed)

vkrefit_add_test(robustness_limits SOURCES test_limits.c LIBRARIES shapes corpus_support)
target_include_directories(test_robustness_limits PRIVATE ${PROJECT_SOURCE_DIR}/core)
string(LENGTH "${VKREFIT_SANITIZE}" sanitized)
target_compile_definitions(test_robustness_limits PRIVATE SANITIZED=$<BOOL:${sanitized}>)

vkrefit_add_test(robustness_mutations SOURCES test_mutations.c LIBRARIES fuzz_support corpus_support)
vkrefit_test_shaders(test_robustness_mutations SOURCES varied.comp varied.vert ENV vulkan1.2)

vkrefit_add_test(robustness_malformed COMMAND test_malformed.py)

vkrefit_add_test(robustness_stages SOURCES test_stages.c LIBRARIES vkrefit_static)
target_include_directories(test_robustness_stages PRIVATE ${PROJECT_SOURCE_DIR}/core)
vkrefit_add_test(robustness_undefined COMMAND test_undefined.py DRIVERS swiftshader)
vkrefit_add_test(robustness_density SOURCES test_density.c LIBRARIES vkrefit_static)
