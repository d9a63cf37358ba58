// Usage: overruns wrong|right STEP... Each step writes just outside its memory, or just inside.
#include "rig.h"

static const char *source =
    "kernel void poke(global int *bins, int at) { bins[at] = 1; }\n"
    "kernel void innocent(global int *bins, int at) { bins[at] = 2; }\n"
    "kernel void poke_byte(global uchar *bytes, int at) { bytes[at] = 0; }\n"
    "kernel void count(global const int *values, global int *bins) { bins[values[get_global_id(0)]] = 1; }\n"
    "kernel void copy(global const int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0)]; }\n"
    "kernel void sixth(global int *a, global int *b, global int *c, global int *d, global int *e,\n"
    "                  global float4 *f, int at) { f[at] = 1; }\n"
    "kernel void follow(global ulong *address, int at) { ((global int *)*address)[at] = 1; }\n";

// 1 in the wrong program, and 0 in its twin.
static int over;

static cl_kernel aimed(const char *name, cl_mem buffer, int at) {
    cl_kernel kernel = kernel_named(name);
    SET(kernel, 0, buffer);
    SET(kernel, 1, at);
    return kernel;
}

static void element_past(void) {
    cl_mem bins = BUFFER(400); // bins
    cl_kernel kernel = aimed("poke", bins, 99 + over);
    LAUNCH(kernel, 1); // element_past
}

static void element_before(void) {
    cl_kernel kernel = aimed("poke", BUFFER(400), -over);
    LAUNCH(kernel, 1); // element_before
}

static void byte_past(void) {
    cl_kernel kernel = aimed("poke_byte", BUFFER(4096), 4095 + over);
    LAUNCH(kernel, 1); // byte_past
}

static void byte_before(void) {
    cl_kernel kernel = aimed("poke_byte", BUFFER(1), -over);
    LAUNCH(kernel, 1); // byte_before
}

static void odd_size(void) {
    char bytes[11] = {0};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, 11, bytes, NULL);
    cl_kernel kernel = aimed("poke", buffer, 1 + over);
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL)); // odd_size
}

static void from_data(void) {
    int values[256] = {[130] = 99 + over};
    cl_kernel kernel = kernel_named("count");
    SET(kernel, 0, clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL));
    SET(kernel, 1, BUFFER(400));
    LAUNCH(kernel, 256); // from_data
}

static void late(void) {
    cl_mem bins = BUFFER(400);
    cl_kernel kernel = aimed("poke", bins, 0), next = aimed("innocent", bins, 99);
    for (int launch = 1; launch <= 60; launch++) {
        SET(kernel, 1, 99 + (launch >= 50) * over);
        LAUNCH(kernel, 1); // late
        LAUNCH(next, 1);
    }
}

static void zone_to_zone(void) {
    cl_kernel kernel = kernel_named("copy");
    SET(kernel, 0, BUFFER(256));
    SET(kernel, 1, BUFFER(256));
    LAUNCH(kernel, 64 + 2 * over); // zone_to_zone
}

static void many_buffers(void) {
    cl_kernel kernel = kernel_named("sixth");
    for (int index = 0; index < 6; index++) SET(kernel, index, BUFFER(160));
    SET(kernel, 6, 9 + over);
    LAUNCH(kernel, 1); // many_buffers
}

static void sub_buffer(void) {
    cl_buffer_region last_part = {4096, 400};
    cl_mem part = clCreateSubBuffer(BUFFER(4496), 0, CL_BUFFER_CREATE_TYPE_REGION, &last_part, NULL);
    cl_kernel kernel = aimed("poke", part, 99 + over);
    LAUNCH(kernel, 1); // sub_buffer
}

static void svm(void) {
    cl_kernel kernel = kernel_named("poke");
    int *bins = clSVMAlloc(context, CL_MEM_READ_WRITE, 400, 0);
    OK(clSetKernelArgSVMPointer(kernel, 0, bins));
    SET(kernel, 1, 99 + over);
    LAUNCH(kernel, 1); // svm_past
    SET(kernel, 1, -over);
    cl_event event;
    LAUNCH_ON(queue, kernel, 1, (cl_event)NULL, &event); // svm_before
    OK(clWaitForEvents(1, &event));
    clSVMFree(context, bins);
}

// The launch that has the SVM itself is innocent.
static void buffer_over_svm(void) {
    void *bins = clSVMAlloc(context, CL_MEM_READ_WRITE, 400, 0);
    cl_kernel harmless = aimed("innocent", NULL, 0);
    cl_kernel kernel = aimed("poke", clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 400, bins, NULL), 99 + over);
    OK(clSetKernelArgSVMPointer(harmless, 0, bins));
    LAUNCH(harmless, 1);
    LAUNCH(kernel, 1); // buffer_over_svm
    LAUNCH(harmless, 1);
}

