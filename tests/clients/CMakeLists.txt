# Real programs that know nothing of the layer.
find_program(VKREFIT_SHADER_RUNNER shader_runner PATH_SUFFIXES piglit/bin
             PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib)
if(VKREFIT_SHADER_RUNNER)
    # The distribution's Zink goes with the distribution's loader and lavapipe.
    set(piglit piglit.py ${VKREFIT_SHADER_RUNNER})
    vkrefit_add_test(piglit COMMAND ${piglit} fp64 --sample 24 DRIVERS lavapipe-system)
    vkrefit_add_test(piglit_attributes COMMAND ${piglit} attributes --sample 6
                     DRIVERS lavapipe-system)
    vkrefit_long_run(conformance piglit-fp64 COMMAND ${piglit} fp64 DRIVERS lavapipe-system)
    vkrefit_long_run(conformance piglit-fp64 COMMAND ${piglit} fp64 --sample 300
                     DRIVERS swiftshader-system)
    vkrefit_long_run(conformance piglit-attributes COMMAND ${piglit} attributes --sample 500
                     DRIVERS lavapipe-system)
    vkrefit_long_run(conformance piglit-int64 COMMAND ${piglit} int64 --sample 300
                     DRIVERS lavapipe-system)
    vkrefit_long_run(bench piglit COMMAND bench.py piglit ${VKREFIT_SHADER_RUNNER}
                     $<TARGET_FILE:no_fp64_driver> DRIVERS lavapipe-system)
else()
    vkrefit_leave_out(piglit)
endif()

add_library(no_fp64_driver MODULE no_fp64_driver.c)
target_include_directories(no_fp64_driver SYSTEM PRIVATE ${Vulkan_INCLUDE_DIRS})
target_link_libraries(no_fp64_driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(no_fp64_driver PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_file(VKREFIT_VKFFT_HEADER vkFFT.h)
if(VKREFIT_VKFFT_HEADER AND EXISTS ${VKREFIT_TOOLCHAIN}/lib/libglslang.so)
    # As it is packaged, the header is not quite C, and its compiler limits are an older glslang's.
    file(READ ${VKREFIT_VKFFT_HEADER} header)
    string(REPLACE "= {}" "= {0}" header "${header}")
    string(REPLACE "&default_resource," "glslang_default_resource()," header "${header}")
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/vkFFT.h.new "${header}")
    file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/vkFFT.h.new ${CMAKE_CURRENT_BINARY_DIR}/vkFFT.h
         ONLY_IF_DIFFERENT)

    vkrefit_test_program(vkfft SOURCES vkfft.c LIBRARIES ${VKREFIT_TOOLCHAIN}/lib/libglslang.so
                         ${VKREFIT_TOOLCHAIN}/lib/libglslang-default-resource-limits.so)
    target_include_directories(vkfft SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(vkfft PRIVATE -O0 -fno-sanitize=all) # 30,000 lines that only make text
    vkrefit_long_run(conformance vkfft COMMAND test_vkfft.py DRIVERS swiftshader)
    vkrefit_long_run(bench vkfft COMMAND bench.py vkfft DRIVERS swiftshader lavapipe)
else()
    vkrefit_leave_out(vkfft)
endif()

# ./dev conformance installs these two.
set(clients ${VKREFIT_DEPS_DIR}/clients)
if(VKREFIT_CURRENT_TOOLCHAIN AND EXISTS ${clients}/lib/libwgpu_native.so)
    vkrefit_test_program(wgpu-doubles SOURCES wgpu_doubles.c
                         LIBRARIES ${clients}/lib/libwgpu_native.so)
    file(COPY ${clients}/include/webgpu.h ${clients}/include/wgpu.h DESTINATION wgpu)
    target_include_directories(wgpu-doubles SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/wgpu)
endif()
vkrefit_long_run(conformance wgpu COMMAND test_wgpu.py DRIVERS swiftshader CURRENT)
vkrefit_long_run(conformance ffmpeg COMMAND test_ffmpeg.py DRIVERS lavapipe CURRENT)
