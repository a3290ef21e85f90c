vkrefit_test_program(test_api SOURCES test_api.c LIBRARIES vkrefit_shared)
vkrefit_test_shaders(test_api SOURCES particles.comp)
vkrefit_add_test(api COMMAND test_api ${CMAKE_CURRENT_BINARY_DIR}/particles.comp.spv THREADS)

# The C example of docs/api.md.
set(page ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```c\n([^`]*)```" text "${text}")
set(example "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT example.c CONTENT "@example@" @ONLY)
vkrefit_test_program(api-example SOURCES ${CMAKE_CURRENT_BINARY_DIR}/example.c
                     LIBRARIES vkrefit_static)
vkrefit_add_test(api_example COMMAND test_example.py)
