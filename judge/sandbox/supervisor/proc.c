// Reading /proc. All of it goes by way of one open folder, which the filter does not ask about.
#include "supervisor.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int proc;
pid_t supervisor;

int open_in_proc(long id, const char *name, int flags) {
    char path[48];
    snprintf(path, sizeof path, "%ld/%s", id, name);
    return openat(proc, path, flags | O_CLOEXEC);
}

// The text lasts until the next call. It is empty if the process or thread has gone.
const char *read_proc(long id, const char *name) {
    static char text[8192];
    int descriptor = open_in_proc(id, name, O_RDONLY);
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, text, sizeof text - 1);
    text[size < 0 ? 0 : size] = 0;
    if (descriptor >= 0) close(descriptor);
    return text;
}

int64_t number_after(const char *text, const char *name, int base) {
    const char *found = strstr(text, name);
    return found ? strtoull(found + strlen(name), NULL, base) : 0;
}

int64_t status_field(long id, const char *name, int base) {
    return number_after(read_proc(id, "status"), name, base);
}

// Takes the descriptor over, and keeps the error of one that was not opened.
DIR *list_folder(int descriptor) {
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder && descriptor >= 0) close(descriptor);
    return folder;
}

DIR *list_processes(void) {
    DIR *folder = list_folder(openat(proc, ".", O_RDONLY | O_CLOEXEC));
    if (!folder) fail("/proc");
    return folder;
}

DIR *list_threads(pid_t pid) { return list_folder(open_in_proc(pid, "task", O_RDONLY)); }

long next_id(DIR *folder) {
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (atol(entry->d_name) > 0) return atol(entry->d_name);
    return 0;
}

// The supervisor leads a session, which no process can leave or join.
bool is_of_command(pid_t id) { return id != supervisor && getsid(id) == supervisor; }

long next_of_command(DIR *processes) {
    long pid;
    while ((pid = next_id(processes)) && !is_of_command(pid)) continue;
    return pid;
}
