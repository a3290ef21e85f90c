# What a project that takes this one as a subfolder gets: the same as from find_package(vkrefit).
set_target_properties(vkrefit_static PROPERTIES EXPORT_NAME static)
set_target_properties(vkrefit_shared PROPERTIES EXPORT_NAME shared)
add_library(vkrefit::static ALIAS vkrefit_static)
add_library(vkrefit::shared ALIAS vkrefit_shared)
add_library(vkrefit::vkrefit ALIAS vkrefit_static)

if(TARGET VkLayer_vkrefit)
    set_target_properties(VkLayer_vkrefit PROPERTIES
        EXPORT_NAME layer
        VKREFIT_MANIFEST ${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d/VkLayer_vkrefit.json
        VKREFIT_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    add_library(vkrefit::layer ALIAS VkLayer_vkrefit)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)
