/* hand_in.h - tries an avatar that is being pushed, under the limits that it will play under. */
#pragma once
#include "runner/thread_pool.h"

typedef struct {
    gint64 id;
    gint64 account;
    bool is_stored; /* or else hosted */
    char *source;   /* as avatar_version describes it */
    char *bundle;   /* the lab's */
    const char *const *private_folders;
    /* What was found. */
    bool was_tried;      /* false after a fault of ours */
    char *refusal;       /* why it cannot start, or NULL */
    GPtrArray *warnings; /* of text */
} ScgHandIn;

void scg_hand_in_free(void *data);

/* An ScgWork on an ScgHandIn: starts the avatar, and plays it against random answers up to its
 * first fault. */
void scg_hand_in_try(void *data, const ScgThreadPool *pool);
