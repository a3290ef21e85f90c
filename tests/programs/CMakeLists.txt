# The generator loads glslang and SPIRV-Tools as shared libraries, which Debian 12 lacks.
vkrefit_add_test(programs COMMAND run_programs.py --count 200 DRIVERS swiftshader CURRENT)
vkrefit_add_test(programs COMMAND run_programs.py --seed 200 --count 200 DRIVERS lavapipe CURRENT)
vkrefit_long_run(conformance programs COMMAND run_programs.py --count 10000
                 DRIVERS swiftshader lavapipe CURRENT)
if(NOT VKREFIT_SANITIZE) # it runs none of our C
    vkrefit_add_test(programs_generator COMMAND test_generator.py CURRENT)
endif()
