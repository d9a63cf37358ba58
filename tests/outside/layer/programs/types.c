/* Sets a kernel's arguments: wrongly if it has an argument itself, and else rightly. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const char *source = "typedef struct { float3 at; float mass; } body;"
                         "kernel void k(body b, global const float *in, sampler_t s) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    // With any other option, PoCL tells no types.
    clBuildProgram(program, 0, NULL, "-cl-mad-enable", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    int is_wrong = argc > 1;
    float body[8] = {0};
    cl_mem_flags flags = is_wrong ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    cl_mem buffer = clCreateBuffer(context, flags, 4, NULL, NULL);
    cl_sampler sampler = clCreateSampler(context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    clSetKernelArg(kernel, 0, is_wrong ? 16 : 32, body); // size
    clSetKernelArg(kernel, 1, sizeof buffer, &buffer); // access
    clSetKernelArg(kernel, 2, sizeof sampler, is_wrong ? (void *)&buffer : &sampler); // class
    clReleaseKernel(kernel);
    clReleaseSampler(sampler);
    clReleaseMemObject(buffer);
    clReleaseProgram(program);
    clReleaseContext(context);
    return 0;
}
