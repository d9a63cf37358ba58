/* Opens the ICD loader by the name in its first argument, and makes one call fail. It says whether
   the loader has each function that its other arguments name. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define FUNCTION(name) ((__typeof__(&name))dlsym(loader, #name))

int main(int argc, char **argv) {
    void *loader = dlopen(argv[1], RTLD_NOW);
    cl_context context = FUNCTION(clCreateContextFromType)(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    FUNCTION(clCreateBuffer)(context, CL_MEM_READ_WRITE, 0, NULL, NULL); // failure
    FUNCTION(clReleaseContext)(context);
    for (int at = 2; at < argc; at++) printf("%s: %s\n", argv[at], dlsym(loader, argv[at]) ? "yes" : "no");
    return 0;
}
