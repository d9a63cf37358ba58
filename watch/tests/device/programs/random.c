// Usage: random SEED STEPS [FEATURE...]. Makes random calls on memory, valid and invalid, and prints every
// answer, error and checksum. A feature names calls that the driver has, and does not crash in.
#include "rig.h"
#include <stdint.h>

#define OBJECTS 12
#define LARGEST 12288
#define COUNT(array) (sizeof array / sizeof *array)
#define PICK(...) ((uint64_t[]){__VA_ARGS__})[below(COUNT(((uint64_t[]){__VA_ARGS__})))]

static const char *source = "kernel void stir(global uchar *p, uint n) { for (uint i = 0; i < n; i++) p[i] = p[i] * 3 + i; }";

enum kind { NONE, WHOLE, PART, IMAGE };
static struct object {
    enum kind kind;
    cl_mem handle;
    size_t size;
    // The object that holds its bytes, by a number that is never used again.
    int root;
    void *host;
} objects[OBJECTS];

// By root.
static char is_kept[100000];
static uint64_t state;
static char **features;
static cl_kernel mix;
static unsigned char bytes[4 * LARGEST];

static size_t below(size_t limit) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return (state >> 16) % limit;
}

static int has(const char *feature) {
    for (char **it = features; *it; it++) if (!strcmp(*it, feature)) return 1;
    return 0;
}

static unsigned checksum(const unsigned char *data, size_t size) {
    unsigned sum = 0;
    while (size--) sum = sum * 31 + *data++;
    return sum;
}

static void *noise(void) {
    for (size_t at = 0; at < sizeof bytes; at += 8) below(2), memcpy(bytes + at, &state, 8);
    return bytes;
}

static struct object *any(enum kind one, enum kind other) {
    for (size_t first = below(OBJECTS), step = 0; step < OBJECTS; step++) {
        struct object *it = objects + (first + step) % OBJECTS;
        if (it->kind == one || it->kind == other) return it;
    }
    return NULL;
}

static long number(cl_mem handle) {
    for (int index = 0; index < OBJECTS; index++) if (objects[index].kind && objects[index].handle == handle) return index;
    return handle ? -2 : -1;
}

// Mostly inside, often at an edge, and sometimes past the end by up to a guard zone.
struct range { size_t offset, size; };
static struct range range_in(size_t size) {
    size_t offset = PICK(0, 0, below(size), size - 1, size), rest = size - offset;
    return (struct range){offset, PICK(rest, rest, 1 + below(rest + 1), 1 + below(rest + 1), rest + 1, rest + 4096) ?: 1};
}

static cl_mem_flags access_flags(void) {
    cl_mem_flags device = PICK(0, 0, CL_MEM_READ_WRITE, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY);
    cl_mem_flags host = PICK(0, 0, 0, 0, 0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS);
    return below(16) ? device | host : device | host | PICK(CL_MEM_READ_ONLY, CL_MEM_HOST_NO_ACCESS);
}

static void create(void) {
    static int roots;
    struct object *it = any(NONE, NONE);
    if (!it) return;
    size_t size = below(16) ? PICK(1, 7, 128, 4096, 4100, 1 + below(LARGEST), LARGEST) : 0;
    cl_mem_flags from = PICK(0, 0, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                             CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR);
    cl_mem_flags flags = access_flags() | from;
    void *host = from & CL_MEM_COPY_HOST_PTR ? noise() : NULL;
    if (from == CL_MEM_USE_HOST_PTR) host = memcpy(aligned_alloc(4096, LARGEST), noise(), LARGEST);
    else if (!below(16)) host = host ? NULL : bytes;
    cl_int status = 1;
    cl_mem made = has("3.0") && !below(3)
        ? clCreateBufferWithProperties(context, below(2) ? NULL : (cl_mem_properties[]){0}, flags, size, host, &status)
        : clCreateBuffer(context, flags, size, host, &status);
    printf("create %lx %zu: %d", flags, size, status);
    if (!made) return;
    *it = (struct object){WHOLE, made, size, ++roots, from == CL_MEM_USE_HOST_PTR ? host : NULL};
    if (!host) OK(clEnqueueFillBuffer(queue, made, "x", 1, 0, size, 0, NULL, NULL));
}

