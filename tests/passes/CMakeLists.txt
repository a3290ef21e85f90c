foreach(topic specialization branches deduplication removal debug corners float_modes)
    vkrefit_add_test(passes_${topic} COMMAND test_${topic}.py DRIVERS lavapipe)
endforeach()
# The driver is the oracle here, and lavapipe 22 computes OpSMod as OpSRem.
vkrefit_add_test(passes_folding COMMAND test_folding.py DRIVERS lavapipe CURRENT)

vkrefit_add_test(passes_programs COMMAND test_programs.py 200 DRIVERS lavapipe)
vkrefit_long_run(conformance programs COMMAND test_programs.py 10000 DRIVERS lavapipe)
