foreach(topic specialization branches deduplication removal debug corners float_modes
        kept_constants calls promotion batches)
    vkrefit_add_test(passes_${topic} COMMAND test_${topic}.py DRIVERS lavapipe)
endforeach()
vkrefit_add_test(passes_declarations COMMAND test_declarations.py DRIVERS lavapipe CURRENT)
vkrefit_add_test(passes_divergent_exits COMMAND test_divergent_exits.py DRIVERS swiftshader)
vkrefit_add_test(passes_precise_functions COMMAND test_precise_functions.py DRIVERS swiftshader)
# The driver is the oracle here, and lavapipe 22 computes OpSMod as OpSRem.
vkrefit_add_test(passes_folding COMMAND test_folding.py DRIVERS lavapipe CURRENT)
