/* Reads a kernel's result on a second queue, and then maps it. Its argument names a mistake to make. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue a = clCreateCommandQueue(context, device, 0, NULL);
    cl_command_queue b = clCreateCommandQueue(context, device, 0, NULL);
    const char *source = "kernel void k(global int *out) { *out = 7; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);

    size_t one = 1;
    int value, waits = strcmp(argv[1], "race") != 0, is_late = strcmp(argv[1], "mapped") == 0;
    cl_event done;
    clEnqueueNDRangeKernel(a, kernel, 1, NULL, &one, NULL, 0, NULL, &done); // launch
    clFlush(a);
    clEnqueueReadBuffer(b, buffer, 1, 0, 4, &value, waits, waits ? &done : NULL, NULL); // read

    void *at = clEnqueueMapBuffer(a, buffer, 1, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL); // map
    if (!is_late) clEnqueueUnmapMemObject(a, buffer, at, 0, NULL, NULL);
    clEnqueueNDRangeKernel(a, kernel, 1, NULL, &one, NULL, 0, NULL, NULL); // relaunch
    if (is_late) clEnqueueUnmapMemObject(a, buffer, at, 0, NULL, NULL);
    clFinish(a);

    clReleaseEvent(done);
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(a);
    clReleaseCommandQueue(b);
    clReleaseContext(context);
    return 0;
}
