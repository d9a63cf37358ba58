/* An OpenCL driver that says what a test tells it to. The real ICD loader loads it.
 * memory.c and callbacks.c are appended to this file, and fill more of its slots. */
#define CL_TARGET_OPENCL_VERSION 310
#include <CL/cl_icd.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Keys for calls that have no query name. control.rs has the same. */
enum {
    CREATE_QUEUE = 0x10001, FINISH, RELEASE_QUEUE, ENQUEUE, LOOK_UP, LOOK_UP_FOR_PLATFORM, CREATE,
    SET_ARGUMENT, REGISTER, LINK, LINKED, RELEASE, WAIT, MARKER, WAIT_IN_QUEUE, MARKER_WITH_LIST,
    ANY_KEY
};

/* As a reply's `claimed`: the driver writes no size at all. */
#define SILENT (SIZE_MAX / 3)

/* What one call gets. The driver reports the size `claimed`, and writes `size` bytes at most. */
struct reply {
    cl_int status;
    cl_bool truncates; /* succeeds although the buffer is too small */
    size_t claimed, size;
    const void *bytes;
};

/* The replies to one question, in order. The last is repeated. */
static struct script {
    const void *object;
    cl_ulong key;
    struct reply replies[16];
    size_t count, next;
} scripts[64];

static struct export {
    const char *name;
    void *address;
} exports[32];

static _Thread_local struct call {
    const void *object;
    cl_ulong key;
} calls[64];
static _Thread_local size_t call_count;

/* How many commands and queries this thread has sent. */
static _Thread_local size_t entries;

static cl_icd_dispatch dispatch;

/* The first is the platform. The others serve as any kind of handle. */
static struct object {
    cl_icd_dispatch *dispatch;
} objects[8];

static struct script *script_of(const void *object, cl_ulong key) {
    struct script *script = scripts;
    while (script->object && (script->object != object || script->key != key))
        if (++script == scripts + COUNT(scripts)) abort();
    return script;
}

static void note(const void *object, cl_ulong key) {
    if (call_count < COUNT(calls)) calls[call_count++] = (struct call){object, key};
}

/* Gives the next reply, or `otherwise` where there is no script. */
static cl_int answer(const void *object, cl_ulong key, cl_int otherwise, size_t size, void *value,
                     size_t *size_ret) {
    entries++;
    struct script *script = script_of(object, key);
    if (!script->count) return otherwise;
    const struct reply *reply = &script->replies[script->next];
    if (script->next + 1 < script->count) script->next++;
    if (reply->status) return reply->status;
    size_t needed = reply->claimed == SILENT ? reply->size : reply->claimed;
    if (value && size < needed && !reply->truncates) return CL_INVALID_VALUE;
    if (value) memcpy(value, reply->bytes, size < reply->size ? size : reply->size);
    if (size_ret && reply->claimed != SILENT) *size_ret = reply->claimed;
    return CL_SUCCESS;
}

static cl_int command(const void *object, cl_ulong key) {
    note(object, key);
    return answer(object, key, CL_SUCCESS, 0, NULL, NULL);
}

static void *exported(const char *name) {
    for (struct export *export = exports; export->name; export++)
        if (!strcmp(export->name, name)) return export->address;
    return NULL;
}

/* The test's controls. It keeps alive the bytes and names that it passes. */

void *mock_object(size_t index) { return &objects[index]; }

void mock_script(const void *object, cl_ulong key, const struct reply *replies, size_t count) {
    struct script *script = script_of(object, key);
    if (count > COUNT(script->replies)) abort();
    *script = (struct script){.object = object, .key = key, .count = count};
    memcpy(script->replies, replies, count * sizeof *replies);
}

void mock_export(const char *name, void *address) {
    struct export *export = exports;
    while (export->name && strcmp(export->name, name)) export++;
    *export = (struct export){name, address};
}

