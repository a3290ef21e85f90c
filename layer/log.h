/* Messages, for the log and for the application's debug messengers. */
#ifndef VKREFIT_LAYER_LOG_H
#define VKREFIT_LAYER_LOG_H

#include "layer.h"

/* Says one line, if the log level asks for it. `object` is what it is about, or NULL. Control
 * characters are replaced, since names come from applications and shaders. */
__attribute__((format(printf, 4, 5))) void log_about(struct instance *instance,
                                                     enum log_level level,
                                                     const VkDebugUtilsObjectNameInfoEXT *object,
                                                     const char *format, ...);

#define log_line(instance, level, ...) log_about(instance, level, NULL, __VA_ARGS__)

/* Copies a string, cut to fit between two UTF-8 characters. Takes NULL as empty. */
void copy_text(char *to, size_t size, const char *from);

/* ---- messengers.c ---- */

void messengers_tell(struct instance *instance, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                     const VkDebugUtilsObjectNameInfoEXT *object, const char *message);
void messengers_forget_all(struct instance *instance);

#endif
