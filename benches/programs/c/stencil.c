/* Spreads heat over 1024 x 1024 cells, for as many steps as its argument says. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 1024
#define MUST(condition) if (!(condition)) fprintf(stderr, "failed: %s\n", #condition), exit(1)

static const char *source =
    "kernel void spread(global const float *in, global float *out) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0), at = y * w + x;\n"
    "    if (x == 0 || y == 0 || x == w - 1 || y == w - 1) out[at] = in[at];\n"
    "    else out[at] = 0.25f * (in[at - 1] + in[at + 1] + in[at - w] + in[at + w]);\n"
    "}\n";
static float cells[SIDE][SIDE];

int main(int argc, char **argv) {
    int steps = atoi(argv[1]);
    cl_platform_id platform;
    cl_device_id device;
    MUST(!clGetPlatformIDs(1, &platform, NULL));
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    MUST(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "spread", NULL);

    /* No cell is near 0, where floats get slow. */
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) cells[y][x] = y ? 20 : 100;
    cl_mem grids[2];
    for (int at = 0; at < 2; at++) grids[at] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, NULL);
    for (int step = 0; step < steps; step++) {
        MUST(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &grids[step % 2]));
        MUST(!clSetKernelArg(kernel, 1, sizeof(cl_mem), &grids[1 - step % 2]));
        MUST(!clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE}, NULL, 0, NULL, NULL));
    }
    MUST(!clEnqueueReadBuffer(queue, grids[steps % 2], CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL));
    MUST(steps == 0 || cells[1][SIDE / 2] > 20);
    return 0;
}
