#include "log.h"

#include <stdarg.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 6400 /* the audit may name 256 shaders in one line */
};

static const struct {
    const char *name;
    VkDebugUtilsMessageSeverityFlagBitsEXT severity;
} levels[] = {
    [LEVEL_ERROR] = {"error", VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT},
    [LEVEL_WARN] = {"warning", VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT},
    [LEVEL_INFO] = {"info", VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT},
    [LEVEL_DEBUG] = {"debug", VK_DEBUG_UTILS_MESSAGE_SEVERITY_VERBOSE_BIT_EXT},
};

void copy_text(char *to, size_t size, const char *from)
{
    const char *text = from ? from : "";
    size_t length = strlen(text);
    if (length >= size) {
        length = size - 1;
        while (length && (text[length] & 0xc0) == 0x80)
            length--;
    }
    memcpy(to, text, length);
    to[length] = '\0';
}

void log_about(struct instance *instance, enum log_level level,
               const VkDebugUtilsObjectNameInfoEXT *object, const char *format, ...)
{
    if (level > instance->settings.log)
        return;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *c = message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';

    /* One write a line, so that threads and processes do not interleave. */
    char line[MESSAGE_SIZE + 32];
    (void)snprintf(line, sizeof line, "vkrefit: %s: %s\n", levels[level].name, message);
    if (instance->log_file) {
        (void)fputs(line, instance->log_file);
        (void)fflush(instance->log_file);
    } else {
        platform_print(line);
    }
    if (!instance->is_exiting)
        messengers_tell(instance, levels[level].severity, object, message);
}
