/* An extension module. Its product is a tail call, so nothing shows where the call came from. */
double ddot_();

int version(void) {
    return VERSION;
}

double product(void *n, void *x, void *step) {
    return ddot_(n, x, step, x, step);
}
