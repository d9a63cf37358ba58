/* Makes a call fail, in the surroundings that its argument names. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void CL_CALLBACK leave(cl_mem buffer, void *data) { exit(0); }

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_DFL);
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    if (!strcmp(argv[1], "closed") || !strcmp(argv[1], "all closed")) {
        for (int it = 2; it < (argv[1][0] == 'a' ? 1024 : 3); it++) close(it);
        // Each of these numbers may have been the layer's.
        while (open(argv[2], O_WRONLY | O_CREAT | O_APPEND, 0600) < 600 && argv[1][0] == 'a');
    }
    if (!strcmp(argv[1], "callback")) {
        cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
        clSetMemObjectDestructorCallback(buffer, leave, NULL);
        clReleaseMemObject(buffer);
        return 1;
    }
    if (!strcmp(argv[1], "daemon")) {
        struct stat errors, other;
        int status;
        fstat(2, &errors);
        if (fork()) return wait(&status) < 0 || status || clReleaseContext(context);
        for (int it = 0; it < 3; it++) close(it);
        for (int it = 0; it < 1024; it++)
            if (!fstat(it, &other) && other.st_dev == errors.st_dev && other.st_ino == errors.st_ino) _exit(1);
        _exit(0);
    }
    errno = EDOM;
    clFinish(NULL);
    printf("errno %s\n", errno == EDOM ? "stays" : strerror(errno));
    return clReleaseContext(context);
}