/* Hands over this thread's calls since the last time. */
size_t mock_take_calls(const struct call **list) {
    size_t count = call_count;
    *list = calls;
    call_count = 0;
    return count;
}

size_t mock_entries(void) { return entries; }

/* An OpenCL 1.1 driver's table ends before 1.2's first slot, so a newer call would crash. */
void mock_forget_1_2(void) {
    size_t end = offsetof(cl_icd_dispatch, clCreateSubDevices);
    memset((char *)&dispatch + end, 0, sizeof dispatch - end);
}

/* The driver proper. */

static cl_int platform_info(cl_platform_id platform, cl_platform_info key, size_t size, void *value,
                            size_t *size_ret) {
    return answer(platform, key, CL_INVALID_VALUE, size, value, size_ret);
}

/* Stands for the query function of each other kind of object. */
static cl_int info(const void *object, cl_uint key, size_t size, void *value, size_t *size_ret) {
    return answer(object, script_of(object, key)->count ? key : ANY_KEY, CL_INVALID_VALUE, size, value, size_ret);
}

/* As `info`, for a question about an argument or a device of the object. */
static cl_int info_of_part(const void *object, const void *part, cl_uint key, size_t size, void *value,
                           size_t *size_ret) {
    return info(object, key, size, value, size_ret);
}

/* Set by a test: runs in each call that may start the devices. */
static void (*gate)(void);

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                         cl_device_id *devices, cl_uint *count) {
    if (devices && !room) return CL_INVALID_VALUE;
    if (gate) gate();
    size_t size = SILENT;
    cl_int status = answer(platform, type, CL_DEVICE_NOT_FOUND, room * sizeof *devices, devices, &size);
    if (count && size != SILENT) *count = size / sizeof *devices;
    return status;
}

/* The platform doubles as the context. */
static cl_context context_from_type(const cl_context_properties *properties, cl_device_type type,
                                    void *notify, void *data, cl_int *status) {
    *status = device_ids((cl_platform_id)objects, type, 0, NULL, NULL);
    return *status ? NULL : (cl_context)objects;
}

/* A device doubles as its queue, so that a test can tell whose queue was released. */
static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status) {
    *status = command(device, CREATE_QUEUE);
    return *status ? NULL : (cl_command_queue)device;
}

static cl_int finish(cl_command_queue queue) { return command(queue, FINISH); }
static cl_int release_queue(cl_command_queue queue) { return command(queue, RELEASE_QUEUE); }

/* Stands for each kind of enqueue. The arguments after the first are not read. */
static cl_int enqueue(cl_command_queue queue) { return command(queue, ENQUEUE); }

static cl_int set_argument(cl_kernel kernel) { return command(kernel, SET_ARGUMENT); }
static cl_int release(const void *object) { return command(object, RELEASE); }
static cl_int wait(cl_uint count, const cl_event *events) { return command(*events, WAIT); }
static cl_int wait_in_queue(cl_command_queue queue) { return command(queue, WAIT_IN_QUEUE); }

/* A queue doubles as its marker. */
static cl_int marker(cl_command_queue queue, cl_event *event) {
    *event = (cl_event)queue;
    return command(queue, MARKER);
}

static cl_int marker_with_list(cl_command_queue queue, cl_uint count, const cl_event *events,
                               cl_event *event) {
    if (event) *event = (cl_event)queue;
    return command(queue, MARKER_WITH_LIST);
}

/* A context doubles as what is created in it. */
static void *create(void *context, cl_int *status) {
    *status = command(context, CREATE);
    return *status ? NULL : context;
}

static cl_mem sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_uint type, void *region, cl_int *status) {
    return create(buffer, status);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
    return create(program, status);
}

/* A link that fails may still give a program, so the status and the program have a script each. */
static cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id *devices,
                               const char *options, cl_uint count, const cl_program *inputs,
                               void (*notify)(cl_program, void *), void *data, cl_int *status) {
    cl_program program = NULL;
    answer(context, LINKED, CL_SUCCESS, sizeof program, &program, NULL);
    if (notify) notify(program, data);
    *status = command(context, LINK);
    return program;
}

