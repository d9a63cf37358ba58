
/* The part of the driver that touches the caller's memory: every byte that the specification lets
 * it, one at a time. It checks nothing, so valgrind sees whatever the caller lets through. */

/* What the last calls have touched. checked/mod.rs has the same. */
static struct trace {
    size_t reach;     /* one past the last byte of the host's memory */
    size_t count;     /* of entries read from a property list */
    cl_long list[64]; /* those entries */
} trace;

static volatile char sink;

enum access { MEASURE, READ, WRITE };

static void touch(const void *memory, size_t offset, size_t size, enum access access) {
    for (size_t i = offset; i != offset + size; i++) {
        if (access == READ) sink = ((const char *)memory)[i];
        if (access == WRITE) ((char *)memory)[i] = 0x5A;
        if (i >= trace.reach) trace.reach = i + 1;
    }
}

/* What the test has told the driver to answer. */
#define SCRIPTED(type, object, key) (*(const type *)script_of(object, key)->replies[0].bytes)

/* Property lists. */

static cl_long next(const cl_long **list) {
    if (trace.count == COUNT(trace.list)) abort();
    return trace.list[trace.count++] = *(*list)++;
}

static void walk_properties(const void *properties) {
    const cl_long *list = properties;
    trace.count = 0;
    for (cl_long key; list && (key = next(&list));) {
        if (key == CL_MEM_DEVICE_HANDLE_LIST_KHR || key == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR ||
            key == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR || key == CL_DEVICE_PARTITION_BY_COUNTS ||
            key == CL_DEVICE_PARTITION_BY_COUNTS_EXT)
            while (next(&list) != 0) {}
        else if (key == CL_DEVICE_PARTITION_BY_NAMES_INTEL)
            while (next(&list) != -1) {}
        else
            next(&list);
    }
}

static cl_int sub_devices(cl_device_id device, const void *properties, cl_uint room,
                          cl_device_id *devices, cl_uint *count) {
    walk_properties(properties);
    if (devices) *devices = device;
    if (count) *count = 1;
    return command(device, CREATE);
}

static cl_command_queue queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties *properties, cl_int *status) {
    walk_properties(properties);
    return create(context, status);
}

/* Buffers. */

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *memory,
                            cl_int *status) {
    if (memory) touch(memory, 0, size, flags & CL_MEM_USE_HOST_PTR ? WRITE : READ);
    return create(context, status);
}

static cl_mem buffer_with_properties(cl_context context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, size_t size, void *memory, cl_int *status) {
    walk_properties(properties);
    return create_buffer(context, flags, size, memory, status);
}

/* Here and below, the wait list and the event are left out, since they are not read. */
#define TRANSFER(name, access) \
    static cl_int name(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, \
                       size_t size, void *memory) { \
        touch(memory, 0, size, access); \
        return command(queue, ENQUEUE); \
    }
TRANSFER(read_buffer, WRITE)
TRANSFER(write_buffer, READ)

static cl_int svm_copy(cl_command_queue queue, cl_bool blocks, void *target, const void *source,
                       size_t size) {
    touch(source, 0, size, READ);
    touch(target, 0, size, WRITE);
    return command(queue, ENQUEUE);
}

static cl_int svm_fill(cl_command_queue queue, void *target, const void *pattern, size_t step,
                       size_t size) {
    for (size_t offset = 0; offset < size; offset += step) {
        touch(pattern, 0, step, READ);
        touch(target, offset, step, WRITE);
    }
    return command(queue, ENQUEUE);
}

#define RECTANGLE(name, access) \
    static cl_int name(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *start, \
                       const size_t *origin, const size_t *region, size_t buffer_row, \
                       size_t buffer_slice, size_t row, size_t slice, void *memory) { \
        if (!row) row = region[0]; \
        if (!slice) slice = row * region[1]; \
        for (size_t z = 0; z < region[2]; z++) \
            for (size_t y = 0; y < region[1]; y++) \
                touch(memory, (origin[2] + z) * slice + (origin[1] + y) * row + origin[0], \
                      region[0], access); \
        return command(queue, ENQUEUE); \
    }
RECTANGLE(read_rectangle, WRITE)
RECTANGLE(write_rectangle, READ)

/* Images. The context doubles as the image, whose script gives the size of a pixel. */

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *desc, void *memory, cl_int *status) {
    if (!memory) return create(context, status);
    size_t row = desc->image_row_pitch, slice = desc->image_slice_pitch, size = 0;
    if (!row) row = desc->image_width * SCRIPTED(size_t, context, CL_IMAGE_ELEMENT_SIZE);
    if (!slice) slice = desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? row : row * desc->image_height;
    switch (desc->image_type) {
    case CL_MEM_OBJECT_IMAGE1D:
    case CL_MEM_OBJECT_IMAGE1D_BUFFER: size = row; break;
    case CL_MEM_OBJECT_IMAGE2D: size = row * desc->image_height; break;
    case CL_MEM_OBJECT_IMAGE3D: size = slice * desc->image_depth; break;
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: size = slice * desc->image_array_size; break;
    }
    if (format->image_channel_order == CL_NV12_INTEL) size += size / 2;
    return create_buffer(context, flags, size, memory, status);
}

