/* The generator's input. It reads the includes in this order, and gives each name to the
 * header that mentions it first. */
#define CL_TARGET_OPENCL_VERSION 310
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS

#include <CL/cl_version.h>
#include <CL/cl_platform.h>
#include <CL/cl_half.h>
#include <CL/cl.h>
#include <CL/cl_function_types.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <CL/cl_egl.h>
#include <CL/cl_d3d10.h>
#include <CL/cl_d3d11.h>
#include <CL/cl_dx9_media_sharing.h>
#include <CL/cl_va_api_media_sharing_intel.h>
#include <CL/cl_icd.h>
#include <CL/cl_layer.h>