static void cut(void) {
    struct object *parent = any(WHOLE, below(8) ? WHOLE : PART), *it = any(NONE, NONE);
    if (!parent || !it) return;
    size_t origin = PICK(0, 0, 1024, 4096, 8192, 3), rest = parent->size > origin ? parent->size - origin : 0;
    cl_buffer_region region = {origin, PICK(rest, rest, rest / 2, rest / 2, rest + 1, 0)};
    cl_mem_flags flags = below(2) ? 0 : below(8) ? access_flags() : CL_MEM_COPY_HOST_PTR;
    cl_int status = 1;
    cl_mem made = clCreateSubBuffer(parent->handle, flags, below(16) ? CL_BUFFER_CREATE_TYPE_REGION : 7, &region, &status);
    printf("cut %ld %lx %zu+%zu: %d", number(parent->handle), flags, origin, region.size, status);
    if (!made) return;
    // Some drivers make one that cannot be used.
    if (origin == 3 || !region.size || region.size > rest || parent->kind == PART) OK(clReleaseMemObject(made));
    else *it = (struct object){PART, made, region.size, parent->root, parent->host};
}

static void image(void) {
    struct object *parent = any(WHOLE, has("images-of-parts") ? PART : WHOLE), *it = any(NONE, NONE);
    if (!parent || !it || !has("images") || parent->size < 4) return;
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, parent->size / 4 + !below(6), .buffer = parent->handle};
    cl_int status = 1;
    cl_mem made = clCreateImage(context, PICK(0, 0, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE), &format, &shape, NULL, &status);
    printf("image %ld %zu: %d", number(parent->handle), shape.image_width, status);
    if (made && !has("releases-with-images")) is_kept[parent->root] = 1;
    if (made && shape.image_width > parent->size / 4) OK(is_kept[parent->root] ? 0 : clReleaseMemObject(made));
    else if (made) *it = (struct object){IMAGE, made, shape.image_width * 4, parent->root, parent->host};
}

static void query(void) {
    const cl_mem_info keys[] = {CL_MEM_TYPE, CL_MEM_FLAGS, CL_MEM_SIZE, CL_MEM_HOST_PTR, CL_MEM_MAP_COUNT, CL_MEM_CONTEXT,
                                CL_MEM_ASSOCIATED_MEMOBJECT, CL_MEM_OFFSET, CL_MEM_USES_SVM_POINTER, CL_MEM_PROPERTIES};
    struct object *it = any(1 + below(3), WHOLE);
    if (!it) return;
    printf("query %ld:", number(it->handle));
    for (size_t index = 0; index < COUNT(keys); index++) {
        uint64_t value = 0;
        size_t written = 0;
        cl_int status = clGetMemObjectInfo(it->handle, keys[index], below(16) ? 8 : 2, &value, &written);
        if (keys[index] == CL_MEM_CONTEXT) value = value == (uintptr_t)context;
        if (keys[index] == CL_MEM_ASSOCIATED_MEMOBJECT) value = number((cl_mem)value);
        if (keys[index] == CL_MEM_HOST_PTR && value) value = it->host ? value - (uintptr_t)it->host + 1 : 1;
        if (status) printf(" %d", status); else printf(" %lx/%zu", value, written);
    }
    cl_mem buffer = NULL;
    if (it->kind == IMAGE && !clGetImageInfo(it->handle, CL_IMAGE_BUFFER, sizeof buffer, &buffer, NULL)) printf(" %ld", number(buffer));
}

static void read_back(void) {
    struct object *it = any(1 + below(3), WHOLE);
    if (!it) return;
    struct range range = it->kind == IMAGE ? (struct range){0, it->size} : range_in(it->size);
    memset(bytes, 0, sizeof bytes);
    cl_int status = it->kind == IMAGE
        ? clEnqueueReadImage(queue, it->handle, CL_TRUE, (size_t[3]){0}, (size_t[]){it->size / 4, 1, 1}, 0, 0, bytes, 0, NULL, NULL)
        : clEnqueueReadBuffer(queue, it->handle, CL_TRUE, range.offset, range.size, bytes, 0, NULL, NULL);
    printf("read %ld %zu+%zu: %d %x", number(it->handle), range.offset, range.size, status, checksum(bytes, range.size));
}

