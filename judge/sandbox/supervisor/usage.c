// What a running command has used so far.
#include "supervisor.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char text[8192];

// Leaves the text empty if the process has gone.
static void read_proc(const char *folder, long id, const char *name) {
    char path[96];
    snprintf(path, sizeof path, "%s/%ld/%s", folder, id, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, text, sizeof text - 1);
    text[size < 0 ? 0 : size] = 0;
    if (descriptor >= 0) close(descriptor);
}

static int64_t field(const char *name) {
    const char *found = strstr(text, name);
    return found ? atoll(found + strlen(name)) : 0;
}

static long next_id(DIR *folder) {
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (atol(entry->d_name) > 0) return atol(entry->d_name);
    return 0;
}

static DIR *open_threads(pid_t pid, char path[static 32]) {
    snprintf(path, 32, "/proc/%d/task", pid);
    return opendir(path);
}

static void add_process(struct usage *usage, pid_t pid) {
    long long ticks[4] = {0}, threads = 0;
    read_proc("/proc", pid, "stat");
    const char *after_name = strrchr(text, ')');
    if (!after_name) return;
    sscanf(after_name, ") %*c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld %*s %*s %lld",
           &ticks[0], &ticks[1], &ticks[2], &ticks[3], &threads);
    usage->cpu_us += (ticks[0] + ticks[1] + ticks[2] + ticks[3]) * 1000000 / sysconf(_SC_CLK_TCK);
    usage->threads += threads;

    // The first thread shows no memory once it has ended, though others may go on.
    char path[32];
    DIR *folder = open_threads(pid, path);
    int64_t kib = 0;
    for (long thread; !kib && (thread = next_id(folder));) {
        read_proc(path, thread, "status");
        kib = field("\nVmRSS:") + field("\nVmSwap:") + field("\nVmPTE:");
    }
    usage->memory_kib += kib;
    if (folder) closedir(folder);
}

struct usage group_usage(pid_t group, bool has_children) {
    struct usage usage = {0};
    if (!has_children) {
        add_process(&usage, group);
        return usage;
    }
    DIR *folder = opendir("/proc");
    if (!folder) fail("/proc");
    for (long pid; (pid = next_id(folder));) {
        if (getpgid(pid) != group) continue;
        add_process(&usage, pid);
        if (pid != group) usage.children_waited_us += waited_for_core_us(pid);
    }
    closedir(folder);
    return usage;
}

int64_t waited_for_core_us(pid_t pid) {
    char path[32];
    DIR *folder = open_threads(pid, path);
    int64_t total_ns = 0;
    for (long thread; (thread = next_id(folder));) {
        read_proc(path, thread, "schedstat");
        total_ns += field(" ");
    }
    if (folder) closedir(folder);
    return total_ns / 1000;
}

// box.py counts the files that it gives by the same rule: their size, and a page for each.
struct scratch scratch_usage(DIR *folder, const char *output_name) {
    struct scratch scratch = {0};
    struct stat status;
    rewinddir(folder);
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        scratch.files++;
        if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW)) continue;
        scratch.kib += 4;
        if (!strcasecmp(entry->d_name, output_name)) scratch.output_bytes += status.st_size;
        else scratch.kib += status.st_size / 1024;
    }
    return scratch;
}
