// Calls that name a file. Most go on to the kernel, where Landlock and the mounts decide. The
// supervisor carries out the rest itself, in the same way whichever layers are on:
// - those in /tmp, /var/tmp and /dev/shm, which are redirected to the scratch folder's `tmp`, and
//   those on new names in a script's own folder, which are redirected to `work`;
// - in a box for scripts, those in /autograder, which are redirected to `work/autograder`;
// - reading a few files of /proc/self, which no Landlock rule can name;
// - changing modes, owners and times, which Landlock does not guard;
// - renaming and linking, which Landlock before Linux 5.19 refuses between folders.
// It acts only on its own copy of a path, once that is seen to lie in the scratch folder. The text
// of a path is proof of that, since no symbolic link can be made there.
#include "supervisor.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

// A letter for each argument: p, a path; f, a folder's descriptor and a path; d, a descriptor, which
// becomes an f for the call that stands in; v, a plain value; t and u, two times, long and short;
// s, x and y, room for what stat, statx and statfs find; 0, room that is never filled.
const struct file_call file_calls[] = {
    {S(openat), OPENS, "fvv"}, {S(newfstatat), LOOKS, "fsv"}, {S(statx), LOOKS, "fvvx"},
    {S(faccessat), LOOKS, "fv"}, {S(faccessat2), LOOKS, "fvv"}, {S(readlinkat), LOOKS, "f0v"},
    {S(mkdirat), MAKES, "fv"}, {S(unlinkat), REMOVES, "fv"},
    {S(renameat), RENAMES, "ff"}, {S(renameat2), RENAMES, "ffv"}, {S(linkat), CHANGES, "ffv"},
    {S(fchmodat), CHANGES, "fv"}, {S(fchmod), CHANGES, "dv", S(fchmodat)},
    {S(fchownat), CHANGES, "fvvv"}, {S(fchown), CHANGES, "dvv", S(fchownat)},
    {S(utimensat), CHANGES, "ftv"}, {S(truncate), CHANGES, "pv"}, {S(statfs), LOOKS, "py"},
    OLD({S(open), OPENS, "pvv"}, {S(creat), OPENS, "pv"}, {S(stat), LOOKS, "ps"},
        {S(lstat), LOOKS, "ps"}, {S(access), LOOKS, "pv"}, {S(readlink), LOOKS, "p0v"},
        {S(mkdir), MAKES, "pv"}, {S(unlink), REMOVES, "p"}, {S(rmdir), REMOVES, "p"},
        {S(rename), RENAMES, "pp"}, {S(link), CHANGES, "pp"}, {S(chmod), CHANGES, "pv"},
        {S(chown), CHANGES, "pvv"}, {S(lchown), CHANGES, "pvv"}, {S(utime), CHANGES, "pu"},
        {S(utimes), CHANGES, "pt"},)
    {0},
};
static const char *const own_proc_files[] = {"auxv", "maps", "stat", "statm", "status", NULL};

char scratch_path[PATH_MAX], *script_folder, **visible_rules;

// The call as the supervisor would make it.
static struct copy {
    long arguments[5];
    int path_count;
    bool is_read, is_inside, is_redirected;
    uint64_t result_address;
    size_t result_size;
} copy;
static char paths[2][2 * PATH_MAX + 32];
static _Alignas(16) char buffer[256];
static int memory = -1;  // The last caller's. Opening it takes longer than the rest of an answer.

const struct file_call *find_file_call(int number) {
    for (const struct file_call *call = file_calls; call->arguments; call++)
        if (call->number == number) return call;
    return NULL;
}

bool may_remove_file(int number) {
    const struct file_call *call = find_file_call(number);
    return call && (call->effect == REMOVES || call->effect == RENAMES);
}

void forget_caller(void) {
    if (memory >= 0) close(memory);
    memory = -1;
}

