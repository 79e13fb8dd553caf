// The harness is linked into every program that an assignment's makefile builds. It tells the judge
// what happened over a socket of its own. running.py is the other end.
#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

// Students write their own `read`, `write` and string functions, so the harness calls none of them.
#define SYSTEM(name, ...) syscall(SYS_##name, __VA_ARGS__)

static inline bool starts_with(const char *text, size_t size, const char *start) {
    for (; size && *start && *text == *start; size--) text++, start++;
    return !*start;
}

static inline bool contains(const char *text, const char *part) {
    while (*text && !starts_with(text, -1, part)) text++;
    return *text;
}

#pragma GCC visibility push(hidden)

enum { MAX_FRAMES = 32, MAX_TEXT = 1000 };
struct stack {
    void *frames[MAX_FRAMES];
    size_t depth;
};

// report.c
extern bool adjudge_is_active;  // False in a program that a test has started.
extern long adjudge_selected;   // The number of the test to run, or 0 to list them.
struct stack adjudge_stack(void);
void adjudge_report(const char *kind, const struct stack *stack, const char *text);

// tap.c
void adjudge_watch_stdout(void);

// leaks.c
bool adjudge_watch_allocations(void);
void adjudge_report_leaks(void *stack_start, void *stack_end);

#pragma GCC visibility pop
