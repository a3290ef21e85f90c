vkrefit_add_test(audit_constants COMMAND test_constants.py)
vkrefit_add_test(audit_counts COMMAND test_counts.py DRIVERS swiftshader lavapipe)
