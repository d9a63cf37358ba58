// Usage: deaths STEP. Launches that crash, fault or hang, and innocent ones beside a crash.
#include "rig.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

static const char *source =
    "kernel void before(global int *out) { *out = 1; }\n"
    "kernel void after(global int *out) { *out = 2; }\n"
    "kernel void wild(global int *out, long stride, float value) { out[get_global_id(0) * stride] = value; }\n"
    "kernel void spin(volatile global int *flag, local int *unused) { while (!*flag) {} }\n";

static cl_kernel with_buffer(const char *name) {
    cl_kernel kernel = kernel_named(name);
    SET(kernel, 0, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, (int[64]){0}, NULL));
    return kernel;
}

static void between_innocents(cl_long stride) {
    cl_kernel before = with_buffer("before"), wild = with_buffer("wild"), after = with_buffer("after");
    cl_mem other = BUFFER(4);
    SET(wild, 1, stride);
    SET(wild, 2, 1.5f);
    LAUNCH(before, 1);
    OK(clEnqueueNDRangeKernel(queue, wild, 1, NULL, &(size_t){64}, &(size_t){8}, 0, NULL, NULL)); // wild
    clEnqueueNDRangeKernel(queue, after, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    int value, read = clEnqueueReadBuffer(queue, other, CL_TRUE, 0, 4, &value, 0, NULL, NULL); // read
    printf("%s\n", read || clFinish(queue) ? "failed" : "ended");
    clFinish(queue);
}

static void wild(void) { between_innocents(1L << 40); }
static void tame(void) { between_innocents(1); }

static cl_kernel spinner(void) {
    cl_kernel spin = with_buffer("spin");
    OK(clSetKernelArg(spin, 1, 64, NULL));
    return spin;
}

// A second launch that is never to start follows each.
static void start_spinning(cl_command_queue on) {
    cl_kernel before = with_buffer("before"), spin = spinner(), after = with_buffer("after");
    cl_event event;
    LAUNCH_ON(on, before, 1, (cl_event)NULL, &event);
    OK(clWaitForEvents(1, &event));
    LAUNCH_ON(on, spin, 1, (cl_event)NULL, NULL); // spin
    LAUNCH_ON(on, after, 1, (cl_event)NULL, NULL);
    OK(clFlush(on));
}

static void hang(void) {
    start_spinning(queue);
    puts("waiting");
    finish(queue);
}

// As Python does, whose handler only sets a flag.
static void ignore_interrupts(void) { signal(SIGINT, SIG_IGN); }

static volatile sig_atomic_t is_interrupted;
static void note_interrupt(int signal) { is_interrupted = 1; }

static void handle_an_interrupt(void) {
    signal(SIGINT, note_interrupt);
    tame();
    puts("waiting");
    while (!is_interrupted) usleep(10000);
}

static void hang_twice(void) {
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel spin = spinner();
    start_spinning(queue);
    LAUNCH_ON(other, spin, 1, (cl_event)NULL, NULL); // other_spin
    puts("waiting");
    finish(other);
}

static void idle(void) {
    tame();
    puts("waiting");
    for (;;) pause();
}

static void *crash(void *nowhere) {
    *(volatile int *)nowhere = 1;
    return NULL;
}

static void host_crash(void) {
    start_spinning(queue);
    crash(NULL);
}

static void thread_crash(void) {
    pthread_t thread;
    start_spinning(queue);
    MUST(!pthread_create(&thread, NULL, crash, NULL));
    finish(queue);
}

// As in a language that compiles at run time, the code is in no library.
static void *crash_in_generated_code(void *unused) {
    char *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MUST(code != MAP_FAILED);
    // That is an illegal instruction on x86-64 and on AArch64.
    memcpy(code, "\x0f\x0b", 2);
    OK(mprotect(code, 4096, PROT_READ | PROT_EXEC));
    return ((void *(*)(void))code)();
}

static void generated_crash(void) {
    pthread_t thread;
    start_spinning(queue);
    MUST(!pthread_create(&thread, NULL, crash_in_generated_code, NULL));
    finish(queue);
}

static sigjmp_buf recovery;
static void recover(int signal) { siglongjmp(recovery, 1); }

static void own_handler(void) {
    signal(SIGSEGV, recover);
    tame();
    if (!sigsetjmp(recovery, 1)) crash(NULL);
    puts("recovered");
}

int main(int argc, char **argv) {
    const struct step steps[] = {
        STEP(wild), STEP(tame), STEP(hang), STEP(ignore_interrupts), STEP(hang_twice), STEP(idle),
        STEP(host_crash), STEP(thread_crash), STEP(generated_crash), STEP(own_handler),
        STEP(handle_an_interrupt), {0},
    };
    start(source);
    run_steps(steps, argv + 1);
}
