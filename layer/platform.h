/* All that differs between POSIX, Windows, Android and macOS. */
#ifndef VKREFIT_LAYER_PLATFORM_H
#define VKREFIT_LAYER_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
typedef void *platform_lock; /* an SRWLOCK */
#define PLATFORM_LOCK_INIT NULL
#define PLATFORM_EXPORT /* by exports.def, which gives 32-bit names no suffix */
/* By the time that a DLL hears of the exit, other threads have been ended with their locks held. */
#define PLATFORM_CAN_WORK_AT_EXIT false
#else
#include <pthread.h>
typedef pthread_mutex_t platform_lock;
#define PLATFORM_LOCK_INIT PTHREAD_MUTEX_INITIALIZER
#define PLATFORM_EXPORT __attribute__((visibility("default")))
#define PLATFORM_CAN_WORK_AT_EXIT true
#endif

void platform_acquire(platform_lock *lock);
void platform_release(platform_lock *lock);

/* These write a UTF-8 string, cut to fit, and return whether there is one that is not empty. */
bool platform_variable(const char *name, char *value, size_t size);
bool platform_property(const char *name, char *value, size_t size);
bool platform_executable(char *path, size_t size);
bool platform_user_settings_file(char *path, size_t size);

/* Whether the process has rights that its user lacks, who must then not choose what it writes. */
bool platform_is_privileged(void);

void platform_print(const char *line);
uint64_t platform_nanoseconds(void);
uint32_t platform_process_id(void);

/* Copies up to `size` bytes (at most 4096), stopping at the first that cannot be read. Returns how
 * many it copied. */
size_t platform_copy_readable(void *to, const void *from, size_t size);

#endif
