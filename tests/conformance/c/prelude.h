/* Comes before the headers. Unlike wrapper.h, this leaves the target's own ABI in force. */
#define CL_TARGET_OPENCL_VERSION 310
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include <CL/cl.h>

/* The calling convention is settled by now, so this only brings in the Direct3D parts. */
#ifndef _WIN32
#define _WIN32
#endif
