// Finds the blocks that nothing points to when the program ends. AddressSanitizer says which blocks
// there are, and where each was allocated. Any word that looks like a pointer is taken for one.
#include "harness.h"
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>

WEAK int __sanitizer_install_malloc_and_free_hooks(void (*)(void *, size_t), void (*)(void *));
WEAK int __sanitizer_get_ownership(const void *);
WEAK size_t __sanitizer_get_allocated_size(const void *);
WEAK size_t __asan_get_alloc_stack(void *, void **, size_t, int *);

enum { MAX_BLOCKS = 1 << 26, SPARE_BLOCKS = 1 << 16, MAX_REPORTED = 3 };

static struct block {
    char *start;
    bool is_reached;
    uint32_t next_to_scan;  // Counted from 1.
} *blocks;
static size_t count, tidy_at = SPARE_BLOCKS;
static uint32_t first_to_scan;
static uintptr_t loader_start, loader_end;
static bool is_locked;
static __thread bool is_busy;

static int by_address(const void *left, const void *right) {
    char *a = ((const struct block *)left)->start, *b = ((const struct block *)right)->start;
    return (a > b) - (a < b);
}

// Leaves each live block once, in order.
static void tidy(void) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (__sanitizer_get_ownership(blocks[i].start)) blocks[kept++] = blocks[i];
    qsort(blocks, kept, sizeof *blocks, by_address);
    count = 0;
    for (size_t i = 0; i < kept; i++)
        if (!count || blocks[i].start != blocks[count - 1].start) blocks[count++] = blocks[i];
    tidy_at = 2 * count + SPARE_BLOCKS;
}

static void on_allocation(void *start, size_t size) {
    (void)size;
    if (is_busy) return;
    is_busy = true;
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) sched_yield();
    if (count >= tidy_at) tidy();
    if (count < MAX_BLOCKS) blocks[count++] = (struct block){.start = start};
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
    is_busy = false;
}

static void on_free(void *start) { (void)start; }

bool adjudge_watch_allocations(void) {
    if (!__asan_get_alloc_stack) return false;
    blocks = mmap(NULL, MAX_BLOCKS * sizeof *blocks, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (blocks == MAP_FAILED) _exit(1);
    return __sanitizer_install_malloc_and_free_hooks(on_allocation, on_free);
}

static void reach(char *pointer) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (blocks[middle].start <= pointer) low = middle + 1;
        else high = middle;
    }
    struct block *block = low ? &blocks[low - 1] : NULL;
    if (!block || block->is_reached || !__sanitizer_get_ownership(block->start)) return;
    // `new T[0]` points just past its block.
    if (pointer > block->start + __sanitizer_get_allocated_size(block->start)) return;
    *block = (struct block){block->start, true, first_to_scan};
    first_to_scan = low;
}

static void scan(const void *start, size_t size) {
    uintptr_t address = ((uintptr_t)start + sizeof(char *) - 1) & -sizeof(char *);
    for (; address + sizeof(char *) <= (uintptr_t)start + size; address += sizeof(char *)) reach(*(char **)address);
}

static int scan_library(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    if (contains(library->dlpi_name, "san.so")) return 0;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        uintptr_t start = library->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS && library->dlpi_tls_data) scan(library->dlpi_tls_data, part->p_memsz);
        if (part->p_type != PT_LOAD) continue;
        if (part->p_flags & PF_W) scan((void *)start, part->p_memsz);
        if (part->p_flags & PF_X && library->dlpi_addr == getauxval(AT_BASE))
            loader_start = start, loader_end = start + part->p_memsz;
    }
    return 0;
}

static bool has_other_threads(void) {
    static char status[8192];
    int file = SYSTEM(openat, AT_FDCWD, "/proc/self/status", O_RDONLY);
    return SYSTEM(read, file, status, sizeof status - 1) > 0 && !contains(status, "\nThreads:\t1\n");
}

void adjudge_report_leaks(void *stack_start, void *stack_end) {
    if (has_other_threads()) return;  // Their stacks cannot be searched.
    is_busy = true;
    tidy();
    dl_iterate_phdr(scan_library, NULL);
    for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) reach(pthread_getspecific(key));
    if (stack_start) scan(stack_start, (char *)stack_end - (char *)stack_start);
    while (first_to_scan) {
        struct block *block = &blocks[first_to_scan - 1];
        first_to_scan = block->next_to_scan;
        scan(block->start, __sanitizer_get_allocated_size(block->start));
    }

    size_t leaks = 0, bytes = 0;
    for (struct block *block = blocks; block < blocks + count; block++) {
        if (block->is_reached) continue;
        struct stack stack = {0};
        int thread;
        stack.depth = __asan_get_alloc_stack(block->start, stack.frames, MAX_FRAMES, &thread);
        // The loader keeps threads' tables in memory that no library's data leads to.
        if ((uintptr_t)stack.frames[1] - loader_start < loader_end - loader_start) continue;
        bytes += __sanitizer_get_allocated_size(block->start);
        if (leaks++ < MAX_REPORTED) adjudge_report("leak", &stack, "");
    }
    char text[64];
    sprintf(text, "%zu %zu", leaks, bytes);
    if (leaks) adjudge_report("leaked", NULL, text);
}
