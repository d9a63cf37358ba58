/* The part of the stub library that is not generated. */
#include "headers.h"
#include "support.h"

#include <string.h>

_Thread_local struct record record;

const struct record *last_record(void) { return &record; }

void note(const void *bytes, size_t size) {
    struct value *value = &record.values[record.count++];
    *value = (struct value){size, 0};
    memcpy(&value->bits, bytes, size);
}

static _Thread_local uint64_t (*inspector)(void);

void set_inspector(uint64_t (*function)(void)) { inspector = function; }

uint64_t finish(void) { return inspector ? inspector() : 0x8899AABBCCDDEEFFull; }

cl_half c_half_from_float(cl_float f, cl_half_rounding_mode m) { return cl_half_from_float(f, m); }
cl_half c_half_from_double(cl_double d, cl_half_rounding_mode m) { return cl_half_from_double(d, m); }
cl_float c_half_to_float(cl_half h) { return cl_half_to_float(h); }

void c_versions(cl_uint a, cl_uint b, cl_uint c, cl_uint out[8]) {
    cl_uint all[] = {
        CL_MAKE_VERSION(a, b, c),     CL_VERSION_MAJOR(a),     CL_VERSION_MINOR(a),     CL_VERSION_PATCH(a),
        CL_MAKE_VERSION_KHR(a, b, c), CL_VERSION_MAJOR_KHR(a), CL_VERSION_MINOR_KHR(a), CL_VERSION_PATCH_KHR(a),
    };
    memcpy(out, all, sizeof all);
}
