/* Stands in for the NDK's header; test_android.c has the function. */
enum {
    ANDROID_LOG_INFO = 4
};
__attribute__((visibility("default"))) int __android_log_write(int priority, const char *tag,
                                                               const char *text);
