# Each scalar operation, and a few formulas over them.
set(short basic_f64 compound_f64 rounding_f64 compare_and_split_f64 constant_operands convert_doubles
    convert_doubles_and_* convert_int64 int64_operations_* int64_divisions_* lengths_f64 inversion_2)
vkrefit_add_test(constants COMMAND test_constants.py --variants 4 ${short}
                 DRIVERS swiftshader lavapipe CURRENT)
vkrefit_add_test(constants_everyday COMMAND test_everyday.py DRIVERS swiftshader lavapipe)
vkrefit_long_run(conformance constants COMMAND test_constants.py --long
                 DRIVERS swiftshader lavapipe CURRENT)
