# The generator loads glslang and SPIRV-Tools as shared libraries, which Debian 12 lacks.
vkrefit_add_test(programs COMMAND run_programs.py --count 200 DRIVERS lavapipe CURRENT)
