// The seccomp allow-list. The supervisor installs it on itself, once, and commands inherit it:
// compiling a filter for each test would cost as much as starting the test.
#include "supervisor.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ARCH AUDIT_ARCH_X86_64
#define OLD(...) __VA_ARGS__
#elif defined(__aarch64__)
#define ARCH AUDIT_ARCH_AARCH64
#define OLD(...)
#else
#error "the sandbox needs x86-64 or arm64"
#endif

// A random third argument that lets the supervisor's own clone, kill, setpgid and prctl through.
// It is gone after exec, and commands can read neither the filter nor the supervisor's memory.
uint64_t pass;

#define ALLOW SECCOMP_RET_ALLOW
#define ASK SECCOMP_RET_USER_NOTIF  // answer_syscall decides.
#define DENY(error) (SECCOMP_RET_ERRNO | (error))
#define PRETEND SECCOMP_RET_ERRNO  // Does nothing, and says that it worked.

// A pair's buffers show in no process, so it counts as memory; only so many can be open at once.
enum { SOCKET_KIND_MASK = 0xf, PAIR_KIB = 512, MAX_OPEN_PAIRS = 64 };

static struct sock_filter filter[1024];
static unsigned short length;

static void emit(uint16_t code, uint32_t value, uint8_t skip_if_true, uint8_t skip_if_false) {
    filter[length++] = (struct sock_filter){code, skip_if_true, skip_if_false, value};
}
static void load(uint32_t offset) { emit(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0); }
static void unless_equal_skip(uint32_t value, uint8_t count) {
    emit(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count);
}
static void give(uint32_t action) { emit(BPF_RET | BPF_K, action, 0, 0); }

#define NUMBER offsetof(struct seccomp_data, nr)
#define ARGUMENT(index) (offsetof(struct seccomp_data, args) + 8 * (index))
#define EACH(item, ...) \
    for (const int64_t list[] = {__VA_ARGS__, -1}, *item = list; *item >= 0; item++)

// The first rule that matches decides. Each starts and ends with the call's number loaded.
static void always(int call, uint32_t action) {
    unless_equal_skip(call, 1);
    give(action);
}