static ssize_t read_memory(pid_t caller, void *to, size_t size, uint64_t address) {
    ssize_t length = memory < 0 || forking ? 0 : pread(memory, to, size, address);
    if (length) return length;
    forget_caller();  // It may be another process now, or another program.
    memory = open_in_proc(caller, "mem", O_RDWR);
    return pread(memory, to, size, address);
}

// What follows `folder` in a path that is it or lies in it, or else NULL.
static const char *within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/') ? path + length : NULL;
}

// Makes the path absolute, with no . or .. in it. With no address, it is the descriptor's own.
static bool read_path(pid_t caller, int descriptor, uint64_t address, char *path) {
    char given[PATH_MAX], link[48];
    ssize_t length = address ? read_memory(caller, given, sizeof given, address) : 0;
    if (!address) *given = 0;
    else if (length <= 0 || !*given || !memchr(given, 0, length)) return false;
    bool names_folder = *given && given[strlen(given) - 1] == '/';
    length = 0;
    if (*given != '/') {
        sprintf(link, descriptor == AT_FDCWD ? "%d/cwd" : "%d/fd/%d", caller, descriptor);
        length = readlinkat(proc, link, path, PATH_MAX);
        if (length <= 0 || length == PATH_MAX || *path != '/') return false;
        if (length == 1) length = 0;
    }
    for (char *part = strtok(given, "/"); part; part = strtok(NULL, "/")) {
        if (!strcmp(part, "..")) while (length && path[--length] != '/') continue;
        else if (strcmp(part, ".")) length += sprintf(path + length, "/%s", part);
    }
    if (names_folder) path[length++] = '/';
    path[length] = 0;
    return length < PATH_MAX;
}

static bool is_real(const char *path) {
    if (within(path, script_folder) && *script_folder) return !faccessat(proc, path, F_OK, 0);
    // The scratch folder and toolchains may lie in the machine's /tmp.
    for (char **rule = visible_rules; *rule; rule++)
        if (within(*rule + 1, path)) return true;
    return within(scratch_path, path);
}

static bool redirect_from(const char *folder, const char *to, char *path) {
    char text[PATH_MAX];
    const char *rest = within(path, folder);
    if (!rest) return false;
    if (*rest && rest[1]) {
        *(char *)mempcpy(text, path, strchrnul(rest + 1, '/') - path) = 0;
        if (is_real(text)) return false;
    } else if (folder == script_folder) {
        return false;
    }
    strcpy(text, rest);
    sprintf(path, "%s/%s%s", scratch_path, to, text);
    return true;
}

static bool redirect(char *path) {
    return redirecting && ((*script_folder && redirect_from(script_folder, "work", path)) ||
                           redirect_from("/tmp", "tmp", path) || redirect_from("/var/tmp", "tmp", path) ||
                           redirect_from("/dev/shm", "tmp", path) ||
                           (scripting && redirect_from("/autograder", "work/autograder", path)));
}

static bool is_inside(char *path) {
    const char *folder = within(path, scratch_path);
    const char *rest = folder ? within(folder, "/work") ?: within(folder, "/tmp") : NULL;
    if (rest && (!*rest || !rest[1])) strcat(path, "/.");  // By that name it can be neither moved nor removed.
    return rest;
}

static void copy_call(const struct seccomp_notif *asked, const char *letters) {
    const __u64 *given = asked->data.args;
    long *argument = copy.arguments;
    copy = (struct copy){.is_read = true, .is_inside = true};
    for (; *letters; letters++, argument++) {
        char letter = *letters;
        if (strchr("pfd", letter)) {
            char *path = paths[copy.path_count++];
            int descriptor = letter == 'p' ? AT_FDCWD : (int)*given++;
            copy.is_read = read_path(asked->pid, descriptor, letter == 'd' ? 0 : *given++, path);
            if (!copy.is_read) return;
            copy.is_redirected |= redirect(path);
            copy.is_inside &= is_inside(path);
            if (letter != 'p') *argument++ = AT_FDCWD;
            *argument = (long)path;
            continue;
        }
        uint64_t value = *given++;
        if (letter == 'v') *argument = value;
        else if (value && letter != '0') *argument = (long)buffer;
        ssize_t size = letter == 't' ? 32 : letter == 'u' ? 16 : 0;
        if (size && value) copy.is_read = read_memory(asked->pid, buffer, size, value) == size;
        if (!strchr("sxy", letter)) continue;
        copy.result_address = value;
        copy.result_size = letter == 's'   ? sizeof(struct stat)
                           : letter == 'y' ? sizeof(struct statfs)
                                           : sizeof buffer;
    }
}

