foreach(topic specialization branches deduplication removal debug folding corners)
    vkrefit_add_test(passes_${topic} COMMAND test_${topic}.py DRIVERS lavapipe)
endforeach()

vkrefit_add_test(passes_programs COMMAND test_programs.py 200 DRIVERS lavapipe)
vkrefit_long_run(conformance programs COMMAND test_programs.py 10000 DRIVERS lavapipe)
