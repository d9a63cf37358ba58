// A layer below ours that gives PoCL what no CPU driver shows. MOCK names the faults:
//   gpu          The platform has another name, and the device keeps its own copy of the host's memory.
//   fault        A launch of `wild` kills the device, as on NVIDIA.
//   no_build     The checking kernel does not build.
//   short        No buffer of more than 8,192 bytes can be made.
//   separate     The devices are GPUs that do not share their memory.
//   strict       A launch may not wait for an event of another context, as on Intel's driver.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch next, own;
static int has_faulted;

static int has(const char *fault) { return strstr(getenv("MOCK"), fault) != NULL; }

static cl_int get_platform_info(cl_platform_id it, cl_platform_info key, size_t size, void *value, size_t *written) {
    return next.clGetPlatformInfo(it, key == CL_PLATFORM_NAME && has("gpu") ? CL_PLATFORM_VENDOR : key, size, value, written);
}

static cl_int get_device_info(cl_device_id it, cl_device_info key, size_t size, void *value, size_t *written) {
    cl_int status = next.clGetDeviceInfo(it, key, size, value, written);
    if (!status && value && has("separate")) {
        if (key == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
        if (key == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = CL_FALSE;
    }
    return status;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    if (has("short") && size > 8192) {
        if (status) *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    if (has("gpu") && flags & CL_MEM_USE_HOST_PTR) flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    return next.clCreateBuffer(context, flags, size, host, status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
    if (has("no_build") && options && strstr(options, "ZONE_SIZE")) return CL_BUILD_PROGRAM_FAILURE;
    return next.clBuildProgram(program, count, devices, options, notify, data);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint count, const cl_event *waits, cl_event *event) {
    char name[64] = "";
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    for (cl_uint at = 0; has("strict") && at < count; at++) {
        cl_context of_queue, of_event;
        next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof of_queue, &of_queue, NULL);
        next.clGetEventInfo(waits[at], CL_EVENT_CONTEXT, sizeof of_event, &of_event, NULL);
        if (of_event != of_queue) return CL_INVALID_CONTEXT;
    }
    if (has("fault") && !strcmp(name, "wild")) {
        next.clFinish(queue);
        has_faulted = 1;
    }
    if (has_faulted) return next.clEnqueueMarkerWithWaitList(queue, count, waits, event);
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, event);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host,
                          cl_uint count, const cl_event *waits, cl_event *event) {
    if (has_faulted) return CL_OUT_OF_RESOURCES;
    return next.clEnqueueReadBuffer(queue, buffer, blocks, offset, size, host, count, waits, event);
}

static cl_int finish(cl_command_queue queue) { return has_faulted ? CL_INVALID_COMMAND_QUEUE : next.clFinish(queue); }

static cl_int get_event_info(cl_event event, cl_event_info key, size_t size, void *value, size_t *written) {
    return has_faulted ? -9999 : next.clGetEventInfo(event, key, size, value, written);
}

static void *look_up(cl_platform_id platform, const char *name) {
    return strstr(name, "MOCK") ? (void *)look_up : next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int clGetLayerInfo(cl_layer_info key, size_t size, void *value, size_t *written) {
    if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (value) *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    if (written) *written = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *table, cl_uint *own_entries, const cl_icd_dispatch **own_table) {
    *own_entries = entries < sizeof next / sizeof(void *) ? entries : sizeof next / sizeof(void *);
    own = *(cl_icd_dispatch *)memcpy(&next, table, *own_entries * sizeof(void *));
    own.clGetPlatformInfo = get_platform_info;
    own.clGetDeviceInfo = get_device_info;
    own.clCreateBuffer = create_buffer;
    own.clBuildProgram = build;
    own.clEnqueueNDRangeKernel = launch;
    own.clEnqueueReadBuffer = read_buffer;
    own.clFinish = finish;
    own.clGetEventInfo = get_event_info;
    own.clGetExtensionFunctionAddressForPlatform = look_up;
    *own_table = &own;
    return CL_SUCCESS;
}
