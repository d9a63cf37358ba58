/* Gets control characters and quotes into a build log and a kernel's name. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(void) {
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    const char *sources[] = {"#error \"quoted\\ \x1b[31m\"\n", "kernel void k() {}"};
    for (int at = 0; at < 2; at++) {
        cl_program program = clCreateProgramWithSource(context, 1, &sources[at], NULL, NULL);
        if (!clBuildProgram(program, 0, NULL, NULL, NULL, NULL))
            clCreateKernel(program, "a\"\x1b[2J\r\nOpenCL: forged\xff", NULL);
        clReleaseProgram(program);
    }
    clReleaseContext(context);
}
