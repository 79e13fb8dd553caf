// The supervisor lives in a box, starts one command after another, and measures each.
// It decides no verdicts. box.py is the other end of its socket and mirrors these types.
#define _GNU_SOURCE
#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Followed by NUL-ended strings: the output file's name, argc arguments, the environment.
// Standard input, output and error come with it as descriptors.
struct request {
    int64_t cpu_us, wall_us, memory_kib, output_bytes;
    int64_t given_kib;  // Scratch space taken by files that the judge put there.
    int64_t argc, ignores_sigpipe, may_hang_up;
};

struct result {
    int64_t wait_status, start_errno, stop, refusal;
    int64_t cpu_us, wall_us, memory_kib, output_bytes, scratch_files, ended_us;
};

enum stop { NOT_STOPPED, CPU, WALL, MEMORY, OUTPUT, THREADS, REFUSALS, ASKED, BY_MACHINE };
enum refusal { NOTHING, PROCESS, NETWORK, SIGNAL, LINK, FOLDER, TRACE };

_Noreturn void fail(const char *what);

// syscalls.c
extern uint64_t pass;
struct calls {
    int64_t refused, first_refusal, shared_kib, pairs;
    bool may_kill_itself;
};
int filter_syscalls(bool building, bool forking);
void answer_syscall(int listener, pid_t group, struct calls *calls);

// confine.c
void leave_root(uid_t uid, bool keep_search);
int landlock_abi(void);
int landlock_ruleset(int abi, bool building, char **rules);

// usage.c
struct usage {
    int64_t cpu_us, memory_kib, threads;
    int64_t children_waited_us;  // For a core, by those that are still there.
};
struct scratch {
    int64_t files, kib, output_bytes;
};
struct usage group_usage(pid_t group, bool has_children);
struct scratch scratch_usage(DIR *folder, const char *output_name);
int64_t waited_for_core_us(pid_t pid);
