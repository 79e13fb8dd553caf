// Reports each line of TAP with the stack that printed it, which shows whose line it is.
#include "harness.h"
#include <stdio.h>

static char line[MAX_TEXT];
static size_t length;
static bool is_in_line;
static struct stack printer;

static void add_piece(const char *text, size_t size, bool ends_line) {
    bool follows_not = is_in_line && length <= 4 && starts_with(line, length, "not");
    bool is_result = starts_with(text, size, "ok ") || starts_with(text, size, "not ") ||
                     (size == 2 && starts_with(text, size, "ok")) || (size == 3 && starts_with(text, size, "not"));
    // Such a piece always starts a line, so that one which was left open cannot swallow it.
    if (!follows_not && (is_result || (!is_in_line && starts_with(text, size, "#")))) {
        struct stack stack = adjudge_stack();
        if (is_in_line) adjudge_report("tap", &printer, line);
        printer = stack;
        is_in_line = true;
        length = 0;
    }
    if (!is_in_line) return;
    length += snprintf(line + length, sizeof line - length, "%.*s", (int)size, text);
    if (length >= sizeof line) length = sizeof line - 1;
    if (ends_line) adjudge_report("tap", &printer, line);
    is_in_line = !ends_line;
}

static ssize_t write_stdout(void *unused, const char *text, size_t size) {
    (void)unused;
    for (size_t start = 0, end; start < size; start = end + 1) {
        for (end = start; end < size && text[end] != '\n';) end++;
        add_piece(text + start, end - start, end < size);
    }
    return SYSTEM(write, STDOUT_FILENO, text, size);
}

void adjudge_watch_stdout(void) {
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_stdout});
    stdout->_fileno = STDOUT_FILENO;  // Tests capture output with dup2 and fileno.
    setvbuf(stdout, NULL, _IONBF, 0);
}
