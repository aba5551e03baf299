#include "console.h"

#include <stdarg.h>
#include <stdio.h>

namespace console {

static void write_to_stdout(const char* text) {
    fputs(text, stdout);
    fflush(stdout);
}

static void (*write)(const char*) = write_to_stdout;

extern "C" void console_redirect(void (*destination)(const char*)) { write = destination; }

void print(const char* format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write(text);
}

}  // namespace console
