/* Prints the first platform's version, and then each extension of its first device with the packed
   revision. It uses neither the crate, which is under test, nor the headers, which may be absent. */
#include <stdio.h>

enum { PLATFORM_VERSION = 0x0901, DEVICE_TYPE_DEFAULT = 1, DEVICE_EXTENSIONS_WITH_VERSION = 0x1060 };

int clGetPlatformIDs(unsigned, void **, unsigned *);
int clGetDeviceIDs(void *, unsigned long long, unsigned, void **, unsigned *);
int clGetPlatformInfo(void *, unsigned, size_t, void *, size_t *);
int clGetDeviceInfo(void *, unsigned, size_t, void *, size_t *);

int main(void) {
    static struct { unsigned revision; char name[64]; } extensions[512];
    static char version[4096];
    void *platform, *device;
    size_t size = 0;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetPlatformInfo(platform, PLATFORM_VERSION, sizeof version, version, NULL) ||
        clGetDeviceIDs(platform, DEVICE_TYPE_DEFAULT, 1, &device, NULL)) {
        puts("PoCL is registered, but gives no platform or no device.");
        return 1;
    }
    puts(version);
    /* A PoCL that is too old for this query has none of the extensions that matter here. */
    clGetDeviceInfo(device, DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions, extensions, &size);
    for (size_t i = 0; i < size / sizeof *extensions; i++)
        printf("%s %u\n", extensions[i].name, extensions[i].revision);
}
