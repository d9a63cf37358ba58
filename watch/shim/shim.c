/* Stands in for an ICD loader that has no layers, and passes each call through the layer to it.
   src/shim.rs puts it on the library path, with the links `loader` and `layer` beside it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* All of OpenCL's parameters are integers or pointers, and none of its functions has more words. */
typedef uintptr_t word;
#define PARAMETERS \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n

enum {
#define ENTRY(name) AT_##name,
#include "entries.h"
#undef ENTRY
    COUNT
};

static const char *const names[COUNT] = {
#define ENTRY(name) #name,
#include "entries.h"
#undef ENTRY
};

/* Dispatch tables: the loader's, the one that the layer calls, and the one that the program calls. */
static void *loader[COUNT], *below[COUNT], *above[COUNT];
static char layer_path[PATH_MAX];

static char *read_link(const char *name, char *target) {
    Dl_info own;
    char link[PATH_MAX];
    if (!dladdr(names, &own)) return NULL;
    snprintf(link, sizeof link, "%.*s/%s", (int)(strrchr(own.dli_fname, '/') - own.dli_fname), own.dli_fname, name);
    return readlink(link, target, PATH_MAX - 1) > 0 ? target : NULL;
}

/* At once, since the links go when the command ends. */
__attribute__((constructor)) static void open_loader(void) {
    static char path[PATH_MAX];
    read_link("layer", layer_path);
    void *library = read_link("loader", path) ? dlopen(path, RTLD_LAZY) : NULL;
    for (int at = 0; library && at < COUNT; at++) loader[at] = dlsym(library, names[at]);
    dlerror();
}

/* A loader answers some look-ups with its own exports, which would bypass the layer. */
static void *through_layer(void *address) {
    for (int at = 0; address && at < COUNT; at++)
        if (address == loader[at]) return above[at];
    return address;
}

static void *look_up(const char *name) {
    void *(*function)(const char *) = loader[AT_clGetExtensionFunctionAddress];
    return through_layer(function(name));
}

static void *look_up_for_platform(void *platform, const char *name) {
    void *(*function)(void *, const char *) = loader[AT_clGetExtensionFunctionAddressForPlatform];
    return through_layer(function(platform, name));
}

/* If the layer does not start, the calls go straight to the loader. */
static void start_layer(void) {
    memcpy(below, loader, sizeof loader);
    memcpy(above, loader, sizeof loader);
    if (loader[AT_clGetExtensionFunctionAddress]) below[AT_clGetExtensionFunctionAddress] = look_up;
    if (loader[AT_clGetExtensionFunctionAddressForPlatform])
        below[AT_clGetExtensionFunctionAddressForPlatform] = look_up_for_platform;

    void *layer = dlopen(layer_path, RTLD_LAZY);
    int (*init)(uint32_t, void **, uint32_t *, void ***) = layer ? dlsym(layer, "clInitLayer") : NULL;
    uint32_t count;
    void **table;
    if (init && init(COUNT, below, &count, &table) == 0)
        for (uint32_t at = 0; at < count && at < COUNT; at++)
            if (table[at]) above[at] = table[at];
    dlerror();
}

static pthread_once_t started = PTHREAD_ONCE_INIT;

#define CL_INVALID_OPERATION (-59)
#define ENTRY(name)                                                         \
    word name(PARAMETERS) {                                                 \
        pthread_once(&started, start_layer);                                \
        word (*function)(PARAMETERS) = above[AT_##name];                    \
        return function ? function(ARGUMENTS) : (word)CL_INVALID_OPERATION; \
    }
#include "entries.h"
