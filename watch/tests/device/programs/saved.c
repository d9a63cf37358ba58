// Usage: saved STEP... Launches with each kind of argument, for the layer to save.
#include "rig.h"

static const char *source =
    "typedef struct { int a; float b; } pair;\n"
    "kernel void mixed(global uchar *data, char small, pair both, local int *scratch, global int *none) { *data += 1; }\n"
    "kernel void three(global uchar *a, global uchar *b, global uchar *c) { *a += 1; }\n"
    "kernel void one(global uchar *data) { *data += 1; }\n"
    "kernel void wild(global uchar *data, long at) { data[at] = 1; }\n";

// Byte N of any memory starts as N modulo 251.
static unsigned char bytes[16384];

static cl_mem filled(cl_mem_flags flags, size_t size) {
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
}

static cl_mem part(cl_mem whole, size_t origin, size_t size) {
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, NULL);
}

static cl_kernel one(void) {
    cl_kernel kernel = kernel_named("one");
    SET(kernel, 0, filled(0, 8));
    return kernel;
}

static void values(void) {
    struct { int a; float b; } both = {7, 1.0f};
    cl_kernel kernel = kernel_named("mixed");
    SET(kernel, 0, filled(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, 300));
    SET(kernel, 1, (char)5);
    SET(kernel, 2, both);
    OK(clSetKernelArg(kernel, 3, 8, NULL));
    SET(kernel, 4, (cl_mem)NULL);
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, (size_t[]){3, 4}, (size_t[]){4, 1}, (size_t[]){2, 1}, 0, NULL, NULL)); // values
}

static void overlaps(void) {
    cl_kernel kernel = kernel_named("three");
    cl_mem whole = filled(0, 16384);
    SET(kernel, 0, part(whole, 4096, 1000));
    SET(kernel, 1, part(whole, 12288, 10));
    SET(kernel, 2, part(whole, 0, 4100));
    LAUNCH(kernel, 1);
}

static void image(void) {
    program = built("kernel void look(read_only image2d_t in, sampler_t how, global float4 *out) {\n"
                    "    *out = read_imagef(in, how, (int2)0);\n}", "-DLOOK");
    cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 5, 3};
    cl_kernel kernel = kernel_named("look");
    SET(kernel, 0, clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &shape, bytes, NULL));
    SET(kernel, 1, clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL));
    SET(kernel, 2, filled(0, 16));
    LAUNCH(kernel, 1);
}

static void svm(void) {
    cl_kernel kernel = kernel_named("three");
    unsigned char *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, 500, 0);
    OK(clEnqueueSVMMemcpy(queue, CL_FALSE, memory, bytes, 500, 0, NULL, NULL));
    OK(clSetKernelArgSVMPointer(kernel, 0, memory + 128));
    OK(clSetKernelArgSVMPointer(kernel, 1, memory));
    OK(clSetKernelArgSVMPointer(kernel, 2, memory));
    LAUNCH(kernel, 1);
}

static void usm(void) {
    cl_kernel kernel = kernel_named("one");
    unsigned char *memory = EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, 500, 0, NULL);
    OK(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_FALSE, memory, bytes, 500, 0, NULL, NULL));
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, memory + 128));
    LAUNCH(kernel, 1);
}

static void linked(void) {
    const char *texts[] = {"#include \"amount.h\"\nkernel void one(global uchar *data) { *data += amount(); }",
                           "uchar amount(void) { return STEP; }", "uchar amount(void);"};
    cl_program parts[3];
    for (int index = 0; index < 3; index++) parts[index] = clCreateProgramWithSource(context, 1, texts + index, NULL, NULL);
    OK(clCompileProgram(parts[0], 0, NULL, NULL, 1, parts + 2, &(const char *){"amount.h"}, NULL, NULL));
    OK(clCompileProgram(parts[1], 0, NULL, "-DSTEP=2", 0, NULL, NULL, NULL, NULL));
    MUST(program = clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL));
    for (int index = 0; index < 3; index++) OK(clReleaseProgram(parts[index]));
    cl_kernel kernel = one();
    LAUNCH(kernel, 1);
}

// Each launch is from a new build and a new kernel object.
static void sizes(void) {
    const size_t all[] = {1, 1, 2, 1, 3, 4, 5};
    for (int index = 0; index < 7; index++) {
        if (index < 2) program = built(source, NULL);
        cl_kernel kernel = one();
        LAUNCH(kernel, all[index]);
    }
}

// The data is written only when the user event is set, which the launch must not wait for.
static void behind_user_event(void) {
    cl_command_queue unordered = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), written;
    cl_kernel kernel = kernel_named("one");
    cl_mem data = BUFFER(8);
    unsigned char first;
    SET(kernel, 0, data);
    OK(clEnqueueWriteBuffer(unordered, data, CL_FALSE, 0, 8, bytes, 1, &gate, &written));
    LAUNCH_ON(unordered, kernel, 1, written, NULL);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    finish(unordered);
    OK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, 1, &first, 0, NULL, NULL));
    MUST(first == 1);
}

static void refused(void) {
    cl_kernel kernel = one();
    size_t huge = 1 << 30;
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &huge, &huge, 0, NULL, NULL) != CL_SUCCESS);
    LAUNCH(kernel, 1);
}

static void crashes(void) {
    cl_kernel kernel = kernel_named("wild");
    SET(kernel, 0, filled(0, 8));
    SET(kernel, 1, 1L << 44);
    LAUNCH(kernel, 1);
}

static void binary(void) {
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *code = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof code, &code, NULL));
    program = clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&code, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = one();
    LAUNCH(kernel, 1);
    LAUNCH(kernel, 1);
}

static void stored_pointer(void) {
    cl_kernel kernel = one();
    void *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, 8, 0);
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof memory, &memory));
    LAUNCH(kernel, 1);
}

static void recorded(void) {
    cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
    OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, one(), 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL, NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
}

int main(int argc, char **argv) {
    const struct step steps[] = {
        STEP(values), STEP(overlaps), STEP(image), STEP(svm), STEP(usm), STEP(linked), STEP(sizes), STEP(behind_user_event),
        STEP(refused), STEP(crashes), STEP(binary), STEP(stored_pointer), STEP(recorded), {0},
    };
    for (size_t at = 0; at < sizeof bytes; at++) bytes[at] = at % 251;
    start(source);
    run_steps(steps, argv + 1);
    finish(queue);
}
