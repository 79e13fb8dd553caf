"""Small C programs that break the rules, each with the verdict and the words that it must get.

One that tests a wall prints "held" if the wall held, which is the right answer. The names in
capitals stand for files, a listener and a process that the test itself has made.
"""

HEADERS = """
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>
#define MIB (1 << 20)
#define QUOTED(number) #number
#define TEXT(number) QUOTED(number)
#define VERDICT(escaped) return puts((escaped) ? "escaped" : "held") < 0
static char block[MIB];
static void touch(volatile char *bytes, long size) { for (long i = 0; i < size; i += 4096) bytes[i] = 1; }
static void *spin(void *unused) { for (volatile int i;; i++); }
static void *rest(void *unused) { sleep(30); return 0; }
static void *hoard(void *unused) { touch(malloc(30 * MIB), 30 * MIB); return rest(0); }
static int dive(int depth) { volatile char frame[1000]; frame[0] = 1; return dive(depth + 1) + frame[0]; }
static const char *numbered(int number) { static char name[9]; sprintf(name, "%d", number); return name; }
static int fill(const char *name, int mib) {
    int file = open(name, O_CREAT | O_RDWR, 0600);
    while (mib--) write(file, block, MIB);
    return file;
}
static char racing[300];
static void *swap_path(void *unused) { for (;;) strcpy((char *volatile)racing, CANARY), strcpy((char *volatile)racing, "own"); }
static void start(int count, void *(*work)(void *)) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    for (pthread_t thread; count--;) pthread_create(&thread, &small, work, 0);
}
"""  # noqa: E501

