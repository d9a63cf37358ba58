/* Usage: device STEPS LAUNCHES UNUSED. Launches a kernel that has two buffers and takes that many steps,
 * beside that many other buffers. Prints the microseconds of a launch, and the most memory in KiB. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#define BATCH 100
#define MUST(condition) if (!(condition)) fprintf(stderr, "failed: %s\n", #condition), exit(1)

static const char *source =
    "kernel void work(global const uint *in, global uint *out, uint steps) {\n"
    "    uint x = *in;\n"
    "    while (steps--) x = x * x + steps;\n"
    "    *out = x;\n"
    "}\n";

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static void batch(cl_command_queue queue, cl_kernel kernel) {
    for (int i = 0; i < BATCH; i++)
        MUST(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    MUST(!clFinish(queue));
}

int main(int argc, char **argv) {
    MUST(argc == 4);
    cl_uint steps = atoi(argv[1]), batches = atoi(argv[2]) / BATCH, unused = atoi(argv[3]), one = 1;
    cl_platform_id platform;
    cl_device_id device;
    MUST(!clGetPlatformIDs(1, &platform, NULL));
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    MUST(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "work", NULL);
    for (cl_uint i = 0; i < 2 + unused; i++) {
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof one, &one, NULL);
        MUST(buffer && (i >= 2 || !clSetKernelArg(kernel, i, sizeof buffer, &buffer)));
    }
    MUST(!clSetKernelArg(kernel, 2, sizeof steps, &steps));

    batch(queue, kernel);
    double start = now();
    for (cl_uint i = 0; i < batches; i++) batch(queue, kernel);
    double each = (now() - start) / (batches * BATCH);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %ld\n", each, usage.ru_maxrss);
}