static void when(int call, int argument, uint32_t mask, uint32_t value, uint32_t action) {
    unless_equal_skip(call, 5);
    load(ARGUMENT(argument));
    emit(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
    unless_equal_skip(value, 1);
    give(action);
    load(NUMBER);
}

static void with_pass(int call) {
    unless_equal_skip(call, 6);
    load(ARGUMENT(2));
    unless_equal_skip((uint32_t)pass, 3);
    load(ARGUMENT(2) + 4);
    unless_equal_skip(pass >> 32, 1);
    give(ALLOW);
    load(NUMBER);
}

static void open_rules(int call, int flags, bool building) {
    // Landlock before Linux 6.2 lets a file that is not opened for writing be truncated.
    when(call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_RDONLY, DENY(EACCES));
    when(call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_ACCMODE, DENY(EACCES));
    if (!building) when(call, flags, O_TMPFILE, O_TMPFILE, DENY(EOPNOTSUPP));
    always(call, ALLOW);
}

#define S(name) SYS_##name

static void harmless_calls(void) {
    EACH(call, S(read), S(write), S(readv), S(writev), S(pread64), S(pwrite64), S(preadv),
         S(pwritev), S(sendfile), S(copy_file_range), S(lseek), S(close), S(dup), S(dup3),
         S(pipe2), S(ftruncate), S(fsync), S(fdatasync), S(umask), S(fstat), S(newfstatat),
         S(statx), S(statfs), S(fstatfs), S(getdents64), S(readlinkat), S(faccessat),
         S(faccessat2), S(getcwd), S(chdir), S(fchdir), S(recvmsg), S(recvfrom),
         S(brk), S(munmap), S(mremap), S(mprotect), S(madvise), S(msync), S(membarrier),
         S(futex), S(set_robust_list), S(set_tid_address), S(rseq), S(sched_yield),
         S(ppoll), S(pselect6), S(epoll_create1), S(epoll_ctl), S(epoll_pwait), S(eventfd2),
         S(rt_sigaction), S(rt_sigprocmask), S(rt_sigreturn), S(rt_sigsuspend), S(rt_sigpending),
         S(rt_sigtimedwait), S(sigaltstack), S(restart_syscall), S(nanosleep), S(clock_nanosleep),
         S(clock_gettime), S(clock_getres), S(gettimeofday), S(times), S(getrusage), S(getitimer),
         S(setitimer), S(timer_settime), S(timer_gettime), S(timer_delete),
         S(getpid), S(getppid), S(gettid), S(getpgid), S(getuid), S(geteuid), S(getgid),
         S(getegid), S(getresuid), S(getresgid), S(getgroups), S(capget), S(uname), S(sysinfo),
         S(getrandom), S(getcpu), S(getpriority), S(sched_getaffinity), S(sched_getparam),
         S(sched_getscheduler), S(sched_get_priority_min), S(sched_get_priority_max),
         S(getrlimit), S(setrlimit), S(execve), S(wait4), S(waitid), S(exit), S(exit_group),
         S(landlock_restrict_self)
         OLD(, S(stat), S(lstat), S(access), S(readlink), S(getdents), S(creat), S(dup2), S(pipe),
             S(poll), S(select), S(epoll_create), S(epoll_wait), S(alarm), S(pause), S(time),
             S(getpgrp), S(arch_prctl)))
        always(*call, ALLOW);
}

int filter_syscalls(bool building, bool forking) {
    if (getrandom(&pass, sizeof pass, 0) != sizeof pass) fail("getrandom");
    load(offsetof(struct seccomp_data, arch));
    emit(BPF_JMP | BPF_JEQ | BPF_K, ARCH, 1, 0);
    give(SECCOMP_RET_KILL_PROCESS);
    load(NUMBER);

    harmless_calls();
    EACH(call, S(clone), S(kill), S(setpgid), S(prctl)) with_pass(*call);
    open_rules(S(openat), 2, building);
    OLD(open_rules(S(open), 1, building);)

    // Shared anonymous pages can be kept without showing as resident, so they are counted apart.
    when(S(mmap), 3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS, ASK);
    always(S(mmap), ALLOW);
    when(S(prlimit64), 0, ~0u, 0, ALLOW);
    EACH(option, PR_SET_NAME, PR_GET_NAME) when(S(prctl), 0, ~0u, *option, ALLOW);
    EACH(command, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL)
        when(S(fcntl), 1, ~0u, *command, ALLOW);
    EACH(command, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX, SECCOMP_IOCTL_NOTIF_RECV,
         SECCOMP_IOCTL_NOTIF_SEND)
        when(S(ioctl), 1, ~0u, *command, ALLOW);
    always(S(ioctl), DENY(ENOTTY));
    always(S(fallocate), DENY(EOPNOTSUPP));  // It could take space that no file size shows.
    // Landlock does not guard modes, owners or times.
    EACH(call, S(fchmod), S(fchmodat), S(fchown), S(fchownat), S(utimensat),
         S(sched_setaffinity) OLD(, S(chmod), S(chown)))
        always(*call, PRETEND);

    const uint32_t namespaces = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                                CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
    when(S(clone), 0, namespaces | CLONE_THREAD, CLONE_THREAD, ALLOW);
    if (forking) when(S(clone), 0, namespaces, 0, ALLOW);
    OLD(EACH(call, S(fork), S(vfork)) always(*call, forking ? ALLOW : ASK);)
    if (building) {
        when(S(socketpair), 0, ~0u, AF_UNIX, ALLOW);
        EACH(command, F_GETLK, F_SETLK, F_SETLKW) when(S(fcntl), 1, ~0u, *command, ALLOW);
        always(S(flock), ALLOW);
    }
    EACH(call, S(mkdirat) OLD(, S(mkdir))) always(*call, building ? ALLOW : ASK);
    // While a test runs no file loses its name, so listing one folder finds all that it stores.
    EACH(call, S(unlinkat) OLD(, S(unlink), S(rmdir))) always(*call, building ? ALLOW : PRETEND);
    EACH(call, S(renameat), S(renameat2) OLD(, S(rename))) always(*call, building ? ALLOW : ASK);

    // Java's file channels and Python's asyncio need a pair of sockets. A stream pair leads only
    // to itself, as a pipe does, and sending with no address is only writing.
    when(S(socketpair), 1, SOCKET_KIND_MASK, SOCK_STREAM, ASK);
    when(S(sendto), 5, ~0u, 0, ALLOW);
    // The C library looks for a name-service socket unasked, which is no fault of the program.
    when(S(socket), 0, ~0u, AF_UNIX, DENY(EACCES));
    EACH(call, S(clone), S(socket), S(kill), S(tkill), S(tgkill), S(timer_create), S(ptrace),
         S(process_vm_readv), S(process_vm_writev), S(linkat), S(symlinkat), S(mknodat)
         OLD(, S(link), S(symlink), S(mknod)))
        always(*call, ASK);
    give(DENY(ENOSYS));  // Libraries take this for an old kernel, and use older calls.

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) fail("no_new_privs");
    struct sock_fprog program = {length, filter};
    int listener =
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    if (listener < 0) fail("seccomp with a listener");
    return listener;
}

// Looks only at registers, never at the caller's memory, which its threads could change meanwhile.
static enum refusal refusal_of(const struct seccomp_data *call, pid_t group) {
    pid_t target = (pid_t)call->args[0];
    switch (call->nr) {
    case S(mmap): case S(timer_create):
        return NOTHING;
    case S(socketpair):
        return call->args[0] == AF_UNIX ? NOTHING : NETWORK;
    case S(kill): case S(tkill): case S(tgkill):
        if (target == 0 || target == -group) return NOTHING;
        return target > 0 && getpgid(target) == group ? NOTHING : SIGNAL;
    case S(clone): OLD(case S(fork): case S(vfork):)
        return PROCESS;
    case S(socket):
        return NETWORK;
    case S(ptrace): case S(process_vm_readv): case S(process_vm_writev):
        return TRACE;
    case S(mkdirat): case S(renameat): case S(renameat2): OLD(case S(mkdir): case S(rename):)
        return FOLDER;
    default:
        return LINK;
    }
}

void answer_syscall(int listener, pid_t group, struct calls *calls) {
    struct seccomp_notif asked = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &asked)) return;  // The caller has gone.
    struct seccomp_notif_resp answer = {.id = asked.id};
    enum refusal refusal = refusal_of(&asked.data, group);
    if (refusal) {
        answer.error = -EPERM;
        // Some runtimes probe the network unasked, which must not hide what the program tried.
        if (!calls->refused++ || calls->first_refusal == NETWORK) calls->first_refusal = refusal;
    } else {
        answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        int signal = asked.data.args[asked.data.nr == S(tgkill) ? 2 : 1];
        calls->may_kill_itself |= signal == SIGKILL || asked.data.nr == S(timer_create);
    }
    bool answered = !ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    if (answered && asked.data.nr == S(mmap)) calls->shared_kib += asked.data.args[1] / 1024 + 4;
    if (answered && !refusal && asked.data.nr == S(socketpair) && calls->pairs++ < MAX_OPEN_PAIRS)
        calls->shared_kib += PAIR_KIB;
}