static void write_or_fill(void) {
    struct object *it = any(WHOLE, PART);
    if (!it) return;
    struct range range = range_in(it->size);
    size_t pattern = PICK(0, 0, 1, 4);
    cl_int status = pattern
        ? clEnqueueFillBuffer(queue, it->handle, noise(), pattern, range.offset, range.size, 0, NULL, NULL)
        : clEnqueueWriteBuffer(queue, it->handle, CL_TRUE, range.offset, range.size, noise(), 0, NULL, NULL);
    printf("write %ld %zu %zu+%zu: %d", number(it->handle), pattern, range.offset, range.size, status);
}

static void copy(void) {
    struct object *from = any(WHOLE, PART), *to = any(WHOLE, PART);
    // What an overlap gives is not defined, and not every driver refuses one.
    if (!from || (from->root == to->root && !has("overlaps"))) return;
    struct range range = range_in(from->size < to->size ? from->size : to->size);
    size_t offset = PICK(0, range.offset);
    cl_int status = from->kind == WHOLE && to->kind == WHOLE && from != to && below(2)
        ? clEnqueueCopyBufferRect(queue, from->handle, to->handle, (size_t[3]){range.offset}, (size_t[3]){offset},
                                  (size_t[]){range.size, 1, 1}, 0, 0, 0, 0, 0, NULL, NULL)
        : clEnqueueCopyBuffer(queue, from->handle, to->handle, range.offset, offset, range.size, 0, NULL, NULL);
    printf("copy %ld %ld %zu+%zu %zu: %d", number(from->handle), number(to->handle), range.offset, range.size, offset, status);
}

static void map(void) {
    struct object *it = any(WHOLE, PART);
    if (!it) return;
    struct range range = range_in(it->size);
    cl_map_flags flags = PICK(CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION);
    cl_int status = 1;
    unsigned char *mapped = clEnqueueMapBuffer(queue, it->handle, CL_TRUE, flags, range.offset, range.size, 0, NULL, NULL, &status);
    printf("map %ld %lx %zu+%zu: %d", number(it->handle), flags, range.offset, range.size, status);
    if (!mapped) return;
    cl_uint count = 0;
    clGetMemObjectInfo(it->handle, CL_MEM_MAP_COUNT, sizeof count, &count, NULL);
    printf(" count %u", count);
    if (range.offset + range.size <= it->size) {
        if (flags & CL_MAP_READ) printf(" %x", checksum(mapped, range.size));
        if (flags != CL_MAP_READ) memcpy(mapped, noise(), range.size);
    }
    printf(" %d", clEnqueueUnmapMemObject(queue, it->handle, mapped, 0, NULL, NULL));
}

static void migrate(void) {
    struct object *it = any(WHOLE, PART);
    if (!it || !has("migration")) return;
    cl_mem_migration_flags flags = PICK(0, CL_MIGRATE_MEM_OBJECT_HOST, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 64);
    if (flags == CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED && it->kind == PART) return;
    printf("migrate %ld %lx: %d", number(it->handle), flags, clEnqueueMigrateMemObjects(queue, 1, &it->handle, flags, 0, NULL, NULL));
    if (flags == CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) OK(clEnqueueFillBuffer(queue, it->handle, "y", 1, 0, it->size, 0, NULL, NULL));
}

static void launch(void) {
    struct object *it = any(WHOLE, PART);
    cl_mem_flags flags;
    if (!it) return;
    OK(clGetMemObjectInfo(it->handle, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    SET(mix, 0, it->handle);
    SET(mix, 1, (cl_uint)(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) || (it->kind == PART && !flags) ? 0 : it->size));
    LAUNCH(mix, 1);
    printf("launch %ld", number(it->handle));
}

static void release(void) {
    struct object *it = any(1 + below(3), WHOLE);
    if (!it) return;
    printf("release %ld:", number(it->handle));
    if (!is_kept[it->root]) printf(" %d", clReleaseMemObject(it->handle));
    it->kind = NONE;
}

// On objects that no command has used, since a driver may drop a command's references late.
static void count_references(void) {
    cl_mem whole = BUFFER(8192), parts[3];
    int count = below(4), retains = below(3);
    for (int index = 0; index < count; index++) {
        MUST(parts[index] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4096, 8}, NULL));
    }
    for (int index = 0; index < retains; index++) OK(clRetainMemObject(whole));
    printf("references with %d parts and %d retains:", count, retains);
    for (int index = count; index >= 0; index--) {
        cl_uint references;
        OK(clGetMemObjectInfo(whole, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL));
        printf(" %u", references);
        if (index) OK(clReleaseMemObject(parts[index - 1]));
    }
    for (int index = 0; index <= retains; index++) OK(clReleaseMemObject(whole));
}

