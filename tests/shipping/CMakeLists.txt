# What a program needs in order to build against this build's libraries.
set(consumer CC=${CMAKE_C_COMPILER} CMAKE_PREFIX_PATH=${VKREFIT_TOOLCHAIN})
if(VKREFIT_SANITIZE)
    list(APPEND consumer CFLAGS=-fsanitize=${VKREFIT_SANITIZE})
endif()
set(python env ${consumer} ${Python3_EXECUTABLE})
set(here ${CMAKE_CURRENT_SOURCE_DIR})

vkrefit_add_test(abi COMMAND ${python} ${here}/test_abi.py)
vkrefit_add_test(compatibility COMMAND ${python} ${here}/test_compatibility.py DRIVERS swiftshader)
if(VKREFIT_INSTALL AND VKREFIT_BUILD_SAMPLES)
    vkrefit_add_test(install COMMAND ${python} ${here}/test_install.py DRIVERS swiftshader)
    vkrefit_long_run(conformance packages COMMAND test_packages.py DRIVERS swiftshader-system)
endif()

foreach(platform windows-x86_64 linux-aarch64 linux-i686)
    vkrefit_long_run(conformance cross.${platform} COMMAND ${python} ${here}/cross.py ${platform}
                     DRIVERS lavapipe)
endforeach()
