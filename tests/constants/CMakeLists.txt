vkrefit_add_test(constants_everyday COMMAND test_everyday.py DRIVERS swiftshader lavapipe)
vkrefit_long_run(conformance constants COMMAND test_constants.py --long --variants 16
                 DRIVERS swiftshader lavapipe CURRENT)
