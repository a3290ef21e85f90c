# The core's install rules, and the packages. The layer and the tool install themselves. No file
# holds the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vkrefit)
install(TARGETS vkrefit_static vkrefit_shared EXPORT vkrefit
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES core/include/vkrefit.h TYPE INCLUDE)
install(FILES share/glsl/vkrefit_math.glsl DESTINATION ${CMAKE_INSTALL_DATADIR}/vkrefit/glsl)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC OPTIONAL)

install(EXPORT vkrefit NAMESPACE vkrefit:: FILE vkrefit-targets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/vkrefit-config.cmake.in package/vkrefit-config.cmake
                              INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_DATADIR CMAKE_INSTALL_DOCDIR)
write_basic_package_version_file(package/vkrefit-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/vkrefit-config.cmake
              ${PROJECT_BINARY_DIR}/package/vkrefit-config-version.cmake
              cmake/Bake.cmake cmake/Bundle.cmake cmake/CopyLayer.cmake cmake/ListWords.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/vkrefit.pc.in package/vkrefit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/vkrefit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The vkrefit project")
set(CPACK_PACKAGE_VENDOR vkrefit)
set(CPACK_PACKAGE_DESCRIPTION "Lets Vulkan applications use 64-bit floats and integers on devices that lack
them. Has the layer, which stays off until it is turned on, the vkrefit tool
and the C library.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build[^/]*|\\.git|\\.deps)(/|$)" __pycache__)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libvulkan1)
include(CPack)
