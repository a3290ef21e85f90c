# What the core needs in order to build. All of it is headers or runs on the build machine, so a
# cross build takes it from the host. CMAKE_PREFIX_PATH selects a newer toolchain.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(VKREFIT_GLSLANG NAMES glslang glslangValidator REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_path(VKREFIT_SPIRV_HEADERS spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED
          NO_CMAKE_FIND_ROOT_PATH)
find_file(VKREFIT_XXHASH_HEADER xxhash.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# A copy, because the host's whole include folder must not reach a cross compiler.
configure_file(${VKREFIT_XXHASH_HEADER} ${PROJECT_BINARY_DIR}/xxhash/xxhash.h COPYONLY)
add_library(vkrefit_xxhash INTERFACE)
target_include_directories(vkrefit_xxhash SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/xxhash)
target_compile_definitions(vkrefit_xxhash INTERFACE XXH_INLINE_ALL)
