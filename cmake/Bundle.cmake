cmake_policy(VERSION 3.22)

# vkrefit_bundle_layer(TARGET [FOLDER name] [INSTALL_DESTINATION folder])
# Keeps the layer, its manifest and its licence in FOLDER (default: vkrefit) beside TARGET's file.
# INSTALL_DESTINATION is where TARGET is installed; FOLDER is then installed beside it.
function(vkrefit_bundle_layer target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;INSTALL_DESTINATION" "")
    if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR
                "Usage: vkrefit_bundle_layer(TARGET [FOLDER name] [INSTALL_DESTINATION folder])")
    endif()
    if(NOT TARGET vkrefit::layer)
        message(FATAL_ERROR "This vkrefit was configured with VKREFIT_BUILD_LAYER=OFF")
    endif()
    if(NOT arg_FOLDER)
        set(arg_FOLDER vkrefit)
    endif()
    get_target_property(manifest vkrefit::layer VKREFIT_MANIFEST)
    get_target_property(license vkrefit::layer VKREFIT_LICENSE)
    set(folder "$<TARGET_FILE_DIR:${target}>/${arg_FOLDER}")

    # Not a POST_BUILD step, which would miss a new layer under an unchanged application.
    add_custom_target(${target}_vkrefit_layer
        COMMAND ${CMAKE_COMMAND} "-DLIBRARY=$<TARGET_FILE:vkrefit::layer>" "-DMANIFEST=${manifest}"
                "-DLICENSE=${license}" "-DFOLDER=${folder}"
                -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CopyLayer.cmake
        COMMENT "Bundling the vkrefit layer with ${target}"
        VERBATIM)
    add_dependencies(${target}_vkrefit_layer vkrefit::layer)
    add_dependencies(${target} ${target}_vkrefit_layer)
    if(arg_INSTALL_DESTINATION)
        install(FILES "${folder}/$<TARGET_FILE_NAME:vkrefit::layer>" "${folder}/VkLayer_vkrefit.json"
                      "${folder}/LICENSE.vkrefit"
                DESTINATION "${arg_INSTALL_DESTINATION}/${arg_FOLDER}")
    endif()
endfunction()
