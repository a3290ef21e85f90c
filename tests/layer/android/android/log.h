/* Stands in for the NDK's header; test_android.c has the function. */
enum {
    ANDROID_LOG_INFO = 4
};
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((visibility("default"))) int __android_log_write(int priority, const char *tag,
                                                               const char *text);
