#include "watch.h"

#include <glib.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

struct ScgWatch {
    char *pages;
    size_t size;
    size_t taken;
    size_t blocks;
    volatile sig_atomic_t changed;
};

/* Those that have blocks, by address. Only Lua's own code faults, so never while this changes. */
static GTree *watches;
static size_t page_size;

static int locate(const void *key, const void *address)
{
    const ScgWatch *watch = key;
    guintptr start = (guintptr)watch->pages;
    return (guintptr)address < start ? -1 : (guintptr)address >= start + watch->size;
}

static int compare(const void *a, const void *b)
{
    return locate(b, ((const ScgWatch *)a)->pages);
}

ScgWatch *scg_watch_at(const void *address)
{
    return g_tree_search(watches, locate, address);
}

static void unprotect(const ScgWatch *watch)
{
    if (mprotect(watch->pages, watch->size, PROT_READ | PROT_WRITE) != 0)
        __builtin_trap();
}

/* When it returns, the write is made again. */
static void on_fault(int signal G_GNUC_UNUSED, siginfo_t *fault, void *context G_GNUC_UNUSED)
{
    ScgWatch *watch = scg_watch_at(fault->si_addr);
    if (watch == NULL)
        __builtin_trap();
    watch->changed = true;
    unprotect(watch);
}

void scg_watches_open(void)
{
    watches = g_tree_new(compare);
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
}

ScgWatch *scg_watch_new(size_t size)
{
    ScgWatch *watch = g_rc_box_new0(ScgWatch);
    watch->size = (size + page_size - 1) / page_size * page_size;
    return watch;
}

void scg_watch_drop(ScgWatch *watch)
{
    g_rc_box_release(watch);
}

void *scg_watch_take(ScgWatch *watch, size_t size)
{
    g_assert(size <= watch->size - watch->taken);
    if (watch->blocks++ == 0) {
        watch->pages = g_aligned_alloc(1, watch->size, page_size);
        g_tree_insert(watches, watch, g_rc_box_acquire(watch));
    }
    watch->taken += size;
    return watch->pages + watch->taken - size;
}

void scg_watch_start(ScgWatch *watch)
{
    /* The kernel may run out of mappings. The table is then read each time. */
    watch->changed = mprotect(watch->pages, watch->size, PROT_READ) != 0;
}

bool scg_watch_has_changed(const ScgWatch *watch)
{
    return watch->changed;
}

size_t scg_watch_release(ScgWatch *watch)
{
    watch->changed = true;
    if (--watch->blocks > 0)
        return 0;
    size_t taken = watch->taken;
    g_tree_remove(watches, watch);
    unprotect(watch);
    g_aligned_free(watch->pages);
    scg_watch_drop(watch);
    return taken;
}
