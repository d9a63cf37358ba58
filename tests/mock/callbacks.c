
/* The part of the driver that calls back. It holds one callback at a time. */

static struct pending {
    enum { NONE, ON_RELEASE, ON_STATUS, ON_FREE } kind;
    void *function, *handle, *data;
    cl_uint count;
    void *pointers[4];
} pending;

/* Set by a test: a callback runs during the call that registers it, whatever that returns. */
static bool runs_at_once;

/* Runs the callback, if the driver holds one. */
static void mock_call_back(void) {
    struct pending p = pending;
    pending = (struct pending){NONE};
    if (p.kind == ON_RELEASE) ((void (*)(void *, void *))p.function)(p.handle, p.data);
    if (p.kind == ON_STATUS) ((void (*)(void *, cl_int, void *))p.function)(p.handle, CL_COMPLETE, p.data);
    if (p.kind == ON_FREE)
        ((void (*)(void *, cl_uint, void **, void *))p.function)(p.handle, p.count,
                                                                 p.count ? p.pointers : NULL, p.data);
}

static cl_int hold(struct pending callback) {
    pending = callback;
    if (runs_at_once) mock_call_back();
    cl_int status = command(callback.handle, REGISTER);
    if (status) pending = (struct pending){NONE};
    return status;
}

static cl_int on_release(void *object, void *function, void *data) {
    return hold((struct pending){ON_RELEASE, function, object, data});
}

static cl_int on_status(cl_event event, cl_int status, void *function, void *data) {
    return hold((struct pending){ON_STATUS, function, event, data});
}

static cl_int on_free(cl_command_queue queue, cl_uint count, void **pointers, void *function, void *data) {
    struct pending callback = {ON_FREE, function, queue, data, count};
    if (count > COUNT(callback.pointers)) abort();
    for (cl_uint i = 0; i < count; i++) callback.pointers[i] = pointers[i];
    return hold(callback);
}

/* Runs the callback with null for its data, and keeps it. */
static void mock_lose_data(void) {
    struct pending whole = pending;
    pending.data = NULL;
    mock_call_back();
    pending = whole;
}

/* Reports a whole error, two with nulls, one with a size that no memory has, one as Oclgrind does,
 * and two that have lost the caller's data. */
static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status) {
    walk_properties(properties);
    if (notify) {
        notify("text", "data", 3, data);
        notify("no data", NULL, 7, data);
        notify(NULL, NULL, 0, data);
        notify("huge", "data", SIZE_MAX, data);
        notify("swapped", data, 7, NULL);
        notify("lost", NULL, 0, NULL);
        notify("garbage", "data", 4, &pending);
    }
    return create(*devices, status);
}

__attribute__((constructor)) static void start_callbacks(void) {
    dispatch.clCreateContext = create_context;
    dispatch.clSetContextDestructorCallback = (void *)on_release;
    dispatch.clSetMemObjectDestructorCallback = (void *)on_release;
    dispatch.clSetProgramReleaseCallback = (void *)on_release;
    dispatch.clSetEventCallback = (void *)on_status;
    dispatch.clEnqueueSVMFree = (void *)on_free;
    mock_export("mock_call_back", mock_call_back);
    mock_export("mock_lose_data", mock_lose_data);
    mock_export("mock_runs_at_once", &runs_at_once);
}
