find_path(VKREFIT_VULKAN_HEADERS vulkan/vk_layer.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include
          REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_file(VKREFIT_VULKAN_REGISTRY vk.xml HINTS ${VKREFIT_VULKAN_HEADERS}/../share/vulkan/registry
          REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# Copies, because the host's whole include folder must not reach a cross compiler.
file(GLOB headers RELATIVE ${VKREFIT_VULKAN_HEADERS} ${VKREFIT_VULKAN_HEADERS}/vulkan/*.h
     ${VKREFIT_VULKAN_HEADERS}/vk_video/*.h)
foreach(header IN LISTS headers)
    configure_file(${VKREFIT_VULKAN_HEADERS}/${header} include/${header} COPYONLY)
endforeach()

add_custom_command(
    OUTPUT registry_tables.c registry_commands.h
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/registry.py ${VKREFIT_VULKAN_REGISTRY}
            ${VKREFIT_VULKAN_HEADERS}/vulkan ${CMAKE_CURRENT_SOURCE_DIR}/commands.txt .
    DEPENDS registry.py commands.txt ${VKREFIT_VULKAN_REGISTRY}
    VERBATIM)

# All but platform.c, which the tests also build as for Android.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/platform\\.c$")
add_library(vkrefit_layer_objects OBJECT ${sources} registry_tables.c registry_commands.h)
target_include_directories(vkrefit_layer_objects PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(vkrefit_layer_objects SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include
                           ${VKREFIT_SPIRV_HEADERS})
# Vulkan's structures are read through others that start alike.
target_compile_options(vkrefit_layer_objects PRIVATE -fno-strict-aliasing)
target_link_libraries(vkrefit_layer_objects PRIVATE vkrefit_static vkrefit_xxhash)

add_library(VkLayer_vkrefit MODULE platform.c)
target_link_libraries(VkLayer_vkrefit PRIVATE vkrefit_layer_objects vkrefit_static)
if(WIN32)
    set(layer_folder bin)
    set(layer_install_folder ${CMAKE_INSTALL_BINDIR})
    set_target_properties(VkLayer_vkrefit PROPERTIES PREFIX ""
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_sources(VkLayer_vkrefit PRIVATE exports.def)
    target_link_options(VkLayer_vkrefit PRIVATE -static-libgcc LINKER:--enable-stdcall-fixup)
else()
    set(layer_folder lib)
    set(layer_install_folder ${CMAKE_INSTALL_LIBDIR})
    find_package(Threads REQUIRED)
    target_link_libraries(VkLayer_vkrefit PRIVATE Threads::Threads $<$<PLATFORM_ID:Android>:log>)
    if(APPLE)
        set_target_properties(VkLayer_vkrefit PROPERTIES SUFFIX .dylib)
        target_link_options(VkLayer_vkrefit PRIVATE "LINKER:-exported_symbol,_vk[A-Z]*")
    else()
        target_link_options(VkLayer_vkrefit PRIVATE
                            LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    endif()
endif()
if(VKREFIT_INSTALL)
    install(TARGETS VkLayer_vkrefit EXPORT vkrefit LIBRARY DESTINATION ${layer_install_folder})
endif()

add_subdirectory(../manifest ${PROJECT_BINARY_DIR}/manifest)
