/* Plays an ICD loader whose table has two entries, and then a second loader. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <stdio.h>

static cl_int platforms(cl_uint room, cl_platform_id *list, cl_uint *count) {
    *count = 5;
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    void *layer = dlopen(argv[1], RTLD_NOW);
    clInitLayer_fn init = dlsym(layer, "clInitLayer");
    clDeinitLayer_fn deinit = dlsym(layer, "clDeinitLayer");
    /* The second entry is null, and the third is beyond the table's end. */
    cl_icd_dispatch next = {.clGetPlatformIDs = platforms, .clGetDeviceIDs = (void *)platforms};
    const cl_icd_dispatch *ours, *again;
    cl_uint entries, count;
    clInitLayerWithProperties_fn with_properties = dlsym(layer, "clInitLayerWithProperties");
    cl_layer_properties unknown[] = {0x7fff, 1, CL_LAYER_PROPERTIES_LIST_END};
    printf("unknown property: %d\n", with_properties(2, &next, &entries, &ours, unknown));
    printf("first: %d, ", with_properties(2, &next, &entries, &ours, &unknown[2]));
    printf("%u entries, the second %s\n", entries, ours->clGetPlatformInfo ? "set" : "null");
    printf("second: %d\n", init(entries, ours, &entries, &again));
    ours->clGetPlatformIDs(0, NULL, &count);
    printf("%u platforms\n", count);
    /* As Khronos's loader does when it is closed. A driver may still have the layer's callbacks. */
    cl_int status = deinit();
    dlclose(layer);
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) puts("closed, and still loaded");
    return status;
}
