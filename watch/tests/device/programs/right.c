// Usage: right STEP... Right programs that extra commands could block or confuse. Each prints what it sees.
#include "rig.h"
#include <semaphore.h>
#include <sys/wait.h>

static const char *source =
    "kernel void add(global int *sum) { *sum += 1; }\n"
    "kernel void add_too(global int *sum) { *sum += 1; }\n"
    "kernel void slow(global float *x) { float y = *x; for (int i = 0; i < 200000; i++) y = y * y - 1; *x = y; }\n"
    // A replay has the flag at another address, and so does not spin until its limit.
    "kernel void await(volatile global int *flag, ulong at) { while ((ulong)flag == at && !atomic_or(flag, 0)) {} }\n";

struct counter { cl_kernel kernel; cl_mem sum; };

static struct counter counter(const char *name) {
    struct counter made = {kernel_named(name), BUFFER(4)};
    OK(clEnqueueWriteBuffer(queue, made.sum, CL_TRUE, 0, 4, &(int){0}, 0, NULL, NULL));
    // A blocking write need not have reached the buffer for other queues.
    finish(queue);
    SET(made.kernel, 0, made.sum);
    return made;
}

static void print(const char *what, cl_command_queue on, struct counter it) {
    int sum;
    OK(clEnqueueReadBuffer(on, it.sum, CL_TRUE, 0, 4, &sum, 0, NULL, NULL));
    printf("%s: %d\n", what, sum);
}

// More launches than a page of the log has slots, and meanwhile all else that the layer adds to.
static void behind_user_event(void) {
    struct counter held = counter("add"), free = counter("add_too");
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    LAUNCH_ON(queue, held.kernel, 1, gate, NULL);
    for (int launch = 0; launch < 300; launch++) LAUNCH(held.kernel, 1);
    LAUNCH_ON(other, free.kernel, 1, (cl_event)NULL, NULL);
    print("beside", other, free);
    OK(clReleaseMemObject(free.sum));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    print("behind", queue, held);
}

static void failed_user_event(void) {
    struct counter it = counter("add");
    cl_command_queue doomed = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), event;
    LAUNCH_ON(doomed, it.kernel, 1, gate, &event);
    OK(clSetUserEventStatus(gate, -1));
    printf("the wait fails: %d\n", clWaitForEvents(1, &event) != CL_SUCCESS);
    LAUNCH(it.kernel, 1);
    print("afterwards", queue, it);
}

static void queues_wait_for_each_other(void) {
    struct counter it = counter("add");
    cl_command_queue both[2] = {queue, clCreateCommandQueue(context, device, 0, NULL)};
    cl_event last = NULL;
    for (int launch = 0; launch < 40; launch++) {
        cl_event before = last;
        LAUNCH_ON(both[launch % 2], it.kernel, 1, before, &last);
        OK(clFlush(both[launch % 2]));
        if (before) OK(clReleaseEvent(before));
    }
    print("in turns", both[1], it);
}

static sem_t called;

static void CL_CALLBACK launch_now(cl_event event, cl_int status, void *kernel) {
    LAUNCH(kernel, 1);
    sem_post(&called);
}

// As the first step, this is the launch that has the checking kernel built.
static void from_callback(void) {
    struct counter it = counter("add");
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), marker;
    sem_init(&called, 0, 0);
    OK(clEnqueueMarkerWithWaitList(other, 1, &gate, &marker));
    OK(clSetEventCallback(marker, CL_COMPLETE, launch_now, it.kernel));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(other));
    while (sem_wait(&called)) {}
    print("from a callback", queue, it);
}

// The kernel runs until the host lets it go, as one that reads a host pipe does.
static void waits_for_host(void) {
    static _Alignas(4096) volatile int flag[1024];
    struct counter it = counter("add");
    cl_kernel await = kernel_named("await");
    SET(await, 0, clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof flag, (void *)flag, NULL));
    SET(await, 1, (cl_ulong)flag);
    LAUNCH(it.kernel, 1);
    LAUNCH(await, 1);
    OK(clFlush(queue));
    LAUNCH(it.kernel, 1);
    OK(clReleaseMemObject(BUFFER(64)));
    flag[0] = 1;
    print("let go", queue, it);
}

static void own_event(void) {
    struct counter it = counter("slow");
    cl_command_queue timed = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_event event;
    cl_command_type type;
    cl_command_queue owner;
    cl_ulong began, ended;
    LAUNCH_ON(timed, it.kernel, 1, (cl_event)NULL, &event);
    OK(clWaitForEvents(1, &event));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof owner, &owner, NULL));
    int status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof began, &began, NULL);
    status |= clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof ended, &ended, NULL);
    // No processor does 200,000 dependent steps in 50 microseconds.
    printf("event: type %x, own queue %d, long %d\n", type, owner == timed, !status && ended - began > 50000);
}

static void refused_launches(void) {
    struct counter it = counter("add");
    cl_event event = (cl_event)1;
    size_t one = 1, huge = 1 << 30;
    printf("refused: %d", clEnqueueNDRangeKernel(queue, it.kernel, 1, NULL, &huge, &huge, 0, NULL, &event));
    printf(" %d", clEnqueueNDRangeKernel(queue, it.kernel, 4, NULL, (size_t[]){1, 1, 1, 1}, NULL, 0, NULL, NULL));
    printf(" %d", clEnqueueNDRangeKernel(queue, kernel_named("add"), 1, NULL, &one, NULL, 0, NULL, NULL));
    printf(", event untouched %d\n", event == (cl_event)1);
    LAUNCH(it.kernel, 1);
    print("afterwards", queue, it);
}

static void CL_CALLBACK post_for_memory(cl_mem memory, void *data) { sem_post(&called); }
static void CL_CALLBACK post_for_context(cl_context it, void *data) { sem_post(&called); }

