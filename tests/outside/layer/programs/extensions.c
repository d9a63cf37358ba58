/* Looks up extension functions on every platform, and only then calls them. With an argument, it
 * leaks what they make. The tests find lines by their comments. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(condition) if (!(condition)) fprintf(stderr, "failed: %s\n", #condition), exit(1)
#define FUNCTIONS(EACH) \
    EACH(clCreateCommandBufferKHR) EACH(clCommandFillBufferKHR) EACH(clFinalizeCommandBufferKHR) \
    EACH(clEnqueueCommandBufferKHR) EACH(clReleaseCommandBufferKHR) \
    EACH(clHostMemAllocINTEL) EACH(clMemBlockingFreeINTEL) EACH(clRetainDeviceEXT)
#define FIELD(name) name##_fn name;
#define LOOK_UP(name) table[i].name = clGetExtensionFunctionAddressForPlatform(platforms[i], #name);

struct table { FUNCTIONS(FIELD) };

/* Before revision 0.9.5. */
typedef cl_int (*old_fill)(cl_command_buffer_khr, cl_command_queue, cl_mem, const void *, size_t, size_t,
                           size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, void *);

static cl_version revision(cl_device_id device, const char *extension) {
    cl_name_version records[200] = {0};
    MUST(!clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof records, records, NULL));
    for (int i = 0; i < 200; i++)
        if (!strcmp(records[i].name, extension)) return records[i].version;
    return 0;
}

static void run(cl_platform_id platform, struct table *cl, int leaks) {
    cl_device_id device;
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_int pattern = 7, value = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof value, NULL, NULL);

    cl_command_buffer_khr commands = cl->clCreateCommandBufferKHR(1, &queue, NULL, NULL); // commands
    int is_old = revision(device, "cl_khr_command_buffer") < CL_MAKE_VERSION(0, 9, 5);
    if (is_old) {
        MUST(!((old_fill)cl->clCommandFillBufferKHR)(commands, NULL, buffer, &pattern, 4, 0, 4, 0, NULL, NULL, NULL));
    } else {
        MUST(!cl->clCommandFillBufferKHR(commands, NULL, NULL, buffer, &pattern, 4, 0, 4, 0, NULL, NULL, NULL));
    }
    MUST(!cl->clFinalizeCommandBufferKHR(commands));
    MUST(!cl->clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, NULL));
    MUST(!clFinish(queue));
    MUST(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    printf("the %s signature wrote %d\n", is_old ? "old" : "new", value);
    if (!leaks) MUST(!cl->clReleaseCommandBufferKHR(commands));

    if (revision(device, "cl_intel_unified_shared_memory")) {
        void *memory = cl->clHostMemAllocINTEL(context, NULL, 4, 0, NULL); // memory
        MUST(memory);
        if (!leaks) MUST(!cl->clMemBlockingFreeINTEL(context, memory));
    }
    /* This has an entry in the dispatch table, so the address is the loader's. */
    cl->clRetainDeviceEXT(NULL);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv) {
    cl_platform_id platforms[2];
    struct table table[2];
    cl_uint count;
    MUST(!clGetPlatformIDs(2, platforms, &count) && count == 2);
    for (int i = 0; i < 2; i++) { FUNCTIONS(LOOK_UP) }
    for (int i = 0; i < 2; i++) run(platforms[i], &table[i], argc > 1);
    return 0;
}