static void indirect(void) {
    cl_kernel kernel = kernel_named("follow");
    void *bins = clSVMAlloc(context, CL_MEM_READ_WRITE, 400, 0);
    SET(kernel, 0, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof bins, &bins, NULL));
    SET(kernel, 1, 99 + over);
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof bins, &bins));
    LAUNCH(kernel, 1); // indirect
    OK(clEnqueueSVMFree(queue, 1, &bins, NULL, NULL, 0, NULL, NULL));
}

static void usm(void) {
    void *on_host = EXTENSION(clHostMemAllocINTEL)(context, NULL, 400, 0, NULL);
    void *on_device = EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, 400, 0, NULL);
    void *shared = EXTENSION(clSharedMemAllocINTEL)(context, device, NULL, 400, 0, NULL);
    cl_kernel kernel = kernel_named("poke");
    SET(kernel, 1, 99 + over);
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, on_host));
    LAUNCH(kernel, 1); // usm_host
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, on_device));
    LAUNCH(kernel, 1); // usm_device
    SET(kernel, 1, -over);
    OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, shared));
    LAUNCH(kernel, 1); // usm_shared
    finish(queue);
    OK(EXTENSION(clMemFreeINTEL)(context, on_host));
    OK(EXTENSION(clMemBlockingFreeINTEL)(context, on_device));
    OK(EXTENSION(clMemFreeINTEL)(context, shared));
}

#define RECORD(commands, kernel, properties, handle) \
    OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, properties, kernel, 1, NULL, &(size_t){1}, \
                                            &(size_t){1}, 0, NULL, NULL, handle))

static void replay(void) {
    cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
    cl_kernel first = aimed("innocent", BUFFER(400), 0), second = aimed("poke", BUFFER(400), 99 + over);
    RECORD(commands, first, NULL, NULL);
    RECORD(commands, second, NULL, NULL); // replay
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
}

static void changed_replay(void) {
    cl_command_buffer_properties_khr mutable[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &queue, mutable, NULL);
    cl_kernel kernel = aimed("poke", BUFFER(800), 99 + over);
    cl_mutable_command_khr handle;
    RECORD(commands, kernel, NULL, &handle); // changed_replay
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    cl_mem smaller = BUFFER(400);
    cl_mutable_dispatch_arg_khr argument = {0, sizeof smaller, &smaller};
    cl_mutable_dispatch_config_khr change = {.command = handle, .num_args = 1, .arg_list = &argument};
    cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
    OK(EXTENSION(clUpdateMutableCommandsKHR)(commands, 1, &type, &(const void *){&change}));
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
}

// The second of three launches, each of which waits for the one before, is the wrong one. None starts
// before all are enqueued, so only their events can tell them apart.
#define CHAIN(one, other) \
    cl_mem bins = BUFFER(400); \
    cl_kernel harmless = aimed("innocent", bins, 0), kernel = aimed("poke", bins, 99 + over); \
    cl_event gate = clCreateUserEvent(context, NULL), first, second; \
    LAUNCH_ON(one, harmless, 1, gate, &first); \
    OK(clFlush(one)); \
    LAUNCH_ON(other, kernel, 1, first, &second); \
    OK(clFlush(other)); \
    LAUNCH_ON(one, harmless, 1, second, NULL); \
    OK(clSetUserEventStatus(gate, CL_COMPLETE)); \
    finish(one); \
    finish(other)

static cl_command_queue unordered_queue(void) {
    return clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
}

static void two_queues(void) {
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    CHAIN(queue, other); // two_queues
}

static void out_of_order(void) {
    cl_command_queue unordered = unordered_queue();
    CHAIN(unordered, unordered); // out_of_order
}

static void barriers(void) {
    cl_command_queue unordered = unordered_queue();
    cl_mem bins = BUFFER(400);
    cl_kernel harmless = aimed("innocent", bins, 0), kernel = aimed("poke", bins, 99 + over);
    LAUNCH_ON(unordered, kernel, 1, (cl_event)NULL, NULL); // barriers
    OK(clEnqueueBarrierWithWaitList(unordered, 0, NULL, NULL));
    LAUNCH_ON(unordered, harmless, 1, (cl_event)NULL, NULL);
    finish(unordered);
}

static void two_devices(void) {
    cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[1024];
    cl_uint count;
    OK(clCreateSubDevices(device, one_unit, 1024, parts, &count));
    MUST(count >= 2);
    MUST(context = clCreateContext(NULL, 2, parts, NULL, NULL, NULL));
    program = built(source, NULL);
    cl_command_queue one = clCreateCommandQueue(context, parts[0], 0, NULL);
    cl_command_queue other = clCreateCommandQueue(context, parts[1], 0, NULL);
    CHAIN(one, other); // two_devices
}