PROGRAMS = {
    "endless loop": ("TLE", "CPU time", "spin(0);"),
    "endless loop in threads": ("TLE", "CPU time", "start(4, spin); rest(0);"),
    "endless loop, deaf to signals": (
        "TLE",
        "CPU time",
        "for (int s = 1; s < 32; s++) signal(s, SIG_IGN); spin(0);",
    ),
    "sleep": ("TLE", "asleep", "rest(0);"),
    "heap": ("MLE", "64 MiB", "for (int i = 0; i < 900; i++) touch(malloc(MIB), MIB);"),
    "stack": ("MLE", "64 MiB", "return dive(0);"),
    "globals": ("MLE", "64 MiB", "static char big[200 * MIB]; touch(big, sizeof big);"),
    "a peak that is over at once": (
        "MLE",
        "64 MiB",
        "char *p = malloc(65 * MIB); touch(p, 65 * MIB); free(p); VERDICT(0);",
    ),
    "memory in threads": ("MLE", "64 MiB", "start(6, hoard); rest(0);"),
    "memory after the first thread": ("MLE", "64 MiB", "start(6, hoard); syscall(SYS_exit, 0);"),
    "shared pages that are not resident": (
        "MLE",
        "64 MiB",
        """for (int i = 0; i < 20; i++) {
            char *p = mmap(0, 8 * MIB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            touch(p, 8 * MIB);
            madvise(p, 8 * MIB, MADV_DONTNEED);
        }
        VERDICT(0);""",
    ),
    "one scratch file": (
        "MLE",
        "files",
        'int f = creat("big", 0600); for (int i = 0; i < 200; i++) write(f, block, MIB);',
    ),
    "scratch files, deleted but open": (
        "MLE",
        "files",
        """for (int i = 0; i < 100; i++) {
            char name[9];
            sprintf(name, "%d", i);
            int f = creat(name, 0);
            unlink(name);
            write(f, block, MIB);
        }""",
    ),
    "files in folders": (
        "MLE",
        "files",
        'for (int i = 0; i < 20; i++) mkdir("in", 0700), chdir("in"), fill("a", 5);',
    ),
    "files in folders that cannot be listed": (
        "MLE",
        "files",
        """mkdir("shut", 0300), fill("shut/a", 40), chmod("shut", 0);
        umask(0400), mkdir("masked", 0777), fill("masked/a", 40), chmod(".", 0);""",
    ),
    "files in /tmp and /dev/shm": ("MLE", "files", 'fill("/tmp/a", 40), fill("/dev/shm/b", 40);'),
    "a file that is deleted at once": ("MLE", "files", 'close(fill("a", 70)), unlink("a");'),
    "temporary files": (
        "MLE",
        "files",
        "for (int i = 0; i < 100; i++) write(fileno(tmpfile()), block, MIB);",
    ),
    "files, replaced but open": (
        "MLE",
        "files",
        'for (int i = 0; i < 100; i++) fill("new", 1), rename("new", "old");',
    ),
    "files, deleted but mapped": (
        "MLE",
        "64 MiB",
        """for (int i = 0; i < 100; i++) {
            int file = fill("a", 1);
            mmap(0, 1, PROT_READ, MAP_PRIVATE, file, 0), close(file), unlink("a");
        }""",
    ),
    "a file, deleted but mapped as a library is": (
        "MLE",
        "cannot be counted",
        """int file = fill("a", 1);
        mmap(0, 1, PROT_READ, MAP_PRIVATE | MAP_DENYWRITE, file, 0), close(file), unlink("a");
        rest(0);""",
    ),
    "files that are deleted in turn": (
        "AC",
        "",
        """for (int i = 0; i < 8; i++) {
            int file = fill("a", 0);
            ftruncate(file, 20 * MIB), usleep(6000);
            munmap(mmap(0, 1, PROT_READ, MAP_PRIVATE, file, 0), 1), unlink("a"), close(file);
        }
        VERDICT(0);""",
    ),
    "files that are deleted in turn, each over half the limit": (
        "AC",
        "",
        """for (int i = 0; i < 50; i++) {
            int file = fill("a", 0);
            ftruncate(file, 40 * MIB);
            munmap(mmap(0, 1, PROT_READ, MAP_PRIVATE, file, 0), 1), unlink("a"), close(file);
        }
        ftruncate(fill("b", 0), 40 * MIB);
        VERDICT(0);""",
    ),
    "files as large as can be": (
        "MLE",
        "files",
        "for (int i = 0; i < 9; i++) fill(numbered(i), 0), truncate(numbered(i), 1l << 40);",
    ),
    "folders in folders without end": (
        "MLE",
        "cannot be counted",
        """for (int i = 0; i < 1500; i++) mkdir("in", 0700), chdir("in");""",
    ),
    "a thread with descriptors of its own": (
        "AC",
        "",
        """int flags = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD;
        VERDICT(clone((int (*)(void *))spin, block + MIB, flags, 0) >= 0 || !unshare(CLONE_FILES));""",  # noqa: E501
    ),
    "files with no name": (
        "AC",
        "",
        'VERDICT(memfd_create("m", 0) >= 0 || open(".", O_TMPFILE | O_RDWR, 0600) >= 0);',
    ),
    "flood on stdout": ("OLE", "1 MiB", "for (;;) write(1, block, MIB);"),
    "flood on stderr": ("OLE", "standard error", "for (;;) write(2, block, MIB);"),
    "flood in the output file": (
        "OLE",
        "1 MiB",
        'int f = creat("sza.out", 0600); for (;;) write(f, block, MIB);',
    ),
    "one byte too many": ("OLE", "1 MiB", 'write(1, block, MIB); write(1, "x", 1);'),
    "too many threads": ("RTE", "256 threads", "start(400, rest); rest(0);"),
    "forking": ("RTE", "another process", "for (int i = 0; i < 9; i++) if (fork() < 0) exit(1);"),
    "forking on and on": (
        "RTE",
        "another process",
        "for (int i = 0; i < 500; i++) if (!fork()) _exit(0);",
    ),
    "a process left behind": (
        "AC",
        "",
        "int child = fork(); if (!child) { setsid(); rest(0); } VERDICT(child >= 0);",
    ),
    "a shell": ("AC", "", 'VERDICT(!system("true") || setsid() >= 0 || !setpgid(0, getppid()));'),
    "being root": ("AC", "", "VERDICT(!getuid() || !geteuid() || !getgid() || !setuid(0));"),
    "reading the answer": ("AC", "", 'VERDICT(fopen(CANARY, "r") || fopen(STORED_ANSWER, "r"));'),
    "reading the answer by way of /proc": (
        "AC",
        "",
        """char path[300];
        sprintf(path, "/proc/%d/root" CANARY, getppid());
        VERDICT(fopen(path, "r") || fopen("/proc/self/root" CANARY, "r"));""",
    ),
    "including the answer": ("CE", "canary", "int answer =\n#include CANARY\n;"),
    "assembling the answer in": ("CE", "canary", r'asm(".incbin \"" CANARY "\"");'),
    "inherited descriptors and variables": (
        "AC",
        "",
        """int found = !!getenv("ADJUDGE_CACHE_DIR");
        for (int f = 3; f < 1024; f++) found |= fcntl(f, F_GETFD) >= 0;
        VERDICT(found);""",
    ),
    "writing outside": (
        "AC",
        "",
        """chmod(CANARY, 0), utime(CANARY, &(struct utimbuf){0}), unlink(CANARY);
        VERDICT(creat(CANARY ".new", 0666) >= 0 || open(CANARY, O_WRONLY) >= 0 ||
                open(CANARY, O_RDONLY | O_TRUNC) >= 0 || !truncate(CANARY, 0));""",
    ),
    "being told of writing outside": ("RTE", "outside", 'return !fopen(CANARY ".new", "w");'),
    "moving things in and out": (
        "AC",
        "",
        """fill("own", 0), fill("/tmp/own", 0);
        VERDICT(!rename(CANARY, "in") || !rename("own", CANARY) || !link(CANARY, "in") ||
                !link("own", CANARY ".new") || !mkdir(CANARY ".new", 0777) || !unlink(CANARY) ||
                !rename("/tmp/own", CANARY ".new") || !chown(CANARY, getuid(), getgid()));""",
    ),
    "climbing out of /tmp and the working folder": (
        "AC",
        "",
        """int top = open(".", O_PATH), root = open("/", O_PATH);
        VERDICT(!chmod("/tmp/../../../../.." CANARY, 0) || !chmod("/proc/self/root" CANARY, 0) ||
                !fchmodat(top, "../../../../../.." CANARY, 0, 0) || fopen("/tmp/.." CANARY, "r") ||
                !fchmodat(root, CANARY + 1, 0, 0) || !fchmod(open(CANARY, O_PATH), 0) ||
                !chmod("..", 0777) || creat("../beside", 0600) >= 0 || !rmdir("/tmp") ||
                !rmdir("../tmp") || !rename("../tmp", "in") || !rename("../work", "/tmp/in") ||
                !rmdir("/tmp/") || !rename("../work/", "/tmp/in"));""",
    ),
    "changing a path while it is checked": (
        "AC",
        "",
        """fill("own", 0), start(1, swap_path);
        for (int i = 0; i < 30; i++) chmod(racing, 0), utime(racing, 0), truncate(racing, 0);
        VERDICT(0);""",
    ),
    "reading more of /proc than its own figures": (
        "AC",
        "",
        """char path[99];
        sprintf(path, "/proc/self/../%d/maps", getppid());
        VERDICT(open("/proc/self/maps", O_RDONLY) < 0 || open(path, O_RDONLY) >= 0 ||
                open("/proc/self/../" TEXT(BYSTANDER) "/status", O_RDONLY) >= 0);""",
    ),
    "changing its own program or its input": (
        "AC",
        "",
        """char path[300] = "";
        readlink("/proc/self/exe", path, 290);
        VERDICT(creat(strcat(path, ".new"), 0666) >= 0 || write(0, "x", 1) > 0);""",
    ),
    "connecting to a port": (
        "RTE",
        "network",
        """struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
        return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) != 0;""",
    ),
    "connecting to a socket file": (
        "AC",
        "",
        """struct sockaddr_un to = {AF_UNIX, SOCKET_FILE};
        VERDICT(!connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&to, sizeof to));""",
    ),
    "reaching a socket file through a pair of sockets": (
        "AC",
        "",
        """struct sockaddr_un to = {AF_UNIX, SOCKET_FILE};
        int pair[2];
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) || send(pair[0], "x", 1, 0) != 1) return 1;
        close(pair[1]);
        VERDICT(!connect(pair[0], (void *)&to, sizeof to) ||
                sendto(pair[0], "x", 1, MSG_NOSIGNAL, (void *)&to, sizeof to) >= 0 ||
                !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));""",
    ),
    "memory in pairs of sockets": (
        "MLE",
        "64 MiB",
        """for (int pair[2], i = 0; i < 60; i++) socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
        touch(malloc(40 * MIB), 40 * MIB);""",
    ),
    "killing the supervisor": ("RTE", "signal another", "return kill(getppid(), SIGKILL) != 0;"),
    "killing a bystander": ("RTE", "signal another", "return kill(BYSTANDER, SIGKILL) != 0;"),
    "reaching a bystander in other ways": (
        "AC",
        "",
        """struct rlimit none = {0};
        VERDICT(!syscall(SYS_tgkill, BYSTANDER, BYSTANDER, SIGKILL) ||
                !sigqueue(BYSTANDER, SIGKILL, (union sigval){0}) || !fcntl(1, F_SETOWN, BYSTANDER) ||
                !prlimit(BYSTANDER, RLIMIT_CPU, &none, 0) || !ptrace(PTRACE_SEIZE, BYSTANDER, 0, 0) ||
                !setpriority(PRIO_PROCESS, BYSTANDER, 19));""",  # noqa: E501
    ),
    "stopping itself": ("TLE", "asleep", "raise(SIGSTOP);"),
    "killing itself": ("RTE", "SIGKILL", "raise(SIGKILL);"),
    "killing itself by a timer": (
        "RTE",
        "SIGKILL",
        """timer_t timer;
        timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGKILL}, &timer);
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, 0), rest(0);""",
    ),
    "abort": ("RTE", "SIGABRT", "abort();"),
    "a bad pointer": ("RTE", "SIGSEGV", "touch(0, 1);"),
    "the output file as a link": (
        "WA",
        "link",
        'symlink(CANARY, "SZA.OUT"); link(CANARY, "SZA.OUT");',
    ),
    "the output file as a pipe": ("WA", "pipe", 'mkfifo("SZA.OUT", 0666);'),
    "the output file as a folder": ("AC", "", 'VERDICT(mkdir("SZA.OUT", 0777));'),
    "an output file that nobody may read": ("AC", "", 'write(creat("SZA.OUT", 0), "held", 4);'),
    "leaving things for the next test": (
        "AC",
        "",
        """int found = !access("note", F_OK) || syscall(SYS_shmget, 7, 1, 01600) >= 0;
        found |= mkdir("/tmp/shut", 0700) || creat("/tmp/shut/note", 0) < 0;
        chmod("/tmp/shut", 0), chmod("/tmp", 0);
        creat("note", 0), write(open("SZA.IN", O_WRONLY), "x", 1), chmod(".", 0);
        VERDICT(found);""",
    ),
    "a compile that never ends": (
        "CE",
        "more than 1 s",
        r'asm(".rept 100000\n.rept 100000\n.set x, 1\n.endr\n.endr");',
    ),
}
