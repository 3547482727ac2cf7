/* A cache file is named after its key, and holds a binary and then a checksum of key and binary. */
#include "cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_SIZE = 64, LARGEST_FILE = 64 << 20 };

/* FNV-1a */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

uint64_t clruntime_cache_key(const char *const *texts, size_t count) {
    uint64_t key = 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++)
        key = hash_bytes(key, texts[i], strlen(texts[i]) + 1);
    return key;
}

/* Binaries are code, so only what nobody else could have written is trusted. Returns -1 otherwise. */
static int open_trusted(int folder, const char *name, int flags, struct stat *facts) {
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
    if (file < 0)
        return -1;
    if (fstat(file, facts) == 0 && facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH)))
        return file;
    close(file);
    return -1;
}

static const char *absolute_path_in(const char *variable) {
    const char *path = secure_getenv(variable);
    return path && path[0] == '/' && strlen(path) < PATH_MAX - NAME_SIZE ? path : NULL;
}

static int open_folder(void) {
    const char *caches = absolute_path_in("XDG_CACHE_HOME"), *home = absolute_path_in("HOME");
    if (!caches && !home)
        return -1;
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s%s", caches ? caches : home, caches ? "" : "/.cache");
    mkdir(path, S_IRWXU);
    snprintf(path + length, sizeof path - length, "/gpublas");
    mkdir(path, S_IRWXU);
    struct stat facts;
    return open_trusted(AT_FDCWD, path, O_DIRECTORY, &facts);
}

static void name_file(uint64_t key, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "opencl-%016" PRIx64 ".bin", key);
}

static unsigned char *read_checked(int file, off_t file_size, uint64_t key, size_t *size) {
    uint64_t checksum;
    if (file_size <= (off_t)sizeof checksum || file_size > LARGEST_FILE)
        return NULL;
    *size = file_size - sizeof checksum;
    unsigned char *binary = malloc(*size);
    if (binary && read(file, binary, *size) == (ssize_t)*size &&
        read(file, &checksum, sizeof checksum) == sizeof checksum &&
        checksum == hash_bytes(key, binary, *size))
        return binary;
    free(binary);
    return NULL;
}

unsigned char *clruntime_cache_load(uint64_t key, size_t *size) {
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    char name[NAME_SIZE];
    name_file(key, name);
    struct stat facts;
    int file = open_trusted(folder, name, O_NOFOLLOW, &facts);
    close(folder);
    if (file < 0)
        return NULL;
    unsigned char *binary = read_checked(file, facts.st_size, key, size);
    close(file);
    return binary;
}

static bool write_and_close(int file, uint64_t key, const unsigned char *binary, size_t size) {
    uint64_t checksum = hash_bytes(key, binary, size);
    bool written = write(file, binary, size) == (ssize_t)size &&
                   write(file, &checksum, sizeof checksum) == sizeof checksum;
    return close(file) == 0 && written;
}

void clruntime_cache_store(uint64_t key, const unsigned char *binary, size_t size) {
    int folder = open_folder();
    if (folder < 0)
        return;
    char name[NAME_SIZE], draft[2 * NAME_SIZE];
    name_file(key, name);
    snprintf(draft, sizeof draft, "%s.%d", name, gettid());
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    /* A draft that a killed process left under this name goes too. */
    if (file < 0 || !write_and_close(file, key, binary, size) || renameat(folder, draft, folder, name) != 0)
        unlinkat(folder, draft, 0);
    close(folder);
}