static int open_flags(const struct seccomp_data *call) {
    OLD(if (call->nr == S(creat)) return O_CREAT | O_WRONLY | O_TRUNC;)
    return call->args[call->nr == S(openat) ? 2 : 1];
}

// Each of these returns what the caller's call does, or the error as a negative number.
static long hand_over(int listener, const struct seccomp_notif *asked, int descriptor) {
    if (descriptor < 0) return -errno;
    struct seccomp_notif_addfd file = {
        .id = asked->id, .srcfd = descriptor, .newfd_flags = open_flags(&asked->data) & O_CLOEXEC};
    long theirs = ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &file);
    if (theirs < 0) theirs = -errno;
    close(descriptor);
    return theirs;
}

static long carry_out(int listener, const struct seccomp_notif *asked, const struct file_call *call) {
    // While the caller still waits, no other process can have taken its id.
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &asked->id)) return -errno;
    long *a = copy.arguments, *flags = &a[call->number == S(openat) ? 2 : 1];
    // A descriptor that is only a path cannot be handed over, so the file is opened for reading.
    if (call->effect == OPENS && open_flags(&asked->data) & O_PATH) *flags &= O_DIRECTORY | O_NOFOLLOW;
    mode_t mask = umask(status_field(asked->pid, "\nUmask:", 8));
    long result = syscall(call->stand_in ?: call->number, a[0], a[1], a[2], a[3], a[4], pass);
    umask(mask);
    if (result < 0) return -errno;
    if (call->effect == OPENS) return hand_over(listener, asked, result);
    ssize_t size = copy.result_size;
    return size && pwrite(memory, buffer, size, copy.result_address) != size ? -EFAULT : result;
}

static const char *own_proc_file(const char *path) {
    const char *name = within(path, "/proc/self");
    for (const char *const *known = own_proc_files; name && *name && *known; known++)
        if (!strcmp(name + 1, *known)) return *known;
    return NULL;
}

enum refusal answer_file_call(int listener, const struct seccomp_notif *asked,
                              struct seccomp_notif_resp *answer, struct calls *calls) {
    const struct file_call *call = find_file_call(asked->data.nr);
    enum effect effect = call->effect;
    if (effect == OPENS && open_flags(&asked->data) & O_CREAT) effect = MAKES;
    calls->has_written |= effect >= MAKES;

    copy_call(asked, call->arguments);
    const char *own = effect == OPENS && copy.is_read ? own_proc_file(paths[0]) : NULL;
    long result = 0;
    calls->has_made_redirected |= effect >= MAKES && effect != REMOVES && copy.is_read && copy.is_redirected;
    if (copy.is_read && copy.is_inside && (copy.is_redirected || effect >= RENAMES))
        result = carry_out(listener, asked, call);
    else if (own) result = hand_over(listener, asked, open_in_proc(asked->pid, own, O_RDONLY));
    else if (effect == CHANGES) result = -EACCES;
    else answer->flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    if (result < 0) answer->error = result;
    else answer->val = result;

    // Only the message depends on this. Opening /dev/stdout, or making a folder that is there, is
    // no attempt to write outside.
    if (effect < MAKES || !copy.is_read || copy.is_inside) return NOTHING;
    if (call->number == S(linkat) OLD(|| call->number == S(link))) return LINK;
    if (within(paths[0], "/dev") || within(paths[0], "/proc")) return NOTHING;
    return (effect == MAKES) == !faccessat(proc, paths[0], F_OK, 0) ? NOTHING : OUTSIDE;
}
