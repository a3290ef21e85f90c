/* Stands in for the NDK's header; test_android.c has the function. */
enum {
    PROP_VALUE_MAX = 92
};
__attribute__((visibility("default"))) int __system_property_get(const char *name, char *value);