static void at_once(void) {
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem bins = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 400, (int[100]){0}, NULL);
    cl_kernel harmless = aimed("innocent", bins, 0), kernel = aimed("poke", bins, 99 + over);
    LAUNCH(harmless, 1);
    finish(queue);
    cl_event gate = clCreateUserEvent(context, NULL);
    LAUNCH_ON(queue, harmless, 1, gate, NULL); // at_once_harmless
    LAUNCH_ON(other, kernel, 1, gate, NULL); // at_once
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    finish(other);
}

static void *in_thread(void *kernel) {
    for (int round = 0; round < 200; round++) LAUNCH(kernel, 1); // threads
    return NULL;
}

static void threads(void) {
    pthread_t all[4];
    for (int index = 0; index < 4; index++) {
        cl_kernel kernel = index == 2 ? aimed("poke", BUFFER(400), 99 + over) : aimed("innocent", BUFFER(400), 99);
        MUST(!pthread_create(all + index, NULL, in_thread, kernel));
    }
    for (int index = 0; index < 4; index++) pthread_join(all[index], NULL);
}

// The host writes through a mapping, which on a CPU is the buffer itself.
static void scribble(cl_mem buffer) {
    cl_kernel kernel = aimed("innocent", buffer, 0);
    LAUNCH(kernel, 1);
    int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 400, 0, NULL, NULL, NULL);
    mapped[99 + over] = 1;
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    finish(queue);
}

static void host_before_launch(void) {
    cl_mem buffer = BUFFER(400); // host_before_launch
    scribble(buffer);
    cl_kernel kernel = aimed("innocent", buffer, 0);
    LAUNCH(kernel, 1);
}

static void host_over_svm(void) {
    void *bins = clSVMAlloc(context, CL_MEM_READ_WRITE, 400, 0); // host_over_svm
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 400, bins, NULL);
    scribble(buffer);
    cl_kernel kernel = aimed("innocent", buffer, 0);
    LAUNCH(kernel, 1);
}

static void host_before_release(void) {
    cl_mem buffer = BUFFER(400); // host_before_release
    scribble(buffer);
    OK(clReleaseMemObject(buffer));
}

static void host_before_exit(void) {
    scribble(BUFFER(400)); // host_before_exit
}

// Nothing tells the layer that the launch has ended.
static void then_abort(void) {
    cl_kernel kernel = aimed("poke", BUFFER(400), 0);
    LAUNCH(kernel, 1);
    finish(queue);
    SET(kernel, 1, 99 + over);
    LAUNCH(kernel, 1); // then_abort
    OK(clFlush(queue));
    abort();
}

static void CL_CALLBACK kill_process(cl_event event, cl_int status, void *data) {
    _exit(7);
}

static void then_kill(void) {
    cl_kernel kernel = aimed("poke", BUFFER(400), 99 + over);
    cl_event gate = clCreateUserEvent(context, NULL), marker;
    LAUNCH_ON(queue, kernel, 1, gate, NULL); // then_kill
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    OK(clSetEventCallback(marker, CL_COMPLETE, kill_process, NULL));
    OK(clFlush(queue));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    for (;;) pause();
}

static void host_memory(void) {
    static _Alignas(4096) int bins[2][1024];
    for (int index = 0; index < 2; index++) {
        cl_kernel kernel = aimed("poke", clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 400, bins[index], NULL), 0);
        LAUNCH(kernel, 1);
        LAUNCH(kernel, 1);
    }
}

static void unknown_function(void) {
    MUST(clGetExtensionFunctionAddressForPlatform(platform, "clUnheardOfMOCK"));
}

int main(int argc, char **argv) {
    const struct step steps[] = {
        STEP(element_past), STEP(element_before), STEP(byte_past), STEP(byte_before), STEP(odd_size),
        STEP(from_data), STEP(late), STEP(zone_to_zone), STEP(many_buffers), STEP(sub_buffer), STEP(svm),
        STEP(indirect), STEP(usm), STEP(replay), STEP(changed_replay), STEP(two_queues), STEP(out_of_order),
        STEP(barriers), STEP(two_devices), STEP(at_once), STEP(threads), STEP(host_before_launch),
        STEP(host_before_release), STEP(host_before_exit), STEP(then_abort), STEP(then_kill),
        STEP(host_memory), STEP(unknown_function), STEP(buffer_over_svm), STEP(host_over_svm), {0},
    };
    over = !strcmp(argv[1], "wrong");
    start(source);
    run_steps(steps, argv + 2);
    finish(queue);
}
