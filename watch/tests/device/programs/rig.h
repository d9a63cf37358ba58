// What the programs share: a device, a queue, and steps that the command line names.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUST(condition) \
    do { if (!(condition)) fprintf(stderr, "line %d: not %s\n", __LINE__, #condition), _exit(3); } while (0)
#define OK(call) MUST((call) == CL_SUCCESS)
#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))
#define SET(kernel, index, value) \
    do { __typeof__(value) copy = (value); OK(clSetKernelArg(kernel, index, sizeof copy, &copy)); } while (0)
// A macro, so that a launch's place is its own line.
#define LAUNCH_ON(queue, kernel, items, wait, event) \
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){items}, NULL, (wait) != NULL, \
                              (wait) ? &(cl_event){wait} : NULL, event))
#define LAUNCH(kernel, items) LAUNCH_ON(queue, kernel, items, (cl_event)NULL, NULL)
#define BUFFER(size) clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL)
#define STEP(name) {#name, name}

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;

struct step { const char *name; void (*run)(void); };

cl_program built(const char *source, const char *options) {
    cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    OK(clBuildProgram(made, 0, NULL, options, NULL, NULL));
    return made;
}

void start(const char *source) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    MUST(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    MUST(queue = clCreateCommandQueue(context, device, 0, NULL));
    program = built(source, NULL);
}

cl_kernel kernel_named(const char *name) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    MUST(kernel);
    return kernel;
}

// rusticl's clFinish does not wait for commands that were flushed before.
void finish(cl_command_queue it) {
    OK(clEnqueueMarkerWithWaitList(it, 0, NULL, NULL));
    OK(clFinish(it));
}

// `steps` ends with an empty one.
void run_steps(const struct step *steps, char **names) {
    for (; *names; names++) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, *names)) step++;
        MUST(step->name);
        step->run();
    }
}
