// Loaded into every program in a box for scripts. The supervisor redirects /tmp and /autograder,
// but cannot change another process's folder or start a program for it. So this opens the path,
// which the supervisor does redirect, and goes on from the descriptor.
// It guards nothing: a program that does without it is confined just the same.
// Programs call these between vfork and exec, so they allocate nothing.
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char AUTOGRADER[] = "/autograder";

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
static __typeof__(&execvpe) next_execvpe;
__attribute__((constructor)) static void find_next(void) { next_execvpe = NEXT(execvpe); }

static int open_path(const char *path, int flags) {
    return syscall(SYS_openat, AT_FDCWD, path, O_PATH | O_CLOEXEC | flags);
}

// Leaves errno as it was, for a caller that then has nothing else to try.
static bool find_real_path(const char *path, char real[PATH_MAX]) {
    char link[32];
    int error = errno, descriptor = strchr(path, '/') ? open_path(path, 0) : -1;
    ssize_t length = -1;
    if (descriptor >= 0) {
        snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        length = readlink(link, real, PATH_MAX - 1);
        close(descriptor);
    }
    if (length > 0) real[length] = 0;
    errno = error;
    return length > 0;
}

static bool may_be_redirected(int error) { return error == ENOENT || error == EACCES; }

// The box's own folders may lie in the machine's /tmp, and `mkdir -p` goes to them step by step.
// Paths that are relative to that folder are redirected as usual.
static bool may_hold_box(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return !strcmp(name, "tmp") || !strcmp(name, "shm");
}

int chdir(const char *path) {
    if (may_hold_box(path) && !syscall(SYS_chdir, path)) return 0;
    int descriptor = open_path(path, O_DIRECTORY);
    if (descriptor < 0) return -1;
    int result = fchdir(descriptor);
    close(descriptor);
    return result;
}

char *getcwd(char *given, size_t size) {
    char real[PATH_MAX], *path = NEXT(getcwd)(given, size);
    if (!path || !strstr(path, AUTOGRADER) || !find_real_path(AUTOGRADER, real)) return path;
    size_t length = strlen(real);
    if (strncmp(path, real, length) || (path[length] && path[length] != '/')) return path;
    const char *shown = path + length - strlen(AUTOGRADER);
    return memmove(path, shown, strlen(shown) + 1);
}

int execve(const char *path, char *const argv[], char *const env[]) {
    char real[PATH_MAX];
    syscall(SYS_execve, path, argv, env);
    if (may_be_redirected(errno) && find_real_path(path, real)) syscall(SYS_execve, real, argv, env);
    return -1;
}

int execvpe(const char *name, char *const argv[], char *const env[]) {
    char real[PATH_MAX];
    next_execvpe(name, argv, env);
    if (may_be_redirected(errno) && find_real_path(name, real)) next_execvpe(real, argv, env);
    return -1;
}

int execv(const char *path, char *const argv[]) { return execve(path, argv, environ); }
int execvp(const char *name, char *const argv[]) { return execvpe(name, argv, environ); }

#define WITH_LISTED_ARGUMENTS(name, execute)              \
    int name(const char *path, const char *first, ...) {  \
        va_list list;                                     \
        int count = 1;                                    \
        va_start(list, first);                            \
        while (va_arg(list, char *)) count++;             \
        va_end(list);                                     \
        char *argv[count + 1];                            \
        argv[0] = (char *)first;                          \
        va_start(list, first);                            \
        for (int index = 1; index <= count; index++)      \
            argv[index] = va_arg(list, char *);           \
        va_end(list);                                     \
        return execute(path, argv);                       \
    }
WITH_LISTED_ARGUMENTS(execl, execv)
WITH_LISTED_ARGUMENTS(execlp, execvp)

#define SPAWNING(name)                                                                     \
    int name(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,      \
             const posix_spawnattr_t *attributes, char *const argv[], char *const env[]) { \
        char real[PATH_MAX];                                                               \
        int error = NEXT(name)(pid, path, actions, attributes, argv, env);                 \
        if (!may_be_redirected(error) || !find_real_path(path, real)) return error;        \
        return NEXT(name)(pid, real, actions, attributes, argv, env);                      \
    }
SPAWNING(posix_spawn)
SPAWNING(posix_spawnp)

// The supervisor knows a command's processes by their session, so none may leave it. Scripts start
// a session only to have a group that they can kill.
pid_t setsid(void) { return setpgid(0, 0) ? -1 : getpid(); }

// AddressSanitizer would refuse to start behind any preloaded library. Its search for leaks must
// trace the program, which is not allowed, and would make a right one fail.
const char *__asan_default_options(void) { return "verify_asan_link_order=0:detect_leaks=0"; }
