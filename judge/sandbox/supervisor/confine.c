// Who commands run as, and which files they can reach.
#include "supervisor.h"
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// With no namespace to mount them in, toolchains in root's home are behind a closed folder.
// keep_search opens the way to them; Landlock still decides what may be read or written.
void leave_root(uid_t uid, bool keep_search) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct had[2], kept[2] = {0};
    if (syscall(SYS_capget, &header, had)) fail("capget");
    // Containers usually lack the narrower of the two.
    int search = had[0].permitted >> CAP_DAC_READ_SEARCH & 1 ? CAP_DAC_READ_SEARCH : CAP_DAC_OVERRIDE;
    if (keep_search) kept[0].effective = kept[0].permitted = kept[0].inheritable = 1u << search;
    if (geteuid() == 0) {
        const int no_setuid_fixup = 1 << 2;  // Without it, access() would ignore the capability.
        if (keep_search && prctl(PR_SET_SECUREBITS, no_setuid_fixup)) fail("securebits");
        if (setgroups(0, NULL) || setresgid(uid, uid, uid) || setresuid(uid, uid, uid))
            fail("leaving root");
    }
    if (syscall(SYS_capset, &header, kept)) fail("capset");
    if (keep_search && prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, search, 0, 0)) fail("ambient");
}

int landlock_abi(void) {
    int abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return abi < 0 ? 0 : abi;
}

#define FS(right) LANDLOCK_ACCESS_FS_##right
// Newer than the oldest kernel headers that we build with.
#define FS_REFER (1ull << 13)
#define FS_TRUNCATE (1ull << 14)
#define NET_BIND_AND_CONNECT 3
#define SCOPE_SOCKETS_AND_SIGNALS 3

static void allow(int ruleset, const char *path, uint64_t rights) {
    struct stat status;
    int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0 || fstat(descriptor, &status)) fail(path);
    if (!S_ISDIR(status.st_mode)) rights &= FS(EXECUTE) | FS(READ_FILE) | FS(WRITE_FILE) | FS_TRUNCATE;
    struct landlock_path_beneath_attr rule = {rights, descriptor};
    if (syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0)) fail(path);
    close(descriptor);
}

// Each rule is a letter and a path: 'r' to read and run, 'l' only to list.
int landlock_ruleset(int abi, bool building, char **rules) {
    uint64_t known = (FS_REFER - 1) | (abi >= 2 ? FS_REFER : 0) | (abi >= 3 ? FS_TRUNCATE : 0);
    uint64_t handled[] = {known, abi >= 4 ? NET_BIND_AND_CONNECT : 0,
                          abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0};
    int ruleset = syscall(SYS_landlock_create_ruleset, handled, sizeof handled, 0);
    if (ruleset < 0) fail("Landlock");

    uint64_t read = FS(READ_FILE) | FS(READ_DIR), write = FS(WRITE_FILE) | FS_TRUNCATE;
    uint64_t scratch = read | write | FS(MAKE_REG);
    if (building) scratch |= FS(EXECUTE) | FS(MAKE_DIR) | FS(REMOVE_DIR) | FS(REMOVE_FILE) | FS_REFER;
    allow(ruleset, ".", scratch & known);
    allow(ruleset, "/dev/null", (read | write) & known);
    for (; *rules; rules++)
        allow(ruleset, *rules + 1, **rules == 'r' ? read | FS(EXECUTE) : FS(READ_DIR));
    return ruleset;
}
