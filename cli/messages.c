#include "cli.h"
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static int progress_width;

void *checked(void *memory)
{
    if (!memory) {
        fputs("vkrefit: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

char *format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void show_progress(size_t done, size_t total)
{
    if (isatty(STDERR_FILENO))
        progress_width = fprintf(stderr, "\r%zu/%zu files", done, total);
}

void clear_progress(void)
{
    if (progress_width > 0)
        fprintf(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

static void print_line(const char *speaker, const char *format, va_list arguments)
{
    char *line = format_list(format, arguments);
    char *safe = text_printable(line);
    clear_progress();
    fprintf(stderr, "%s%s%s\n", speaker, *speaker ? ": " : "", safe);
    free(safe);
    free(line);
}

void report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("vkrefit", format, arguments);
    va_end(arguments);
}

void report_detail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

void show_help(const char *text)
{
    fputs(text, stdout);
    exit(EXIT_SUCCESS);
}

void suggest_help(const char *command)
{
    fprintf(stderr, "Try '%s --help'.\n", command);
    exit(EXIT_USAGE);
}

void fail_usage(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(command, format, arguments);
    va_end(arguments);
    suggest_help(command);
}
