/* Makes the mistake that its argument names. The tests find lines by their comments. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    const char *source = "kernel void scale(global float *v) { v[0] *= 2; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_int status;
    const char *name = strcmp(argv[1], "name") ? "scale" : "scael";
    cl_kernel kernel = clCreateKernel(program, name, &status); // name
    printf("status %d\n", status);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 4, NULL, NULL); // leak
    if (strcmp(argv[1], "leak")) clReleaseMemObject(buffer);
    if (kernel) clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(context);
    return 0;
}
