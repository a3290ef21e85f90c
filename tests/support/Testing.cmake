# How a suite declares its shaders, programs, tests and long runs. See docs/testing.md.
find_package(Vulkan REQUIRED)
find_program(VKREFIT_SPIRV_AS spirv-as REQUIRED)

# The toolchain is whatever prefix the Vulkan headers came from.
cmake_path(GET Vulkan_INCLUDE_DIR PARENT_PATH VKREFIT_TOOLCHAIN)
file(STRINGS ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h version_1_4 REGEX "define VK_VERSION_1_4")
if(version_1_4)
    set(VKREFIT_CURRENT_TOOLCHAIN ON)
else()
    set(VKREFIT_CURRENT_TOOLCHAIN OFF)
endif()

set(VKREFIT_DEPS_DIR ${PROJECT_SOURCE_DIR}/.deps CACHE PATH "Where ./dev keeps conda-forge packages")
set(VKREFIT_GPU_DIR ${VKREFIT_DEPS_DIR}/gpu) # see fetch-gpu-compilers
if(EXISTS ${VKREFIT_GPU_DIR}/.packages)
    set(VKREFIT_HAS_GPU_COMPILERS ON)
endif()
set(VKREFIT_WITH_DRIVER ${PROJECT_BINARY_DIR}/tests/with-driver)
set(VKREFIT_LEFT_OUT ${PROJECT_BINARY_DIR}/tests/left-out.txt)
file(WRITE ${VKREFIT_LEFT_OUT} "")
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/tests/long)
add_custom_target(thread_tests)

# Has ./dev name a test whose packages are missing. .ci/run fails on any.
function(vkrefit_leave_out name)
    file(APPEND ${VKREFIT_LEFT_OUT} "${name}\n")
endfunction()

# vkrefit_test_shaders(TARGET SOURCES a.comp b.spvasm... [ENV vulkan1.1] [SUFFIX s] [FLAGS -DX...])
# Compiles a.comp to a.comp<SUFFIX>.spv in the current binary folder whenever TARGET is built.
# TARGET is created if it does not exist.
function(vkrefit_test_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ENV;SUFFIX" "SOURCES;FLAGS")
    if(NOT arg_ENV)
        set(arg_ENV vulkan1.1)
    endif()
    if(NOT TARGET ${target})
        add_custom_target(${target} ALL)
    endif()
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME name)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}${arg_SUFFIX}.spv)
        if(name MATCHES "\\.spvasm$")
            set(tool ${VKREFIT_SPIRV_AS})
            set(depfile "")
        else()
            set(tool ${VKREFIT_GLSLANG} -V --quiet --depfile ${output}.d)
            set(depfile DEPFILE ${output}.d)
        endif()
        add_custom_command(OUTPUT ${output} DEPENDS ${source} ${depfile} VERBATIM
            COMMAND ${tool} --target-env ${arg_ENV} ${arg_FLAGS} ${source} -o ${output})
        target_sources(${target} PRIVATE ${output})
    endforeach()
endfunction()

# vkrefit_test_program(TARGET SOURCES a.c... [LIBRARIES...])
# A program in build/tests/bin with cmocka, Vulkan and testbed.h.
function(vkrefit_test_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE testbed ${arg_LIBRARIES})
    target_compile_definitions(${target} PRIVATE TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
                               TEST_BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}")
    set_target_properties(${target} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endfunction()

# Sets `command` to what runs COMMAND: a target's name, a Python file or any other program.
function(_vkrefit_command program)
    if(TARGET ${program})
        set(program $<TARGET_FILE:${program}>)
    elseif(program MATCHES "\\.py$")
        cmake_path(ABSOLUTE_PATH program)
        set(program ${Python3_EXECUTABLE} ${program})
    endif()
    set(command env TEST_SOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}
        TEST_BINARY_DIR=${CMAKE_CURRENT_BINARY_DIR} ${program} ${ARGN} PARENT_SCOPE)
endfunction()

# vkrefit_add_test(NAME (SOURCES a.c... [LIBRARIES...] | COMMAND target|file.py|program [ARG...])
#                  [DRIVERS swiftshader lavapipe...] [CURRENT] [THREADS] [TIMEOUT seconds])
# SOURCES builds the program test_NAME. With DRIVERS there is one test NAME.DRIVER for each; see
# with-driver.in for their names. CURRENT: needs the current toolchain, and is left out without it.
# THREADS: also runs under ThreadSanitizer.
function(vkrefit_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CURRENT;THREADS" "TIMEOUT"
                          "SOURCES;LIBRARIES;COMMAND;DRIVERS")
    if(arg_CURRENT AND NOT VKREFIT_CURRENT_TOOLCHAIN)
        vkrefit_leave_out(${name})
        return()
    endif()
    if(arg_SOURCES)
        vkrefit_test_program(test_${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
        set(arg_COMMAND test_${name})
    endif()
    if(NOT arg_TIMEOUT)
        set(arg_TIMEOUT 300)
    endif()
    if(NOT arg_DRIVERS)
        set(arg_DRIVERS none)
    endif()
    _vkrefit_command(${arg_COMMAND})
    foreach(driver IN LISTS arg_DRIVERS)
        string(REGEX REPLACE "\\.none$" "" test ${name}.${driver})
        add_test(NAME ${test} COMMAND ${VKREFIT_WITH_DRIVER} ${driver} ${command})
        set_tests_properties(${test} PROPERTIES TIMEOUT ${arg_TIMEOUT} SKIP_RETURN_CODE 77)
        if(arg_THREADS)
            set_tests_properties(${test} PROPERTIES LABELS threads)
            list(GET arg_COMMAND 0 program)
            add_dependencies(thread_tests ${program})
        endif()
    endforeach()
endfunction()

# vkrefit_long_run(conformance|bench|fuzz NAME COMMAND target|file.py|program [ARG...]
#                  [DRIVERS...] [CURRENT])
# Registers `./dev KIND NAME [ARG...]`, whose arguments follow those given here.
function(vkrefit_long_run kind name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "CURRENT" "" "COMMAND;DRIVERS")
    if(arg_CURRENT AND NOT VKREFIT_CURRENT_TOOLCHAIN)
        vkrefit_leave_out("${kind} ${name}")
        return()
    endif()
    if(NOT arg_DRIVERS)
        set(arg_DRIVERS none)
    endif()
    _vkrefit_command(${arg_COMMAND})
    list(JOIN command "' '" words)
    foreach(driver IN LISTS arg_DRIVERS)
        string(REGEX REPLACE "\\.none$" "" run ${name}.${driver})
        file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/long/${kind}/${run}
             CONTENT "#!/bin/sh\nexec '${VKREFIT_WITH_DRIVER}' ${driver} '${words}' \"$@\"\n"
             FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    endforeach()
endfunction()
