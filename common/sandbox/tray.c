#include "sandbox/tray.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct ScgTray {
    atomic_uint used;
    bool overflowed;
    char bytes[4088];
};

int scg_tray_create(void)
{
    int fd = memfd_create("scg-tray", MFD_CLOEXEC);
    if (fd >= 0 && ftruncate(fd, sizeof(ScgTray)) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

ScgTray *scg_tray_map(int fd)
{
    void *tray = mmap(NULL, sizeof(ScgTray), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return tray != MAP_FAILED ? tray : NULL;
}

void scg_tray_unmap(ScgTray *tray)
{
    munmap(tray, sizeof *tray);
}

bool scg_tray_put(ScgTray *tray, const GString *frame)
{
    unsigned used = atomic_load_explicit(&tray->used, memory_order_relaxed);
    tray->overflowed |= frame->len > sizeof tray->bytes - used;
    if (tray->overflowed)
        return false;
    memcpy(tray->bytes + used, frame->str, frame->len);
    atomic_store_explicit(&tray->used, used + frame->len, memory_order_release);
    return true;
}

bool scg_tray_take(const ScgTray *tray, size_t *taken, GString *out)
{
    size_t used = atomic_load_explicit(&tray->used, memory_order_acquire);
    if (used <= *taken || used > sizeof tray->bytes)
        return false;
    g_string_append_len(out, tray->bytes + *taken, (gssize)(used - *taken));
    *taken = used;
    return true;
}

void scg_tray_empty(ScgTray *tray)
{
    tray->overflowed = false;
    atomic_store(&tray->used, 0);
}
