# The public targets. A project that takes this one as a subfolder gets the same names as from
# find_package(vkrefit).
set_target_properties(vkrefit_static PROPERTIES EXPORT_NAME static)
set_target_properties(vkrefit_shared PROPERTIES EXPORT_NAME shared)
add_library(vkrefit::static ALIAS vkrefit_static)
add_library(vkrefit::shared ALIAS vkrefit_shared)
add_library(vkrefit::vkrefit ALIAS vkrefit_static)

# With dllexport instead, whatever links the static library would export the API too.
if(WIN32)
    set(header ${PROJECT_SOURCE_DIR}/core/include/vkrefit.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${header} functions REGEX "^VKREFIT_API")
    list(TRANSFORM functions REPLACE ".*(vkrefit_[a-z0-9_]+)\\(.*" "\\1")
    list(JOIN functions "\n" functions)
    file(CONFIGURE OUTPUT vkrefit.def CONTENT "EXPORTS\n${functions}\n")
    target_sources(vkrefit_shared PRIVATE ${PROJECT_BINARY_DIR}/vkrefit.def)
    target_link_options(vkrefit_shared PRIVATE -static-libgcc)
endif()

if(TARGET VkLayer_vkrefit)
    set_target_properties(VkLayer_vkrefit PROPERTIES
        EXPORT_NAME layer
        VKREFIT_MANIFEST ${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d/VkLayer_vkrefit.json
        VKREFIT_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    add_library(vkrefit::layer ALIAS VkLayer_vkrefit)
endif()
if(TARGET vkrefit)
    set_target_properties(vkrefit PROPERTIES EXPORT_NAME tool)
    add_executable(vkrefit::tool ALIAS vkrefit)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/Bake.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)