static void buffer_outlives_parts(void) {
    cl_mem whole = BUFFER(8192), parent;
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, 4}, NULL);
    cl_kernel kernel = kernel_named("add");
    sem_init(&called, 0, 0);
    OK(clSetMemObjectDestructorCallback(whole, post_for_memory, NULL));
    OK(clReleaseMemObject(whole));
    SET(kernel, 0, part);
    LAUNCH(kernel, 1);
    finish(queue);
    OK(clGetMemObjectInfo(part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL));
    printf("parent: same %d, destroyed early %d\n", parent == whole, !sem_trywait(&called));
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(part));
    while (sem_wait(&called)) {}
}

// It must be the last step.
static void context_ends(void) {
    OK(clReleaseProgram(program));
    MUST(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = built(source, NULL);
    struct counter it = counter("add");
    cl_event event;
    sem_init(&called, 0, 0);
    OK(clSetContextDestructorCallback(context, post_for_context, NULL));
    LAUNCH(it.kernel, 1);
    finish(queue);
    LAUNCH_ON(queue, it.kernel, 1, (cl_event)NULL, &event);
    OK(clFlush(queue));
    OK(clReleaseEvent(event) | clReleaseKernel(it.kernel) | clReleaseMemObject(it.sum) | clReleaseProgram(program));
    OK(clReleaseCommandQueue(queue) | clReleaseContext(context));
    while (sem_wait(&called)) {}
    puts("the context has ended");
}

static void forks(void) {
    struct counter it = counter("add");
    int status;
    LAUNCH(it.kernel, 1);
    print("before the fork", queue, it);
    if (!fork()) *(volatile int *)NULL = 1;
    wait(&status);
    LAUNCH(it.kernel, 1);
    print("after the child's crash", queue, it);
}

static void CL_CALLBACK post_for_event(cl_event event, cl_int status, void *data) { sem_post(&called); }

// No call waits for the first launch. The user events are meant to get the address of its event.
static void events_of_two_contexts(void) {
    cl_context second = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue on_second = clCreateCommandQueue(second, device, 0, NULL);
    cl_program of_second = clCreateProgramWithSource(second, 1, &source, NULL, NULL);
    OK(clBuildProgram(of_second, 0, NULL, NULL, NULL, NULL));
    struct counter it = {clCreateKernel(of_second, "add", NULL), clCreateBuffer(second, CL_MEM_COPY_HOST_PTR, 4, &(int){0}, NULL)};
    SET(it.kernel, 0, it.sum);
    struct counter first = counter("add");
    sem_init(&called, 0, 0);
    for (int round = 0; round < 50; round++) {
        cl_event go = clCreateUserEvent(context, NULL), event, filled, gates[16];
        LAUNCH_ON(queue, first.kernel, 1, go, &event);
        // A driver may keep a buffer's last event.
        OK(clEnqueueFillBuffer(queue, first.sum, &round, 4, 0, 4, 0, NULL, &filled));
        OK(clSetEventCallback(filled, CL_COMPLETE, post_for_event, NULL));
        OK(clFlush(queue));
        OK(clSetUserEventStatus(go, CL_COMPLETE));
        while (sem_wait(&called)) {}
        usleep(2000);
        OK(clReleaseEvent(event));
        for (int at = 0; at < 16; at++) OK(clSetUserEventStatus(gates[at] = clCreateUserEvent(second, NULL), CL_COMPLETE));
        OK(clEnqueueNDRangeKernel(on_second, it.kernel, 1, NULL, &(size_t){1}, NULL, 16, gates, NULL));
        finish(on_second);
    }
    print("in the second context", on_second, it);
}

static void buffer_over_svm(void) {
    for (cl_uint alignment = 0; alignment <= 128; alignment += 128) {
        int *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, 400, alignment), sum;
        MUST(memory && (size_t)memory % 128 == 0);
        OK(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, &(int){5}, 4, 0, NULL, NULL));
        cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 400, memory, NULL), parent;
        cl_bool is_svm;
        size_t offset;
        void *host;
        OK(clGetMemObjectInfo(buffer, CL_MEM_USES_SVM_POINTER, sizeof is_svm, &is_svm, NULL));
        OK(clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof offset, &offset, NULL));
        OK(clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, &host, NULL));
        OK(clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL));
        cl_kernel kernel = kernel_named("add");
        SET(kernel, 0, buffer);
        LAUNCH(kernel, 1);
        OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &sum, memory, 4, 0, NULL, NULL));
        printf("over SVM: %d, offset %zu, host %d, parent %d, sum %d\n", is_svm, offset, host == memory, !!parent, sum);
        cl_int status;
        cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){256, 4}, &status);
        if (part) OK(clGetMemObjectInfo(part, CL_MEM_OFFSET, sizeof offset, &offset, NULL) || clReleaseMemObject(part));
        printf("its part: %d, offset %zu\n", status, offset);
        cl_mem longer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 404, memory, &status);
        printf("too long: %d\n", status);
        if (longer) OK(clReleaseMemObject(longer));
        OK(clReleaseKernel(kernel) | clReleaseMemObject(buffer));
        finish(queue);
        clSVMFree(context, memory);
    }
}

int main(int argc, char **argv) {
    const struct step steps[] = {
        STEP(behind_user_event), STEP(failed_user_event), STEP(queues_wait_for_each_other), STEP(from_callback),
        STEP(waits_for_host), STEP(own_event), STEP(refused_launches), STEP(buffer_outlives_parts),
        STEP(context_ends), STEP(forks), STEP(events_of_two_contexts), STEP(buffer_over_svm), {0},
    };
    start(source);
    run_steps(steps, argv + 1);
}
