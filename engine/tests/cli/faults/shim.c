// Preloaded into gatec, this makes its FAULT_AT-th write go wrong in the way that FAULT names.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum call { READS, CHANGES, GROWS };

static const char *fault = "";
static long at, count;

__attribute__((constructor)) static void start(void) {
    fault = getenv("FAULT");
    at = atol(getenv("FAULT_AT"));
    unsetenv("LD_PRELOAD"); // The programs that gatec starts are left alone.
}

static int is(const char *name) { return strcmp(fault, name) == 0; }

// Whether this call is struck. A full or read-only disk stays so.
static int strikes(enum call call) {
    if (is("pause-reading") != (call == READS) || (is("full") && call != GROWS)) return 0;
    long number = __atomic_add_fetch(&count, 1, __ATOMIC_SEQ_CST);
    if (number == at) REAL(write)(2, "struck\n", 7);
    return number == at || (number > at && (is("full") || is("read-only")));
}

// Whether the struck call fails. A pause lasts until stdin closes.
static int fails(void) {
    char byte;
    if (is("kill")) raise(SIGKILL);
    if (is("pause") || is("pause-reading")) return read(0, &byte, 1) < 0;
    errno = is("read-only") ? EROFS : ENOSPC;
    return 1;
}

#define WRAP(name, call, parameters, arguments) \
    int name parameters { return strikes(call) && fails() ? -1 : REAL(name) arguments; }

WRAP(mkdir, GROWS, (const char *path, mode_t mode), (path, mode))
WRAP(unlink, CHANGES, (const char *path), (path))
WRAP(ftruncate64, CHANGES, (int file, off64_t length), (file, length))
WRAP(fsync, GROWS, (int file), (file))
WRAP(fdatasync, GROWS, (int file), (file))

int rename(const char *from, const char *to) {
    if (getenv("SPECS_APART") && !strstr(from, "specs/") != !strstr(to, "specs/")) {
        errno = EXDEV;
        return -1;
    }
    return strikes(GROWS) && fails() ? -1 : REAL(rename)(from, to);
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    enum call call = (flags & O_ACCMODE) == O_RDONLY ? READS : GROWS;
    int is_system = !strncmp(path, "/dev/", 5) || !strncmp(path, "/proc/", 6) || !strncmp(path, "/sys/", 5);
    return !is_system && strikes(call) && fails() ? -1 : REAL(open64)(path, flags, mode);
}

// A struck write gets half way.
ssize_t write(int file, const void *bytes, size_t length) {
    struct stat status;
    if (fstat(file, &status) || !S_ISREG(status.st_mode) || !strikes(GROWS))
        return REAL(write)(file, bytes, length);
    ssize_t written = REAL(write)(file, bytes, is("read-only") ? 0 : length / 2);
    return fails() ? -1 : written + REAL(write)(file, (const char *)bytes + written, length - written);
}
