# SPIRV-Tools in process, as checker and peer.
find_path(VKREFIT_SPIRV_TOOLS_INCLUDE spirv-tools/libspirv.h REQUIRED)
find_library(VKREFIT_SPIRV_TOOLS SPIRV-Tools REQUIRED)
file(STRINGS ${VKREFIT_SPIRV_TOOLS_INCLUDE}/spirv-tools/libspirv.h has_optimizer
     REGEX WhilePreservingTheInterface)

add_library(corpus_support STATIC constants.c corpus.c rules.c)
target_include_directories(corpus_support PUBLIC .)
target_include_directories(corpus_support SYSTEM PUBLIC ${VKREFIT_SPIRV_TOOLS_INCLUDE})
target_compile_definitions(corpus_support PUBLIC HAVE_SPIRV_OPT=$<BOOL:${has_optimizer}>)
set_target_properties(corpus_support PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(has_optimizer)
    find_library(VKREFIT_SPIRV_OPT SPIRV-Tools-opt REQUIRED)
    target_sources(corpus_support PRIVATE spirv_opt.c)
    target_link_libraries(corpus_support PUBLIC ${VKREFIT_SPIRV_OPT})
endif()
target_link_libraries(corpus_support PUBLIC testbed vkrefit_static ${VKREFIT_SPIRV_TOOLS})
if(VKREFIT_SPIRV_TOOLS MATCHES "\\.a$")
    target_link_libraries(corpus_support PUBLIC stdc++)
endif()

vkrefit_test_program(check_corpus SOURCES check_corpus.c LIBRARIES corpus_support)

set(ggml ${VKREFIT_DEPS_DIR}/ggml/lib/libggml-vulkan.so)
if(EXISTS ${ggml})
    vkrefit_add_test(corpus COMMAND check_corpus --every 67 ${ggml} CURRENT)
    vkrefit_long_run(conformance corpus COMMAND check_corpus ${ggml} CURRENT)
else()
    vkrefit_leave_out(corpus)
    vkrefit_long_run(conformance corpus COMMAND check_corpus CURRENT)
endif()
vkrefit_long_run(conformance compression COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compression.sh CURRENT)
