/* In-order queues that run at seeded, uneven paces. */
#include "device.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static struct submission *submission_number(struct queue *queue, int64_t number) {
    return &queue->ring[number % GPUBLAS_EVENTS];
}

/* Left out of the sanitizers for speed: the copy reads the same bytes. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static uint64_t
checksum(const struct access *pinned) {
    uint64_t sum = 0;
    const uint32_t *words = (const uint32_t *)pinned->start;
    for (int64_t i = 0; i < pinned->width * pinned->columns / 4; i++)
        sum += words[i];
    return sum;
}

static bool is_contiguous(const struct access *access) {
    return access->pitch == access->width;
}

void submission_spoil(const struct submission *submission) {
    const struct access *output = &submission->accesses[C];
    if (output->start && is_contiguous(output))
        memset(output->start, 0xff, output->width * output->columns);
    for (int64_t column = 0; output->start && !is_contiguous(output) && column < output->columns; column++)
        memset(output->start + column * output->pitch, 0xff, output->width);
}

static void copy(const struct access *from, const struct access *to) {
    if (is_contiguous(from) && is_contiguous(to))
        memcpy(to->start, from->start, from->width * from->columns);
    else
        for (int64_t column = 0; column < from->columns; column++)
            memcpy(to->start + column * to->pitch, from->start + column * from->pitch, from->width);
}

static void dawdle(struct queue *queue) {
    queue->seed = queue->seed * 6364136223846793005 + 1442695040888963407;
    if (!test_device->is_prompt && queue->seed >> 61 == 0)
        nanosleep(&(struct timespec){.tv_nsec = (long)(queue->seed >> 32 & 0x7ffff)}, NULL);
}

static void lie(const struct access *result, gpublas_type type, double amount) {
    for (int64_t j = 0; j < result->columns && j < result->width / (int64_t)gpublas_type_size(type); j++)
        store(type, result->start + j * result->pitch, j,
              load(type, result->start + j * result->pitch, j) + amount);
}

static void compute(struct device_control *control, const struct submission *submission) {
    gpublas_routine routine = submission->is_step ? submission->step.routine : submission->op.routine;
    (submission->is_step ? step_compute : blas_compute)(submission);
    int number =
        (submission->is_step && routine != GPUBLAS_ADD) || routine == GPUBLAS_TRSM ? ++control->results : 0;
    if (number && number >= control->first_lie && number <= control->last_lie)
        lie(&submission->accesses[C], submission->is_step ? submission->step.type : submission->op.type,
            control->lie);
    if (routine == GPUBLAS_GEMM && getenv("TEST_DEVICE_GARBLES"))
        submission_spoil(submission);
}

static void *serve(void *context) {
    struct queue *queue = context;
    pthread_mutex_t *lock = &queue->device->lock;
    for (int64_t number = 0;; number++) {
        pthread_mutex_lock(lock);
        queue->finished = number;
        pthread_cond_broadcast(&queue->changed);
        while (queue->submitted == number)
            pthread_cond_wait(&queue->changed, lock);
        pthread_mutex_unlock(lock);
        const struct submission *submission = submission_number(queue, number);
        dawdle(queue);
        if (submission->action != RUN)
            copy(&submission->accesses[A], &submission->accesses[C]);
        else
            compute(queue->device->control, submission);
    }
    return NULL;
}

void queues_start(gpublas_device *device) {
    pthread_mutex_init(&device->lock, NULL);
    for (int i = 0; i < GPUBLAS_QUEUES; i++) {
        struct queue *queue = &device->queues[i];
        pthread_t thread;
        queue->device = device;
        queue->seed = device->index * GPUBLAS_QUEUES + i;
        pthread_cond_init(&queue->changed, NULL);
        REQUIRE(pthread_create(&thread, NULL, serve, queue) == 0, "the host has threads for the test");
        pthread_detach(thread);
    }
}

static void check_against(struct queue *other, const struct submission *submission, bool same_queue) {
    for (int64_t number = other->seen; number < other->submitted; number++) {
        const struct submission *unseen = submission_number(other, number);
        REQUIRE(!same_queue || unseen->event != submission->event, "an event is seen before it is reused");
        for (int i = 0; i < ACCESSES * ACCESSES && !same_queue; i++)
            REQUIRE(!accesses_conflict(&unseen->accesses[i / ACCESSES], &submission->accesses[i % ACCESSES]),
                    "work is seen to end before another queue touches its memory");
    }
}

void queue_submit(gpublas_device *device, int index, const struct submission *submission) {
    struct queue *queue = &device->queues[index];
    REQUIRE(submission->event >= 0 && submission->event < GPUBLAS_EVENTS, "an event is one of the queue's");
    for (int other = 0; other < GPUBLAS_QUEUES; other++)
        check_against(&device->queues[other], submission, other == index);
    struct submission *entry = submission_number(queue, queue->submitted);
    *entry = *submission;
    if (entry->action == UPLOAD)
        entry->checksum = checksum(&entry->accesses[A]);
    /* Whoever reads it too early gets NaN. */
    if (entry->action == DOWNLOAD)
        submission_spoil(entry);
    pthread_mutex_lock(&device->lock);
    queue->submitted++;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&device->lock);
}

static void see_up_to(struct queue *queue, int64_t count) {
    for (; queue->seen < count; queue->seen++) {
        struct submission *submission = submission_number(queue, queue->seen);
        REQUIRE(submission->action != UPLOAD || submission->checksum == checksum(&submission->accesses[A]),
                "pinned memory stays as it is during an upload");
        for (int i = 0; i < ACCESSES; i++)
            free(submission->items[i]);
    }
}

struct submission *queue_poll(gpublas_device *device, int index, int event) {
    struct queue *queue = &device->queues[index];
    int64_t number = queue->seen;
    while (number < queue->submitted && submission_number(queue, number)->event != event)
        number++;
    REQUIRE(number < queue->submitted, "only an event in use is polled");
    pthread_mutex_lock(&device->lock);
    bool finished = number < queue->finished;
    pthread_mutex_unlock(&device->lock);
    if (!finished)
        return NULL;
    see_up_to(queue, number + 1);
    return submission_number(queue, number);
}

void queues_finish(gpublas_device *device) {
    for (struct queue *queue = device->queues; queue < device->queues + GPUBLAS_QUEUES; queue++) {
        pthread_mutex_lock(&device->lock);
        while (queue->finished < queue->submitted)
            pthread_cond_wait(&queue->changed, &device->lock);
        pthread_mutex_unlock(&device->lock);
        see_up_to(queue, queue->submitted);
    }
}

bool queues_are_idle(gpublas_device *device) {
    for (int i = 0; i < GPUBLAS_QUEUES; i++)
        if (device->queues[i].seen < device->queues[i].submitted)
            return false;
    return true;
}
