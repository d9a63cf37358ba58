/* Builds the source in its first argument with the options in its second, and launches kernel `k`.
   Each further argument is a step. All memory holds the ints 0, 1, 2 and so on. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(condition) if (!(condition)) fprintf(stderr, "failed: %s\n", #condition), exit(1)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_uint next;

static int *counting(size_t count) {
    int *values = malloc(count * sizeof(int));
    for (size_t at = 0; at < count; at++) values[at] = at;
    return values;
}

static cl_mem buffer(cl_mem_flags flags, size_t count) {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(int), counting(count), NULL);
}

static int *shared(size_t count) {
    int *values = clSVMAlloc(context, 0, count * sizeof(int), 0);
    MUST(!clEnqueueSVMMemcpy(queue, 1, values, counting(count), count * sizeof(int), 0, NULL, NULL));
    return values;
}

static cl_mem image(cl_mem_flags flags, size_t side) {
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, side, side};
    return clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, &format, &shape, counting(side * side), NULL);
}

static void pass(size_t size, const void *value) {
    MUST(!clSetKernelArg(kernel, next++, size, value));
}

static void pass_object(void *object) {
    pass(sizeof object, &object);
}

static cl_program from(const char *source) {
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}

static void use(cl_program program) {
    MUST(kernel = clCreateKernel(program, "k", NULL));
    next = 0;
}

/* A source with `@` is a header, a unit and another unit, which are compiled and linked. */
static cl_program build(const char *source, const char *options) {
    if (!strchr(source, '@')) {
        cl_program program = from(source);
        MUST(!clBuildProgram(program, 0, NULL, options, NULL, NULL));
        return program;
    }
    cl_program header = from(strtok(strdup(source), "@")), units[2];
    const char *name = "given.h";
    for (int at = 0; at < 2; at++)
        MUST(!clCompileProgram(units[at] = from(strtok(NULL, "@")), 0, NULL, options, 1, &header, &name, NULL, NULL));
    return clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
}

static cl_program through_binary(cl_program program) {
    size_t size;
    MUST(!clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    MUST(!clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    MUST(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

static void launch(cl_uint dimensions, size_t offset, size_t global, size_t local) {
    size_t offsets[] = {offset, 0}, globals[] = {global, global}, locals[] = {local, local};
    MUST(!clEnqueueNDRangeKernel(queue, kernel, dimensions, offsets, globals, local ? locals : NULL, 0, NULL, NULL)); // launch
    MUST(!clFinish(queue));
    next = 0;
}

/* Commas stand for spaces. */
static void shell(char *command) {
    for (char *comma; (comma = strchr(command, ','));) *comma = ' ';
    MUST(!system(command));
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    MUST(!clGetPlatformIDs(1, &platform, NULL));
    MUST(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = build(argv[1], argv[2]);
    use(program);
    cl_mem last = NULL;
    for (int at = 3; at < argc; at++) {
        char name[16];
        long a = 0, b = 0, c = 0;
        sscanf(argv[at], "%15[^:]:%ld:%ld:%ld", name, &a, &b, &c);
#define STEP(word) else if (!strcmp(name, word))
        if (argv[at][0] == '!') shell(argv[at] + 1);
        STEP("buffer") pass_object(last = buffer(CL_MEM_READ_WRITE, a));
        STEP("read_only") pass_object(buffer(CL_MEM_READ_ONLY, a));
        STEP("write_only") pass_object(buffer(CL_MEM_WRITE_ONLY, a));
        STEP("same") pass_object(last);
        STEP("parent") last = buffer(CL_MEM_READ_WRITE, a);
        STEP("part") pass_object(clCreateSubBuffer(last, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4 * a, 4 * b}, NULL));
        STEP("null") pass_object(NULL);
        STEP("local") pass(a * sizeof(int), NULL);
        STEP("int") pass(sizeof(int), &(int){a});
        STEP("pair") pass(2 * sizeof(int), (int[]){a, b});
        STEP("image") pass_object(image(CL_MEM_READ_ONLY, a));
        STEP("written_image") pass_object(image(CL_MEM_WRITE_ONLY, a));
        STEP("sampler") pass_object(clCreateSampler(context, 0, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL));
        STEP("svm") { MUST(!clSetKernelArgSVMPointer(kernel, next++, shared(a) + b)); }
        STEP("linked_svm") {
            int *values = shared(a), *second = values + 2;
            MUST(!clEnqueueSVMMemcpy(queue, 1, values, &second, sizeof second, 0, NULL, NULL));
            MUST(!clSetKernelArgSVMPointer(kernel, next++, values));
        }
        STEP("rebuild") use(build(argv[1], argv[2]));
        STEP("binary") use(through_binary(program));
        STEP("run") launch(1, c, a, b);
        STEP("square") launch(2, c, a, b);
        STEP("wait") puts("waiting"), fflush(stdout), getchar();
        else MUST(!"a known step");
    }
    return 0;
}
