/* driver.rs in C, without `replay`. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BATCH 100
#define MUST(condition) if (!(condition)) fprintf(stderr, "failed: %s\n", #condition), exit(1)
#define ASK(function, object, key, answer, size) \
    MUST(!function(object, key, 0, NULL, &size) && (answer = malloc(size)) && \
         !function(object, key, size, answer, NULL))

static const char *names[] = {
    "clCreateCommandBufferKHR", "clFinalizeCommandBufferKHR", "clRetainCommandBufferKHR",
    "clReleaseCommandBufferKHR", "clEnqueueCommandBufferKHR", "clCommandBarrierWithWaitListKHR",
    "clCommandCopyBufferKHR", "clCommandCopyBufferRectKHR", "clCommandCopyBufferToImageKHR",
    "clCommandCopyImageKHR", "clCommandCopyImageToBufferKHR", "clCommandFillBufferKHR",
    "clCommandFillImageKHR", "clCommandNDRangeKernelKHR", "clGetCommandBufferInfoKHR",
    "clCommandSVMMemcpyKHR", "clCommandSVMMemFillKHR",
};

/* The queries and look-ups that the crate makes on a platform with one device, with the least
 * parsing that C gets by with. Gives the revision. */
__attribute__((noipa)) cl_version load_table(cl_platform_id platform, void **table) {
    const char *wanted = "cl_khr_command_buffer";
    char *version, *platform_list, *device_list;
    cl_name_version *records;
    cl_device_id device;
    cl_uint count;
    cl_version revision = 0;
    size_t size;
    ASK(clGetPlatformInfo, platform, CL_PLATFORM_VERSION, version, size);
    MUST(version[7] > '1');
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CUSTOM, 0, NULL, &count);
    ASK(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS, platform_list, size);
    ASK(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS, device_list, size);
    MUST(strstr(platform_list, wanted) || strstr(device_list, wanted));
    ASK(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION, records, size);
    for (size_t i = 0; i < size / sizeof *records && !revision; i++)
        if (!strcmp(records[i].name, wanted)) revision = records[i].version;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        table[i] = clGetExtensionFunctionAddressForPlatform(platform, names[i]);
    free(version), free(platform_list), free(device_list), free(records);
    return revision;
}

static void batch(cl_command_queue queue, cl_kernel kernel) {
    for (int i = 0; i < BATCH; i++)
        MUST(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    MUST(!clFinish(queue));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    cl_uint count = atoi(argv[1]), launches = 0;
    cl_platform_id platform;
    cl_device_id device;
    MUST(!clGetPlatformIDs(1, &platform, NULL));
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    if (!strcmp(argv[2], "load")) {
        void *table[17];
        while (count--) MUST(load_table(platform, table) && table[0]);
        return 0;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const char *source = "kernel void k(global uint *n) { *n += 1; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    MUST(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof launches, NULL, NULL);
    MUST(!clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof launches, &launches, 0, NULL, NULL));
    MUST(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer));

    batch(queue, kernel);
    double start = now();
    for (cl_uint i = 0; i < count; i++) batch(queue, kernel);
    double seconds = now() - start;
    MUST(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof launches, &launches, 0, NULL, NULL));
    MUST(launches == (count + 1) * BATCH);
    printf("%f\n", count * BATCH / seconds);
}
