// What a command has stored: the files in its scratch folder, and those that it has deleted but
// still has open or mapped.
#include "supervisor.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ENTRY_KIB = 4, MAX_DEPTH = 100, MAX_WATCHED = 512, EXECUTABLE = -1 };

// Only a descriptor can tell the size of a deleted file, so the supervisor takes one of its own
// when a file is mapped, or is found open with no name.
static struct watched {
    int descriptor;
    ino_t inode;
    bool is_held;
} watched[MAX_WATCHED];
static int watched_count;

static bool mark_held(ino_t inode) {
    for (int index = 0; index < watched_count; index++)
        if (watched[index].inode == inode) return watched[index].is_held = true;
    return false;
}

// False if it is a deleted file of the command's, and cannot be watched.
static bool watch(long thread, long descriptor, bool only_deleted) {
    char link[48], path[PATH_MAX] = "";
    struct stat status;
    sprintf(link, descriptor == EXECUTABLE ? "%ld/exe" : "%ld/fd/%ld", thread, descriptor);
    int own = openat(proc, link, O_PATH | O_CLOEXEC);
    if (own < 0) return errno != EMFILE;
    sprintf(link, "self/fd/%d", own);
    bool is_wanted = !fstat(own, &status) && S_ISREG(status.st_mode) &&
                     !(only_deleted && status.st_nlink) &&
                     // Only a command's own paths can be too long to read.
                     (readlinkat(proc, link, path, sizeof path) < 0 ||
                      !strncmp(path, scratch_path, strlen(scratch_path))) &&
                     !mark_held(status.st_ino);
    if (is_wanted && watched_count < MAX_WATCHED) {
        watched[watched_count++] = (struct watched){own, status.st_ino, true};
        return true;
    }
    close(own);
    return !is_wanted;
}

void watch_open_file(long thread, long descriptor) { watch(thread, descriptor, false); }

// A file that is deleted by now counts only if the search finds it. One that is not may lose its
// name just after the search.
void begin_search(void) {
    struct stat status;
    for (struct watched *file = watched; file < watched + watched_count; file++)
        file->is_held = fstat(file->descriptor, &status) || status.st_nlink;
}

// False if the process holds one that cannot be measured. Open files come first, since a file is
// mapped before it is closed.
bool find_deleted_files(long thread) {
    DIR *descriptors = list_folder(open_in_proc(thread, "fd", O_RDONLY));
    if (!descriptors) return false;
    bool is_clear = !scripting || watch(thread, EXECUTABLE, true);
    for (struct dirent *entry; (entry = readdir(descriptors));)
        if (*entry->d_name != '.') is_clear &= watch(thread, atol(entry->d_name), true);
    closedir(descriptors);

    FILE *mappings = fdopen(open_in_proc(thread, "maps", O_RDONLY), "r");
    if (!mappings) return false;
    static char *line;
    static size_t room;
    for (unsigned long inode; getline(&line, &room, mappings) > 0;)
        if (strstr(line, " (deleted)\n") && strstr(line, scratch_path))
            is_clear &= sscanf(line, "%*s %*s %*s %*s %lu", &inode) == 1 && mark_held(inode);
    fclose(mappings);
    return is_clear;
}

void forget_files(void) {
    while (watched_count) close(watched[--watched_count].descriptor);
}

// A file with holes can be so large that a few would overflow a sum.
static int64_t size_of(const struct stat *file) {
    return file->st_size < 1ll << 40 ? file->st_size : 1ll << 40;
}

static void add_deleted_files(struct storage *storage) {
    struct stat status;
    for (struct watched *file = watched + watched_count; file-- > watched;) {
        if (fstat(file->descriptor, &status) || status.st_nlink) continue;
        if (file->is_held) {
            storage->kib += ENTRY_KIB + size_of(&status) / 1024;
        } else {
            close(file->descriptor);
            *file = watched[--watched_count];
        }
    }
}

// scratch.py counts the files that it gives by the same rule: their size, and a page for each.
static void add_folder(struct storage *storage, int parent, const char *name, int depth,
                       const char *output_name) {
    struct stat status;
    if (fstatat(parent, name, &status, 0)) return;
    // A command may close a folder to itself, and so to us. It changes modes only through us.
    mode_t mode = status.st_mode & 07777, open_mode = mode | S_IRUSR | S_IXUSR;
    if (mode != open_mode) syscall(SYS_fchmodat, parent, name, open_mode, 0, 0, pass);
    DIR *folder = list_folder(openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    storage->is_hiding |= depth > MAX_DEPTH || (!folder && errno != ENOENT && errno != ENOTDIR);
    for (struct dirent *entry; folder && !storage->is_hiding && (entry = readdir(folder));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0)) continue;
        storage->kib += ENTRY_KIB;
        if (S_ISDIR(status.st_mode)) add_folder(storage, dirfd(folder), entry->d_name, depth + 1, "");
        else if (!strcasecmp(entry->d_name, output_name)) storage->output_bytes += size_of(&status);
        else storage->kib += size_of(&status) / 1024 / (status.st_nlink ?: 1);
    }
    if (folder) closedir(folder);
    if (mode != open_mode) syscall(SYS_fchmodat, parent, name, mode, 0, 0, pass);
}

struct storage storage_usage(int scratch, const char *output_name) {
    struct storage storage = {0};
    add_folder(&storage, scratch, "work", 0, output_name);
    add_folder(&storage, scratch, "tmp", 0, "");
    add_deleted_files(&storage);
    return storage;
}
