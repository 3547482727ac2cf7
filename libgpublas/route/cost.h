/* First guesses at a call's seconds, from its work and the machine. They learn nothing from timings. */
#ifndef GPUBLAS_ROUTE_COST_H
#define GPUBLAS_ROUTE_COST_H

#include "call/work.h"

/* A target that has not been measured on a shape must promise this much more than the host. */
#define UNMEASURED_HANDICAP 1.25

/* Bytes a second between host and device, each way. */
#define LINK_BYTES 45e9

/* What a running GPU must have been able to save before `auto` starts one. */
#define SECONDS_TO_EARN_A_START 0.03

double cost_on_host(const struct work *work);

/* For our own kernel, on a single thread and on the worker threads. */
double cost_on_one_thread(const struct work *work);
double cost_on_threads(const struct work *work);

/* Transfers included, on `count` devices whose gemm rates add up to `flops`. A rate of 0 stands for a typical
 * GPU. */
double cost_on_devices(const struct work *work, double flops, int count);

/* Starting a helper and its driver. */
double cost_of_start(void);

#endif
