vkrefit_add_test(memory_layouts COMMAND test_layouts.py DRIVERS swiftshader lavapipe CURRENT)
vkrefit_add_test(memory_kinds COMMAND test_kinds.py Kinds Padding Robustness
                 DRIVERS swiftshader CURRENT)
vkrefit_add_test(memory_kinds COMMAND test_kinds.py OptionalFeatures Robustness
                 DRIVERS lavapipe CURRENT)
vkrefit_add_test(memory_pointers COMMAND test_pointers.py DRIVERS lavapipe CURRENT)
vkrefit_add_test(memory_code COMMAND test_code.py)
vkrefit_add_test(memory_interfaces COMMAND test_interfaces.py)

vkrefit_long_run(conformance layouts COMMAND test_layouts.py --layouts 300
                 DRIVERS swiftshader lavapipe CURRENT)
