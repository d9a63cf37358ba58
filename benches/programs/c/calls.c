/* core_calls.rs and the extension calls of our_calls.rs, as C has them. */
#define CL_TARGET_OPENCL_VERSION 110
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>
#include <stdlib.h>

typedef cl_int old_copy_t(cl_command_buffer_khr, cl_command_queue, cl_mem, cl_mem, size_t, size_t,
                          size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *,
                          cl_mutable_command_khr *);

struct arguments {
    clFinalizeCommandBufferKHR_fn finalize;
    clCommandCopyBufferKHR_fn copy;
    old_copy_t *old_copy;
    clEnqueueMemcpyINTEL_fn memcpy;
    cl_command_queue queue;
    cl_bool blocking;
    void *host;
    cl_command_buffer_khr commands;
    const cl_command_properties_khr *properties;
    cl_mem buffer;
    size_t offset, size;
};

/* Adding 1 keeps the call from becoming a jump. */
#define PROBES(name, type, call) \
    __attribute__((noipa)) cl_int name##_single(type a) { return call + 1; } \
    __attribute__((noipa)) cl_int name##_loop(type a, size_t count) { \
        cl_int sum = 0; \
        while (count--) sum += call; \
        return sum; \
    }

PROBES(core, cl_command_queue, clFlush(a))
PROBES(finalize, const struct arguments *, a->finalize(a->commands))
PROBES(memcpy, const struct arguments *,
       a->memcpy(a->queue, a->blocking, a->host, a->host, a->size, 0, NULL, NULL))
PROBES(copy, const struct arguments *,
       a->copy(a->commands, NULL, a->properties, a->buffer, a->buffer, 0, a->offset, a->size, 0,
               NULL, NULL, NULL))
PROBES(old_copy, const struct arguments *,
       a->old_copy(a->commands, NULL, a->buffer, a->buffer, 0, a->offset, a->size, 0, NULL, NULL, NULL))

#define RUN(name, argument) \
    if (name##_loop(argument, count)) return 1; \
    for (size_t i = 0; i < count; i++) \
        if (name##_single(argument) != 1) return 1

int main(int argc, char **argv) {
    size_t count = atoi(argv[1]);
    struct arguments a = {
        clGetExtensionFunctionAddress("clFinalizeCommandBufferKHR"),
        clGetExtensionFunctionAddress("clCommandCopyBufferKHR"),
        clGetExtensionFunctionAddress("clCommandCopyBufferKHR"),
        clGetExtensionFunctionAddress("clEnqueueMemcpyINTEL"),
    };
    RUN(core, NULL);
    RUN(finalize, &a);
    RUN(memcpy, &a);
    RUN(copy, &a);
    RUN(old_copy, &a);
}
