# Compiles the GLSL routines into routine_tables.c, in the current binary folder.
file(GLOB routine_libraries CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/glsl/*.comp)
file(GLOB_RECURSE routine_includes CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/glsl/*.glsl)
file(GLOB routine_scripts ${CMAKE_CURRENT_LIST_DIR}/*.py)

set(routine_constants fixed_constants.glsl native_constants.glsl pair_constants.glsl)
add_custom_command(
    OUTPUT ${routine_constants}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/coefficients.py .
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/coefficients.py
    VERBATIM)

set(routine_modules)
foreach(source IN LISTS routine_libraries)
    cmake_path(GET source STEM name)
    add_custom_command(
        OUTPUT ${name}.spv
        COMMAND ${VKREFIT_GLSLANG} -V --quiet --keep-uncalled -I. ${source} -o ${name}.spv
        DEPENDS ${source} ${routine_includes} ${routine_constants}
        VERBATIM)
    list(APPEND routine_modules ${name}.spv)
endforeach()

add_custom_command(
    OUTPUT routine_tables.c
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/embed.py ${VKREFIT_SPIRV_HEADERS}
            routine_tables.c ${routine_modules}
    DEPENDS ${routine_modules} ${routine_scripts}
    VERBATIM)
