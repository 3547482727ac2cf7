/* Pinned slots through which one direction's transfers pass, a piece to a slot. One thread moves
 * pieces along, while any number copy their chunks. */
#ifndef GPUBLAS_OFFLOAD_RING_H
#define GPUBLAS_OFFLOAD_RING_H

#include "call/pack.h"
#include "offload/plan.h"

#include <stdatomic.h>

enum { SLOTS = 8 };

/* A piece's place in its queue's plan. */
struct position {
    int step;
    int64_t piece;
};

struct slot {
    _Alignas(64) atomic_int unclaimed, unfinished; /* chunks */
    struct position position;
    bool ends_step;
    const struct transfer *transfer;
    struct staging staging;
    struct grid chunks;
};

struct ring {
    const struct queue_plan *plan;
    char *pinned;
    int64_t slot_bytes, piece_bytes;
    bool streams;
    struct position next; /* the first piece without a slot */
    /* Pieces so far: given a slot, handed to the device, finished by it, and out of their slot again. */
    int64_t opened, sent, arrived;
    _Atomic int64_t closed;
    struct slot slots[SLOTS];
};

static inline struct slot *ring_slot(struct ring *ring, int64_t piece) {
    return &ring->slots[piece % SLOTS];
}

/* Whether there is a next piece, and a slot for it. */
bool ring_can_open(const struct ring *ring);
struct slot *ring_open(struct ring *ring);

/* Lets threads claim the slot's chunks. */
void slot_offer(struct slot *slot);

/* Takes a chunk of the oldest piece that has one. The taker counts down `unfinished` when it is done. */
struct slot *ring_claim(struct ring *ring, struct staging *chunk);

gpublas_copy slot_copy(const struct slot *slot, void *arena);

/* Calls `visit` for each piece that the device has not finished. */
void ring_each_unarrived(struct ring *ring, void (*visit)(struct region region, void *context),
                         void *context);

#endif