// Past the end by one byte only, which an allocator's rounding absorbs on a driver that lets it pass.
static void svm(void) {
    if (!has("svm")) return;
    size_t size = PICK(7, 127, 4095, 0), alignment = PICK(0, 0, 64, 128, 3), length = size + !below(3);
    unsigned char *memory = clSVMAlloc(context, PICK(CL_MEM_READ_WRITE, 0, CL_MEM_READ_ONLY, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY), size, alignment);
    printf("svm %zu %zu: %d", size, alignment, memory && (uintptr_t)memory % (alignment ?: 64) == 0);
    if (!memory) return;
    printf(" fill %d", clEnqueueSVMMemFill(queue, memory, "z", 1, length, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, noise(), size, 0, NULL, NULL));
    cl_int status = clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory, length, 0, NULL, NULL);
    printf(" map %d %x", status, status ? 0 : checksum(memory, size));
    if (!status) OK(clEnqueueSVMUnmap(queue, memory, 0, NULL, NULL));
    printf(" copy %d", clEnqueueSVMMemcpy(queue, CL_TRUE, bytes, memory, length, 0, NULL, NULL));
    finish(queue);
    static void *list;
    list = memory;
    if (below(2)) clSVMFree(context, memory);
    else printf(" free %d", clEnqueueSVMFree(queue, 1, &list, NULL, NULL, 0, NULL, NULL));
}

static void usm(void) {
    if (!has("usm")) return;
    size_t size = PICK(7, 127, 4095, 0), alignment = PICK(0, 0, 64, 128, 3), length = size + !below(3);
    cl_int status = 1;
    unsigned char *memory = below(2) ? EXTENSION(clHostMemAllocINTEL)(context, NULL, size, alignment, &status)
                                     : EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, size, alignment, &status);
    printf("usm %zu %zu: %d %d", size, alignment, status, memory && (uintptr_t)memory % (alignment ?: 64) == 0);
    if (!memory) return;
    const cl_mem_info_intel keys[] = {CL_MEM_ALLOC_TYPE_INTEL, CL_MEM_ALLOC_BASE_PTR_INTEL, CL_MEM_ALLOC_SIZE_INTEL};
    unsigned char *asked = memory + PICK(0, size / 2, size - 1, size, -1);
    for (size_t index = 0; index < COUNT(keys); index++) {
        uint64_t value = 0;
        status = EXTENSION(clGetMemAllocInfoINTEL)(context, asked, keys[index], 8, &value, NULL);
        printf(" %d/%lx", status, keys[index] == CL_MEM_ALLOC_BASE_PTR_INTEL && value ? value == (uintptr_t)memory : value);
    }
    printf(" fill %d", EXTENSION(clEnqueueMemFillINTEL)(queue, memory, "z", 1, length, 0, NULL, NULL));
    memset(bytes, 0, size);
    printf(" copy %d", EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, bytes, memory, length, 0, NULL, NULL));
    finish(queue);
    printf(" free %d", (below(2) ? EXTENSION(clMemFreeINTEL) : EXTENSION(clMemBlockingFreeINTEL))(context, memory));
}

int main(int argc, char **argv) {
    void (*const calls[])(void) = {create, create, cut, cut, image, query, query, read_back, read_back, read_back, write_or_fill,
                                   copy, map, migrate, launch, release, release, count_references, svm, usm};
    state = strtoull(argv[1], NULL, 10) * 0x9E3779B97F4A7C15 | 1;
    features = argv + 3;
    MUST(atoi(argv[2]) < COUNT(is_kept));
    start(source);
    mix = kernel_named("stir");
    for (int step = 0; step < atoi(argv[2]); step++) {
        calls[below(COUNT(calls))]();
        putchar('\n');
        finish(queue);
    }
}
