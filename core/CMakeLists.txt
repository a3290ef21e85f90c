add_custom_command(
    OUTPUT grammar_tables.c
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/module/grammar.py
            ${VKREFIT_SPIRV_HEADERS}/spirv.core.grammar.json grammar_tables.c
    DEPENDS module/grammar.py ${VKREFIT_SPIRV_HEADERS}/spirv.core.grammar.json
    VERBATIM)

include(routines/Routines.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
add_library(vkrefit_objects OBJECT ${sources} grammar_tables.c routine_tables.c)
target_include_directories(vkrefit_objects PRIVATE . include)
target_include_directories(vkrefit_objects SYSTEM PRIVATE ${VKREFIT_SPIRV_HEADERS})
target_compile_definitions(vkrefit_objects PRIVATE VKREFIT_EXPORTS
                           VKREFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(vkrefit_objects PRIVATE vkrefit_xxhash)

# Intel's Skylake family decodes slowly around a jump that crosses a 32-byte boundary.
include(CheckCCompilerFlag)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(align_jumps -Wa,-mbranches-within-32B-boundaries)
else()
    set(align_jumps -mbranches-within-32B-boundaries)
endif()
check_c_compiler_flag(${align_jumps} VKREFIT_CAN_ALIGN_JUMPS)
target_compile_options(vkrefit_objects PRIVATE $<$<BOOL:${VKREFIT_CAN_ALIGN_JUMPS}>:${align_jumps}>)

# On x86, GCC would copy and clear structures with `rep`, which takes long to start.
check_c_compiler_flag(-mstringop-strategy=libcall VKREFIT_CAN_AVOID_REP)
target_compile_options(vkrefit_objects PRIVATE
                       $<$<BOOL:${VKREFIT_CAN_AVOID_REP}>:-mstringop-strategy=libcall>)

add_library(vkrefit_static STATIC $<TARGET_OBJECTS:vkrefit_objects>)
add_library(vkrefit_shared SHARED $<TARGET_OBJECTS:vkrefit_objects>)
set_target_properties(vkrefit_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
foreach(library vkrefit_static vkrefit_shared)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME vkrefit LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE
                               $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endforeach()

configure_file(../share/glsl/vkrefit_math.glsl
               ${PROJECT_BINARY_DIR}/share/vkrefit/glsl/vkrefit_math.glsl COPYONLY)
