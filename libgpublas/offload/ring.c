#include "offload/ring.h"

/* All threads share a piece, which keeps the ring small and the first upload early. */
static const int64_t CHUNKS_IN_PIECE = 16;

/* The columns of a mirror image are rows in host memory, so a chunk of one needs many. */
static const int64_t MIRRORED_COLUMNS = 128;

/* The device's padding travels with the last rows of a column, which makes more copies contiguous. */
static int64_t padded_rows(const struct transfer *transfer, struct region region) {
    bool is_padded = transfer->device.ld == device_ld(transfer->type, transfer->host.rows);
    return is_padded && region.row + region.rows == transfer->host.rows ? transfer->device.ld - region.row
                                                                        : region.rows;
}

/* Whole columns, or whole rows where asked for, as long as a slot holds one. */
static struct grid pieces_of(const struct ring *ring, const struct transfer *transfer) {
    struct region region = transfer->region;
    int64_t size = type_size(transfer->type), elements = ring->piece_bytes / size,
            rows = padded_rows(transfer, region);
    if (transfer->whole_rows && rows * region.columns > elements) {
        int64_t fit = ring->slot_bytes / size / region.columns;
        return grid_of_parts(region, fit < 64 ? max_int(fit, 1) : fit / 32 * 32, region.columns);
    }
    if (rows * size > ring->slot_bytes)
        return grid_of(region, elements);
    int64_t pieces = divide_up(region.columns, max_int(elements / rows, 1));
    return grid_of_parts(region, region.rows, divide_up(region.columns, pieces));
}

static struct grid chunks_of(const struct transfer *transfer, struct region piece, int64_t elements) {
    int64_t columns = min_int(piece.columns, MIRRORED_COLUMNS);
    if (!transfer->mirrors || piece.rows * columns <= elements)
        return grid_of(piece, elements);
    return grid_of_parts(piece, round_up(divide_up(elements, columns), 32), columns);
}

bool ring_can_open(const struct ring *ring) {
    return ring->next.step < ring->plan->count && ring->opened - ring->closed < SLOTS;
}

struct slot *ring_open(struct ring *ring) {
    struct slot *slot = ring_slot(ring, ring->opened);
    const struct transfer *transfer = &ring->plan->steps[ring->next.step].transfer;
    struct grid pieces = pieces_of(ring, transfer);
    struct region region = grid_part(&pieces, ring->next.piece);
    int64_t size = type_size(transfer->type), ld = padded_rows(transfer, region);
    slot->position = ring->next;
    slot->ends_step = ring->next.piece + 1 == pieces.count;
    slot->transfer = transfer;
    slot->staging = (struct staging){transfer->type,
                                     &transfer->host,
                                     region,
                                     ring->pinned + ring->opened % SLOTS * ring->slot_bytes,
                                     ld * region.columns * size <= ring->slot_bytes ? ld : region.rows,
                                     ring->streams};
    slot->chunks = chunks_of(transfer, region, ring->piece_bytes / CHUNKS_IN_PIECE / size);
    ring->next = slot->ends_step ? (struct position){ring->next.step + 1, 0}
                                 : (struct position){ring->next.step, ring->next.piece + 1};
    ring->opened++;
    return slot;
}

void slot_offer(struct slot *slot) {
    slot->unfinished = (int)slot->chunks.count;
    slot->unclaimed = (int)slot->chunks.count;
}

struct slot *ring_claim(struct ring *ring, struct staging *chunk) {
    for (int64_t oldest = ring->closed, piece = oldest; piece < oldest + SLOTS; piece++) {
        struct slot *slot = ring_slot(ring, piece);
        for (int left = slot->unclaimed; left > 0;)
            if (atomic_compare_exchange_weak(&slot->unclaimed, &left, left - 1)) {
                *chunk = staging_part(&slot->staging, grid_part(&slot->chunks, slot->chunks.count - left));
                return slot;
            }
    }
    return NULL;
}

gpublas_copy slot_copy(const struct slot *slot, void *arena) {
    const struct staging *staging = &slot->staging;
    const gpublas_matrix *device = &slot->transfer->device;
    int64_t size = type_size(staging->type);
    return (gpublas_copy){
        .pinned = staging->buffer,
        .memory = device->memory ? device->memory : arena,
        .offset = (device->offset + staging->region.row + staging->region.column * device->ld) * size,
        .pitch = device->ld * size,
        .width = staging->ld * size,
        .columns = staging->region.columns};
}

void ring_each_unarrived(struct ring *ring, void (*visit)(struct region region, void *context),
                         void *context) {
    struct position at = ring->arrived < ring->opened ? ring_slot(ring, ring->arrived)->position : ring->next;
    for (; at.step < ring->plan->count; at = (struct position){at.step + 1, 0}) {
        struct grid pieces = pieces_of(ring, &ring->plan->steps[at.step].transfer);
        for (; at.piece < pieces.count; at.piece++)
            visit(grid_part(&pieces, at.piece), context);
    }
}
