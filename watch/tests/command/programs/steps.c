/* Takes the steps that its arguments name. It builds no kernel, so it is quick. The tests find lines by
   their comments. */
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_context context;
static cl_command_queue queue;

static cl_mem make_buffer(void) {
    return clCreateBuffer(context, CL_MEM_READ_WRITE, 4, NULL, NULL); // leak
}

static void fail(void) {
    clCreateBuffer(context, CL_MEM_READ_WRITE, 0, NULL, NULL); // failure
}

static void write_while_mapped(void) {
    cl_mem buffer = make_buffer();
    void *at = clEnqueueMapBuffer(queue, buffer, 1, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL); // map
    clEnqueueWriteBuffer(queue, buffer, 1, 0, 4, "abc", 0, NULL, NULL); // error
    clEnqueueUnmapMemObject(queue, buffer, at, 0, NULL, NULL);
    clFinish(queue);
    clReleaseMemObject(buffer);
}

static void read_unfilled(void) {
    char bytes[4];
    cl_mem buffer = make_buffer();
    clEnqueueReadBuffer(queue, buffer, 1, 0, 4, bytes, 0, NULL, NULL); // suspicion
    clReleaseMemObject(buffer);
}

static void fail_in_children(int count) {
    for (int child = 0; child < count; child++)
        if (fork() == 0) {
            clCreateBuffer(context, CL_MEM_READ_WRITE, 0, NULL, NULL); // child
            _exit(0);
        }
    while (wait(NULL) > 0) {}
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    int status = 0;
    setbuf(stdout, NULL);
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    while (*++argv) {
#define STEP(name) if (!strcmp(*argv, name))
        STEP("failure") fail(); // caller
        STEP("error") write_while_mapped();
        STEP("suspicion") read_unfilled();
        STEP("leak") make_buffer();
        STEP("repeat") for (int left = atoi(*++argv); left--;) fail();
        STEP("children") fail_in_children(atoi(*++argv));
        STEP("close") for (int descriptor = 0; descriptor < 1024; descriptor++) close(descriptor);
        STEP("signal") raise(atoi(*++argv));
        STEP("exit") status = atoi(*++argv);
        STEP("say") puts(*++argv);
        STEP("wait") getchar();
    }
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return status;
}
