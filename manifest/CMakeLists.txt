# Writes ROOT/{implicit,explicit}_layer.d/VkLayer_vkrefit.json, for a layer that lies in
# LIBRARY_FOLDER as seen from either.
function(vkrefit_add_manifests target root library_folder)
    set(outputs ${root}/implicit_layer.d/VkLayer_vkrefit.json
                ${root}/explicit_layer.d/VkLayer_vkrefit.json)
    set(inputs ${CMAKE_CURRENT_SOURCE_DIR}/manifest.py
               ${CMAKE_CURRENT_SOURCE_DIR}/VkLayer_vkrefit.json.in
               ${PROJECT_SOURCE_DIR}/layer/settings.def)
    add_custom_command(
        OUTPUT ${outputs}
        COMMAND Python3::Interpreter ${inputs}
                ${library_folder}/$<TARGET_FILE_NAME:VkLayer_vkrefit> ${root}
        DEPENDS ${inputs}
        VERBATIM)
    add_custom_target(${target} DEPENDS ${outputs})
    add_dependencies(VkLayer_vkrefit ${target})
endfunction()

vkrefit_add_manifests(vkrefit_manifests ${PROJECT_BINARY_DIR}/share/vulkan
                      ../../../${layer_folder})

if(NOT VKREFIT_INSTALL)
    return()
endif()

# The installed library's folder may be another, such as lib64.
cmake_path(ABSOLUTE_PATH layer_install_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE installed_folder)
file(RELATIVE_PATH installed_folder ${CMAKE_INSTALL_FULL_DATADIR}/vulkan/implicit_layer.d
     ${installed_folder})
vkrefit_add_manifests(vkrefit_installed_manifests ${CMAKE_CURRENT_BINARY_DIR}/vulkan
                      ${installed_folder})
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/vulkan DESTINATION ${CMAKE_INSTALL_DATADIR})