static void *look_up_for_platform(cl_platform_id platform, const char *name) {
    note(platform, LOOK_UP_FOR_PLATFORM);
    return exported(name);
}

static void *look_up(const char *name) {
    note(objects, LOOK_UP);
    return exported(name);
}

static void say(cl_platform_info key, const char *text) {
    mock_script(objects, key, &(struct reply){0, 0, strlen(text) + 1, strlen(text) + 1, text}, 1);
}

static cl_int platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if (room) *platforms = (cl_platform_id)objects;
    if (count) *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) { return look_up(name); }

__attribute__((constructor(101))) static void start(void) {
    dispatch = (cl_icd_dispatch){
        .clGetPlatformInfo = platform_info,
        .clGetDeviceIDs = device_ids,
        .clGetDeviceInfo = (void *)info,
        .clGetContextInfo = (void *)info,
        .clGetCommandQueueInfo = (void *)info,
        .clGetMemObjectInfo = (void *)info,
        .clGetImageInfo = (void *)info,
        .clGetEventInfo = (void *)info,
        .clGetKernelInfo = (void *)info,
        .clGetKernelArgInfo = (void *)info_of_part,
        .clGetKernelWorkGroupInfo = (void *)info_of_part,
        .clGetProgramBuildInfo = (void *)info_of_part,
        .clCreateKernel = create_kernel,
        .clBuildProgram = (void *)enqueue,
        .clCreateContextFromType = (void *)context_from_type,
        .clCreateCommandQueue = create_queue,
        .clFinish = finish,
        .clReleaseCommandQueue = release_queue,
        .clEnqueueNDRangeKernel = (void *)enqueue,
        .clEnqueueFillBuffer = (void *)enqueue,
        .clEnqueueCopyBuffer = (void *)enqueue,
        .clEnqueueCopyBufferRect = (void *)enqueue,
        .clEnqueueCopyImage = (void *)enqueue,
        .clEnqueueCopyImageToBuffer = (void *)enqueue,
        .clCreateSubBuffer = (void *)sub_buffer,
        .clSetKernelArg = (void *)set_argument,
        .clSetKernelExecInfo = (void *)set_argument,
        .clReleaseContext = (void *)release,
        .clReleaseDevice = (void *)release,
        .clReleaseEvent = (void *)release,
        .clReleaseMemObject = (void *)release,
        .clReleaseProgram = (void *)release,
        .clWaitForEvents = wait,
        .clEnqueueWaitForEvents = (void *)wait_in_queue,
        .clEnqueueMarker = marker,
        .clEnqueueMarkerWithWaitList = marker_with_list,
        .clLinkProgram = link_program,
        .clGetExtensionFunctionAddress = look_up,
        .clGetExtensionFunctionAddressForPlatform = look_up_for_platform,
    };
    for (size_t i = 0; i < COUNT(objects); i++) objects[i].dispatch = &dispatch;
    say(CL_PLATFORM_VERSION, "OpenCL 3.0 Mock");
    say(CL_PLATFORM_EXTENSIONS, "cl_khr_icd");
    /* Without a platform, an ICD loader finds a function's driver by this suffix. */
    say(CL_PLATFORM_ICD_SUFFIX_KHR, "INTEL");
    mock_export("clIcdGetPlatformIDsKHR", platform_ids);
    mock_export("clGetPlatformInfo", platform_info);
    mock_export("mock_object", mock_object);
    mock_export("mock_script", mock_script);
    mock_export("mock_export", mock_export);
    mock_export("mock_take_calls", mock_take_calls);
    mock_export("mock_entries", mock_entries);
    mock_export("mock_gate", &gate);
    mock_export("mock_forget_1_2", mock_forget_1_2);
}
