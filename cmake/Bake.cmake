cmake_policy(VERSION 3.22)

# Sets `tool` to a vkrefit that runs on the build machine.
function(_vkrefit_find_tool)
    if(TARGET vkrefit::tool AND NOT CMAKE_CROSSCOMPILING AND NOT VKREFIT_TOOL)
        set(tool vkrefit::tool PARENT_SCOPE)
        return()
    endif()
    find_program(VKREFIT_TOOL vkrefit NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH
                 DOC "The vkrefit tool of the build machine")
    if(NOT VKREFIT_TOOL)
        message(FATAL_ERROR "vkrefit_bake_shaders needs a vkrefit tool that runs on this machine: "
                "set VKREFIT_TOOL to its path, or build vkrefit with VKREFIT_BUILD_CLI=ON")
    endif()
    set(tool "${VKREFIT_TOOL}" PARENT_SCOPE)
endfunction()

# vkrefit_bake_shaders(APP SHADERS file.spv... [PRECISION exact|fast|f32|keep] [INT64 exact|keep]
#                      [TARGET name] [FOLDER name] [BASE_DIR folder] [OPTIONS option...]
#                      [OUTPUT_VARIABLE name])
# Rewrites each shader before APP is built. NAME.spv becomes FOLDER/NAME.spv, and FOLDER/NAME.spv.inc
# for an array's initializer, in a folder on APP's include path. See docs/bundling.md.
function(vkrefit_bake_shaders app)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRECISION;INT64;TARGET;FOLDER;BASE_DIR;OUTPUT_VARIABLE"
                          "SHADERS;OPTIONS")
    if(NOT TARGET ${app} OR NOT arg_SHADERS OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Usage: vkrefit_bake_shaders(APP SHADERS file.spv... "
                "[PRECISION exact|fast|f32|keep] [INT64 exact|keep] [TARGET name] [FOLDER name] "
                "[BASE_DIR folder] [OPTIONS option...] [OUTPUT_VARIABLE name])")
    endif()
    set(keys PRECISION INT64 TARGET FOLDER)
    set(defaults exact keep portable baked)
    foreach(key default IN ZIP_LISTS keys defaults)
        if(NOT DEFINED arg_${key})
            set(arg_${key} ${default})
        endif()
    endforeach()
    _vkrefit_find_tool()

    set(root "${CMAKE_CURRENT_BINARY_DIR}/${app}_shaders")
    set(modules "")
    foreach(shader IN LISTS arg_SHADERS)
        _vkrefit_locate_shader("${shader}" "${arg_BASE_DIR}")
        set(module "${root}/${arg_FOLDER}/${name}")
        if(module IN_LIST modules)
            message(FATAL_ERROR "Two shaders would both become ${arg_FOLDER}/${name}: "
                    "give BASE_DIR, to keep their folders")
        endif()
        list(APPEND modules "${module}")
        cmake_path(GET module PARENT_PATH folder)
        # The application still specializes what it is given.
        add_custom_command(
            OUTPUT "${module}" "${module}.inc"
            COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
            COMMAND "${tool}" rewrite --keep-specs --fp64 ${arg_PRECISION} --int64 ${arg_INT64}
                    --target ${arg_TARGET} ${arg_OPTIONS} "${source}" -o "${module}"
            COMMAND ${CMAKE_COMMAND} "-DMODULE=${module}"
                    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ListWords.cmake"
            DEPENDS "${source}" "${tool}"
            COMMENT "Baking ${arg_FOLDER}/${name}"
            VERBATIM)
        target_sources(${app} PRIVATE "${module}.inc")
    endforeach()
    target_include_directories(${app} PRIVATE "${root}")
    if(arg_OUTPUT_VARIABLE)
        set(${arg_OUTPUT_VARIABLE} "${modules}" PARENT_SCOPE)
    endif()
endfunction()

# Sets `source` to the shader's full path, and `name` to that of its result. As for any source, a
# relative path is in the source folder if it exists there, and else in the build folder.
function(_vkrefit_locate_shader shader base)
    cmake_path(ABSOLUTE_PATH shader NORMALIZE OUTPUT_VARIABLE source)
    if(NOT EXISTS "${source}")
        cmake_path(ABSOLUTE_PATH shader BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
                   OUTPUT_VARIABLE source)
    endif()
    cmake_path(GET source FILENAME name)
    if(base)
        cmake_path(ABSOLUTE_PATH base NORMALIZE)
        cmake_path(IS_PREFIX base "${source}" NORMALIZE is_inside)
        if(NOT is_inside)
            message(FATAL_ERROR "The shader ${source} is not under BASE_DIR ${base}")
        endif()
        file(RELATIVE_PATH name "${base}" "${source}")
    endif()
    set(source "${source}" PARENT_SCOPE)
    set(name "${name}" PARENT_SCOPE)
endfunction()
