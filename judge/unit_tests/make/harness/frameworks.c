// Unity, cmocka and Check cannot be asked for one test. The linker sends their calls that run or
// add a test here, where the tests are listed or all but one are passed over.
#include "harness.h"
#include <stdio.h>
#include <stdlib.h>

static bool is_selected(const char *name) {
    static long count;
    if (!adjudge_selected) adjudge_report("test", NULL, name);
    return ++count == adjudge_selected;
}

// A test that fails or is skipped jumps out of its function, and so never gets to "finished".
#define WATCHED(call) (adjudge_report("began", NULL, ""), call, adjudge_report("finished", NULL, ""))

static void report_failures(int count) {
    if (count) adjudge_report("failed", NULL, "");
}

typedef void unity_function(void);
WEAK void __real_UnityDefaultTestRun(unity_function *, const char *, int);
WEAK void __real_UnityTestRunner(unity_function *, unity_function *, unity_function *, const char *,
                                 const char *, const char *, const char *, unsigned);
WEAK int UnityEnd(void);
static unity_function *unity_test;

static void run_unity_test(void) { WATCHED(unity_test()); }

void __wrap_UnityDefaultTestRun(unity_function *test, const char *name, int line) {
    if (!is_selected(name)) return;
    unity_test = test;
    __real_UnityDefaultTestRun(run_unity_test, name, line);
    report_failures(UnityEnd());
}

void __wrap_UnityTestRunner(unity_function *setup, unity_function *test, unity_function *teardown,
                            const char *title, const char *group, const char *name, const char *file,
                            unsigned line) {
    char full_name[512];
    snprintf(full_name, sizeof full_name, "%s.%s", group, name);
    if (!is_selected(full_name)) return;
    unity_test = test;
    __real_UnityTestRunner(setup, run_unity_test, teardown, title, group, name, file, line);
    report_failures(UnityEnd());
}

struct cmocka_test {
    const char *name;
    void (*function)(void **);
    void *setup, *teardown, *state;
};
WEAK int __real__cmocka_run_group_tests(const char *, const struct cmocka_test *, size_t, void *, void *);
static struct cmocka_test cmocka_test;

static void run_cmocka_test(void **state) { WATCHED(cmocka_test.function(state)); }

int __wrap__cmocka_run_group_tests(const char *group, const struct cmocka_test *tests, size_t count,
                                   void *setup, void *teardown) {
    for (size_t i = 0; i < count; i++) {
        if (!tests[i].name || !tests[i].function || !is_selected(tests[i].name)) continue;
        struct cmocka_test watched = cmocka_test = tests[i];
        watched.function = run_cmocka_test;
        report_failures(__real__cmocka_run_group_tests(group, &watched, 1, setup, teardown));
    }
    return 0;
}

struct check_test {
    const char *name;
    void (*function)(int);
    const char *file;
    int line;
};
WEAK void __real__tcase_add_test(void *, const struct check_test *, int, int, int, int);
static struct check_test check_test, watched_check_test;

static void run_check_test(int turn) { WATCHED(check_test.function(turn)); }

void __wrap__tcase_add_test(void *group, const struct check_test *test, int signal, int status, int start, int end) {
    if (!is_selected(test->name)) return;
    watched_check_test = check_test = *test;
    if (signal || status) {  // It is meant to end its process.
        WATCHED((void)0);
    } else {
        watched_check_test.function = run_check_test;
        setenv("CK_FORK", "no", 1);
    }
    __real__tcase_add_test(group, &watched_check_test, signal, status, start, end);
}
