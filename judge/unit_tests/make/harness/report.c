// Takes the socket before any of the program's code runs, and reports how the program ends.
#include "harness.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

int __real_main(int, char **, char **);
_Noreturn void __real_exit(int);

bool adjudge_is_active;
long adjudge_selected;
static int channel;
static pid_t first_process;
static char secret[65];
static void *live_stack_start, *live_stack_end;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *found) {
    struct stack *stack = found;
    int is_exact;  // Else it is the address after a call.
    char *address = (char *)_Unwind_GetIPInfo(context, &is_exact);
    if (address) stack->frames[stack->depth++] = address - !is_exact;
    return stack->depth < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct stack adjudge_stack(void) {
    struct stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    return stack;
}

// Sends a note, as channel.py says, whose names are the kind, the stack's addresses and the text.
void adjudge_report(const char *kind, const struct stack *stack, const char *text) {
    char note[8192], *end = note;
    if (!adjudge_is_active) return;
    end += sprintf(end, "\n%s{\"event\":\"note\",\"names\":[\"%s\",\"", secret, kind);
    for (size_t i = 0; stack && i < stack->depth; i++) end += sprintf(end, "%p ", stack->frames[i]);
    end += sprintf(end, "\",\"");
    for (size_t i = 0; i < MAX_TEXT && text[i]; i++) {
        unsigned char each = text[i];
        if (each < ' ' || each == '"' || each == '\\') end += sprintf(end, "\\u%04x", each);
        else *end++ = each;
    }
    end += sprintf(end, "\"]}\n");
    if (SYSTEM(write, channel, note, end - note) < 0) _exit(1);
}

static void report_status(const char *kind, const struct stack *stack, int status) {
    char text[16];
    sprintf(text, "%d", status);
    if (getpid() == first_process) adjudge_report(kind, stack, text);
}

static void on_crash(int signal) {
    struct stack stack = adjudge_stack();
    report_status("crashed", &stack, signal);
    SYSTEM(kill, getpid(), signal);
}

static void on_exit_check_leaks(void) {
    if (getpid() == first_process) adjudge_report_leaks(live_stack_start, live_stack_end);
}

static void start(int argc, char **argv, char **environment) {
    (void)argc;
    while (*environment && !starts_with(*environment, -1, "ADJUDGE_HARNESS=1")) environment++;
    if (!*environment) return;
    (*environment)[sizeof "ADJUDGE_HARNESS"] = '0';

    char request[128] = "";
    int prints_tap;
    if (SYSTEM(read, 0, request, sizeof request - 1) < 0 ||
        sscanf(request, "%64s %ld %d", secret, &adjudge_selected, &prints_tap) != 3 ||
        (channel = SYSTEM(fcntl, 0, F_DUPFD_CLOEXEC, 100)) < 0 || SYSTEM(close, 0) ||
        SYSTEM(openat, AT_FDCWD, "/dev/null", O_RDONLY))
        _exit(1);
    adjudge_is_active = true;
    first_process = getpid();
    live_stack_end = argv;
    if (prints_tap) adjudge_watch_stdout();
    else setvbuf(stdout, NULL, _IOLBF, 0);  // So that a crash loses no line.

    static char spare_stack[64 * 1024];
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGABRT, &action, NULL);
    if (adjudge_watch_allocations()) {
        atexit(on_exit_check_leaks);
        return;  // AddressSanitizer explains the other crashes itself.
    }
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (const int *each = (int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, 0}; *each; each++) sigaction(*each, &action, NULL);
}
__attribute__((used, section(".preinit_array"))) static void (*start_first)(int, char **, char **) = start;

int __wrap_main(int argc, char **argv, char **environment) {
    int status = __real_main(argc, argv, environment);
    report_status("returned", NULL, status);
    return status;
}

// The tests may end by calling exit. The stack shows whether it was they who did.
void __wrap_exit(int status) {
    __builtin_unwind_init();  // Puts the callers' registers on the stack.
    struct stack stack = adjudge_stack();
    live_stack_start = &stack;
    report_status("exited", &stack, status);
    __real_exit(status);
}

// Being defined here, it cannot be defined by a hand-in.
void __assert_fail(const char *assertion, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, assertion);
    abort();
}

// LeakSanitizer must trace the program, which the sandbox forbids. leaks.c does its work.
const char *__asan_default_options(void) {
    return "detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=32:color=never:"
           "detect_stack_use_after_return=0:print_legend=0:verify_asan_link_order=0";
}

const char *__ubsan_default_options(void) { return "print_stacktrace=1:color=never"; }
