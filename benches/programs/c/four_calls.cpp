// four_calls.rs through Khronos's C++ bindings.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <cstdlib>

struct Arguments {
    cl::CommandQueue queue;
    cl::Kernel kernel;
    cl::Buffer buffer;
    cl_uint index = 0;
    std::vector<cl_uint> value{1, 2};
    cl::NDRange global{64}, local{8};
    cl_bool blocking = CL_TRUE;
    size_t start = 4;
    std::vector<float> host{0, 0, 0, 0};
    std::vector<cl::Event> wait{1};
    cl::Event event;
};

static cl_int size_of(const cl::Buffer &buffer) {
    cl_int status;
    volatile size_t size = buffer.getInfo<CL_MEM_SIZE>(&status);
    (void)size;
    return status;
}

// Adding 1 keeps the call from becoming a jump.
#define PROBE(name, call) \
    extern "C" __attribute__((noipa)) cl_int name##_single(Arguments &a) { return call + 1; }

PROBE(argument, a.kernel.setArg(a.index, a.value.size() * sizeof(cl_uint), a.value.data()))
PROBE(launch, a.queue.enqueueNDRangeKernel(a.kernel, cl::NullRange, a.global, cl::NullRange, &a.wait, &a.event))
PROBE(local, a.queue.enqueueNDRangeKernel(a.kernel, cl::NullRange, a.global, a.local, &a.wait, &a.event))
PROBE(read, a.queue.enqueueReadBuffer(a.buffer, a.blocking, a.start, a.host.size() * sizeof(float), a.host.data(), &a.wait, &a.event))
PROBE(query, size_of(a.buffer))

int main(int, char **argv) {
    Arguments a;
    for (int count = atoi(argv[1]); count--;)
        for (auto probe : {argument_single, launch_single, local_single, read_single, query_single})
            if (probe(a) != 1) return 1;
}
