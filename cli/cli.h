/* The subcommands, and how they speak to the user. */
#ifndef CLI_H
#define CLI_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#else
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#endif

/* After EXIT_SUCCESS, and EXIT_FAILURE for bad input or a failed rewrite. */
enum {
    EXIT_USAGE = 2
};

/* Each takes the arguments from its own name on, and returns the exit status. */
int command_rewrite(int argc, char **argv);
int command_reflect(int argc, char **argv);
int command_run(int argc, char **argv);
int command_devices(int argc, char **argv);

/* One line on standard error, after the tool's name. It is made printable first. */
void report(const char *format, ...) PRINTF_LIKE(1);
/* The same without the name. */
void report_detail(const char *format, ...) PRINTF_LIKE(1);
/* Keeps a line at the bottom of standard error, if that is a terminal, until the next report. */
void show_progress(size_t done, size_t total);
void clear_progress(void);

_Noreturn void show_help(const char *text);
/* Exits with EXIT_USAGE. `command` is a subcommand's argv[0]. */
_Noreturn void fail_usage(const char *command, const char *format, ...) PRINTF_LIKE(2);
/* The same, after getopt_long has said what is wrong. */
_Noreturn void suggest_help(const char *command);

/* Exits if an allocation gave NULL. */
void *checked(void *memory);
/* The caller frees the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1);
char *format_list(const char *format, va_list arguments);

#endif
