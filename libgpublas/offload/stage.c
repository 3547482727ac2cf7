#include "offload/stage.h"

enum { SHORTEST_RUN_BYTES = 2048 };

struct stage stage_of(struct plan *plan, const struct task *host, const struct task *previous,
                      const struct layout *layout, int buffer) {
    struct stage stage = {plan, *host, *host, .has_right = layout->mirrored};
    stage.device.out = device_view(host->type, &host->out, 0);
    for (int t = 0; t < host->terms; t++) {
        stage.device.term[t].left = device_view(host->type, &host->term[t].left, layout->left[buffer][t]);
        stage.device.term[t].right = device_view(host->type, &host->term[t].right, layout->right[buffer][t]);
    }
    if (previous && layout->buffers == 1) {
        stage.has_left = view_same_storage(&previous->term[0].left, &host->term[0].left);
        stage.has_right =
            layout->mirrored || view_same_storage(&previous->term[0].right, &host->term[0].right);
    }
    return stage;
}

int64_t narrowest_run(int64_t element_size) {
    return max_int(SHORTEST_RUN_BYTES / element_size, NARROWEST_PANEL);
}

int64_t panel_count(int64_t length, int64_t narrowest, int64_t bytes) {
    return clamp(min_int(length / narrowest, bytes / SMALLEST_PANEL_BYTES), 1, MOST_PANELS);
}

int64_t panel_edge(int64_t length, int64_t panels, int64_t round, int64_t rounds) {
    return min_int(round_up(length * divide_up(round * panels, rounds) / panels, 128), length);
}
