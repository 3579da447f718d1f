#include "sandbox/reply_page.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct ScgReplyPage {
    atomic_uint used;
    bool overflowed;
    char bytes[4088];
};

int scg_reply_page_create(void)
{
    int fd = memfd_create("scg-replies", MFD_CLOEXEC);
    if (fd >= 0 && ftruncate(fd, sizeof(ScgReplyPage)) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

ScgReplyPage *scg_reply_page_map(int fd)
{
    void *page = mmap(NULL, sizeof(ScgReplyPage), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return page != MAP_FAILED ? page : NULL;
}

void scg_reply_page_unmap(ScgReplyPage *page)
{
    munmap(page, sizeof *page);
}

bool scg_reply_page_put(ScgReplyPage *page, const GString *frame)
{
    unsigned used = atomic_load_explicit(&page->used, memory_order_relaxed);
    page->overflowed |= frame->len > sizeof page->bytes - used;
    if (page->overflowed)
        return false;
    memcpy(page->bytes + used, frame->str, frame->len);
    atomic_store_explicit(&page->used, used + frame->len, memory_order_release);
    return true;
}

bool scg_reply_page_take(const ScgReplyPage *page, size_t *taken, GString *out)
{
    size_t used = atomic_load_explicit(&page->used, memory_order_acquire);
    if (used <= *taken || used > sizeof page->bytes)
        return false;
    g_string_append_len(out, page->bytes + *taken, (gssize)(used - *taken));
    *taken = used;
    return true;
}

void scg_reply_page_empty(ScgReplyPage *page)
{
    page->overflowed = false;
    atomic_store(&page->used, 0);
}
