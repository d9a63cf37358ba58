//! The program's samplers, which must be told from other arguments of their size.

use super::driver::{self, next};
use super::objects::Objects;
use libopencl_sys::*;

pub static SAMPLERS: Objects<Sampler> = Objects::new();

#[derive(Clone, Copy)]
pub struct Sampler {
    pub is_normalized: bool,
    pub addressing: cl_addressing_mode,
    pub filter: cl_filter_mode,
}

unsafe fn made(sampler: cl_sampler) -> cl_sampler {
    let ask = |key| driver::info::<_, cl_uint>(next::clGetSamplerInfo, sampler, key);
    SAMPLERS.insert(sampler, || {
        Some(Sampler {
            is_normalized: ask(CL_SAMPLER_NORMALIZED_COORDS)? != CL_FALSE,
            addressing: ask(CL_SAMPLER_ADDRESSING_MODE)?,
            filter: ask(CL_SAMPLER_FILTER_MODE)?,
        })
    })
}

pub unsafe fn clCreateSampler(
    context: cl_context,
    is_normalized: cl_bool,
    addressing: cl_addressing_mode,
    filter: cl_filter_mode,
    status: *mut cl_int,
) -> cl_sampler {
    made(next::clCreateSampler(context, is_normalized, addressing, filter, status))
}

pub unsafe fn clCreateSamplerWithProperties(
    context: cl_context,
    properties: *const cl_sampler_properties,
    status: *mut cl_int,
) -> cl_sampler {
    made(next::clCreateSamplerWithProperties(context, properties, status))
}

pub unsafe fn clRetainSampler(sampler: cl_sampler) -> cl_int {
    SAMPLERS.retain(sampler);
    next::clRetainSampler(sampler)
}

pub unsafe fn clReleaseSampler(sampler: cl_sampler) -> cl_int {
    SAMPLERS.release(sampler);
    next::clReleaseSampler(sampler)
}
