// Answers the calls that the filter asks about, and keeps count of what they do.
#include "supervisor.h"
#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

// A pair's buffers show in no process, so it counts as memory; only so many can be open at once.
enum { PAIR_KIB = 512, MAX_OPEN_PAIRS = 64 };

static bool is_group_of_command(pid_t group) {
    if (is_of_command(group)) return true;
    DIR *processes = list_processes();  // A group may outlive its leader.
    long pid;
    while ((pid = next_of_command(processes)) && getpgid(pid) != group) continue;
    closedir(processes);
    return pid;
}

// Looks only at registers, never at the caller's memory, which its threads could change meanwhile.
static enum refusal refusal_of(const struct seccomp_data *call) {
    pid_t target = (pid_t)call->args[0];
    switch (call->nr) {
    case S(mmap): case S(timer_create): case S(setrlimit):
        return NOTHING;
    case S(prlimit64):
        return target ? TRACE : NOTHING;
    case S(socketpair):
        return call->args[0] == AF_UNIX ? NOTHING : NETWORK;
    case S(kill): case S(tkill): case S(tgkill):
        if (target < -1) return target != INT_MIN && is_group_of_command(-target) ? NOTHING : SIGNAL;
        return target == 0 || (target > 0 && is_of_command(target)) ? NOTHING : SIGNAL;
    case S(setpgid):  // From the supervisor's group, a signal to one's own group would reach it.
        return (pid_t)call->args[1] == supervisor ? SIGNAL : NOTHING;
    case S(clone): OLD(case S(fork): case S(vfork):)
        return PROCESS;
    case S(socket):
        return NETWORK;
    case S(ptrace): case S(process_vm_readv): case S(process_vm_writev):
        return TRACE;
    default:
        return LINK;
    }
}

void answer_syscall(int listener, const struct seccomp_notif *asked, struct calls *calls) {
    const struct seccomp_data *call = &asked->data;
    struct seccomp_notif_resp answer = {.id = asked->id};
    bool is_mapping = call->nr == S(mmap), maps_file = is_mapping && !(call->args[3] & MAP_ANONYMOUS);
    enum refusal refusal;
    if (find_file_call(call->nr)) {
        refusal = answer_file_call(listener, asked, &answer, calls);
    } else if ((refusal = refusal_of(call))) {
        // Scripts kill children that may have ended already, and expect to be told so.
        answer.error = scripting && refusal == SIGNAL ? -ESRCH : -EPERM;
    } else {
        answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        int signal = call->args[call->nr == S(tgkill) ? 2 : 1];
        calls->may_kill_itself |= signal == SIGKILL || call->nr == S(timer_create) ||
                                  call->nr == S(setrlimit) || (call->nr == S(prlimit64) && call->args[2]);
        if (maps_file) watch_open_file(asked->pid, (int)call->args[4]);
    }
    // Some runtimes probe the network unasked, which must not hide what the program tried.
    if (refusal && (!calls->refused++ || calls->first_refusal == NETWORK))
        calls->first_refusal = refusal;
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer) || refusal) return;
    if (is_mapping && !maps_file) calls->shared_kib += call->args[1] / 1024 + 4;
    if (call->nr == S(socketpair) && calls->pairs++ < MAX_OPEN_PAIRS) calls->shared_kib += PAIR_KIB;
}