static cl_mem image_with_properties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, const cl_image_format *format,
                                    const cl_image_desc *desc, void *memory, cl_int *status) {
    walk_properties(properties);
    return create_image(context, flags, format, desc, memory, status);
}

static cl_mem image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t row, void *memory, cl_int *status) {
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row};
    return create_image(context, flags, format, &desc, memory, status);
}

static cl_mem image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row, size_t slice,
                       void *memory, cl_int *status) {
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row, slice};
    return create_image(context, flags, format, &desc, memory, status);
}

static void walk_pixels(cl_mem image, const size_t *region, size_t row, size_t slice, void *memory,
                        enum access access) {
    size_t pixel = SCRIPTED(size_t, image, CL_IMAGE_ELEMENT_SIZE);
    bool is_1d_array = SCRIPTED(cl_uint, image, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    if (!row) row = region[0] * pixel;
    if (!slice) slice = is_1d_array ? row : row * region[1];
    for (size_t z = 0; z < region[2]; z++)
        for (size_t y = 0; y < region[1]; y++)
            for (size_t x = 0; x < region[0]; x++)
                touch(memory, z * slice + y * (is_1d_array ? slice : row) + x * pixel, pixel, access);
}

#define PIXELS(name, access) \
    static cl_int name(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t *origin, \
                       const size_t *region, size_t row, size_t slice, void *memory) { \
        walk_pixels(image, region, row, slice, memory, access); \
        return command(queue, ENQUEUE); \
    }
PIXELS(read_image, WRITE)
PIXELS(write_image, READ)

/* Gives a block that ends with the region's last pixel. */
static void *map_image(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                       const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                       cl_uint count, const cl_event *events, cl_event *event, cl_int *status) {
    *row = SCRIPTED(size_t, image, CL_IMAGE_ROW_PITCH);
    *slice = SCRIPTED(size_t, image, CL_IMAGE_SLICE_PITCH);
    walk_pixels(image, region, *row, *slice, NULL, MEASURE);
    *status = command(queue, ENQUEUE);
    return malloc(trace.reach);
}

static cl_int unmap(cl_command_queue queue, cl_mem image, void *memory) {
    free(memory);
    return command(queue, ENQUEUE);
}

/* Programs. */

static cl_program with_source(cl_context context, cl_uint count, const char **strings,
                              const size_t *lengths, cl_int *status) {
    for (cl_uint i = 0; i < count; i++)
        touch(strings[i], 0, lengths && lengths[i] ? lengths[i] : strlen(strings[i]), READ);
    return create(context, status);
}

/* The script for the binaries gives their true sizes. Binary i is filled with i + 1. */
static cl_int program_info(cl_program program, cl_uint key, size_t size, void *value, size_t *size_ret) {
    if (key != CL_PROGRAM_BINARIES || !value) return info(program, key, size, value, size_ret);
    size_t *sizes = calloc(1, size + 1);
    cl_int status = info(program, key, size, sizes, size_ret);
    char **binaries = value;
    for (size_t i = 0; !status && i < size / sizeof *sizes; i++)
        if (binaries[i]) memset(binaries[i], i + 1, sizes[i]);
    free(sizes);
    return status;
}

/* Kernels. As in Intel's drivers, a local size needs room, and has as many dimensions as fit. */
static cl_int sub_group_info(cl_kernel kernel, cl_device_id device, cl_uint key, size_t input_size,
                             const void *input, size_t size, size_t *value, size_t *size_ret) {
    touch(input, 0, input_size, READ);
    if (!value) return CL_INVALID_VALUE;
    for (size_t i = 0; i < size / sizeof *value; i++) value[i] = i ? 1 : 16;
    *size_ret = size;
    return command(kernel, ENQUEUE);
}

__attribute__((constructor)) static void start_memory(void) {
    dispatch.clCreateSubDevices = (void *)sub_devices;
    dispatch.clCreateCommandQueueWithProperties = queue_with_properties;
    dispatch.clCreateBuffer = create_buffer;
    dispatch.clCreateBufferWithProperties = buffer_with_properties;
    dispatch.clEnqueueReadBuffer = (void *)read_buffer;
    dispatch.clEnqueueWriteBuffer = (void *)write_buffer;
    dispatch.clEnqueueSVMMemcpy = (void *)svm_copy;
    dispatch.clEnqueueSVMMemFill = (void *)svm_fill;
    dispatch.clEnqueueReadBufferRect = (void *)read_rectangle;
    dispatch.clEnqueueWriteBufferRect = (void *)write_rectangle;
    dispatch.clCreateImage = create_image;
    dispatch.clCreateImageWithProperties = image_with_properties;
    dispatch.clCreateImage2D = image_2d;
    dispatch.clCreateImage3D = image_3d;
    dispatch.clEnqueueReadImage = (void *)read_image;
    dispatch.clEnqueueWriteImage = (void *)write_image;
    dispatch.clEnqueueMapImage = map_image;
    dispatch.clEnqueueUnmapMemObject = (void *)unmap;
    dispatch.clCreateProgramWithSource = with_source;
    dispatch.clGetProgramInfo = program_info;
    dispatch.clGetKernelSubGroupInfo = (void *)sub_group_info;
    mock_export("mock_sub_devices", sub_devices);
    mock_export("mock_sub_group_info", sub_group_info);
    mock_export("mock_trace", &trace);
}
