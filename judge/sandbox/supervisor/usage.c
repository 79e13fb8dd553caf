// What a running command's processes have used so far.
#include "supervisor.h"
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int64_t memory_kib(long thread) {
    const char *status = read_proc(thread, "status");
    return number_after(status, "\nVmRSS:", 10) + number_after(status, "\nVmSwap:", 10) +
           number_after(status, "\nVmPTE:", 10);
}

static void add_process(struct usage *usage, pid_t pid, bool has_removed) {
    long long ticks[4] = {0}, threads = 0;
    const char *after_name = strrchr(read_proc(pid, "stat"), ')');
    if (!after_name) return;
    sscanf(after_name, ") %*c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld %*s %*s %lld",
           &ticks[0], &ticks[1], &ticks[2], &ticks[3], &threads);
    usage->cpu_us += (ticks[0] + ticks[1] + ticks[2] + ticks[3]) * 1000000 / sysconf(_SC_CLK_TCK);
    usage->threads += threads;

    // The first thread shows no memory once it has ended, though others may go on.
    DIR *folder = list_threads(pid);
    int64_t kib = 0;
    long thread = 0;
    while (!kib && (thread = next_id(folder))) kib = memory_kib(thread);
    usage->memory_kib += kib;
    if (folder) closedir(folder);
    // A thread that has ended meanwhile is closed to us too, but hides nothing.
    if (kib && has_removed && !find_deleted_files(thread)) usage->is_hiding |= memory_kib(thread) > 0;
}

struct usage command_usage(pid_t first, bool has_removed) {
    struct usage usage = {0};
    if (!forking) {
        add_process(&usage, first, has_removed);
        return usage;
    }
    DIR *folder = list_processes();
    for (long pid; (pid = next_of_command(folder));) {
        add_process(&usage, pid, has_removed);
        if (pid != first) usage.children_waited_us += waited_for_core_us(pid);
    }
    closedir(folder);
    return usage;
}

int64_t waited_for_core_us(pid_t pid) {
    DIR *folder = list_threads(pid);
    int64_t total_ns = 0;
    for (long thread; (thread = next_id(folder));)
        total_ns += number_after(read_proc(thread, "schedstat"), " ", 10);
    if (folder) closedir(folder);
    return total_ns / 1000;
}
