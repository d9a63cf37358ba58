//! Misuse that must not compile. Each stands beside its right form, which shows that nothing else
//! is wrong with it.

macro_rules! misuses {
    ($($name:ident: $right:literal, not $wrong:literal;)*) => {$(
        #[doc = concat!("```no_run\n", program!($right), "```\n```compile_fail\n", program!($wrong), "```")]
        struct $name;
    )*};
}

macro_rules! program {
    ($body:literal) => {
        concat!(
            "use libopencl_sys::{checked::{self as cl, info}, *};\n",
            "fn any<T>() -> T { unimplemented!() }\n",
            "#[derive(Clone, Copy)] struct Mine;\n",
            "let (queue, buffer, device, kernel, context, event) = any::<(cl_command_queue, cl_mem, \
             cl_device_id, cl_kernel, cl_context, cl_event)>();\n",
            "let usm = any::<ext::IntelUnifiedSharedMemory>().checked();\n",
            "unsafe { let _ = { ", $body, " }; }\n"
        )
    };
}

misuses! {
    a_key_needs_its_kind_of_object: "info::<CL_DEVICE_NAME>(device)", not "info::<CL_DEVICE_NAME>(kernel)";
    a_key_needs_its_whole_object:
        "info::<CL_KERNEL_WORK_GROUP_SIZE>((kernel, device))", not "info::<CL_KERNEL_WORK_GROUP_SIZE>(kernel)";
    a_constant_must_be_a_query: "info::<CL_MEM_SIZE>(buffer)", not "info::<CL_RGBA>(buffer)";
    a_key_has_one_answer:
        "let _: Result<String, _> = info::<CL_DEVICE_NAME>(device);",
        not "let _: Result<u32, _> = info::<CL_DEVICE_NAME>(device);";
    a_sub_group_key_has_no_typed_form:
        "cl::clGetKernelSubGroupInfo::<usize>(kernel, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, &())",
        not "info::<CL_KERNEL_MAX_NUM_SUB_GROUPS>((kernel, device))";
    an_extensions_key_needs_its_table:
        "usm.info::<CL_MEM_ALLOC_SIZE_INTEL>((context, any()))", not "info::<CL_MEM_ALLOC_SIZE_INTEL>((context, any()))";
    a_table_takes_only_its_own_keys:
        "usm.info::<CL_MEM_ALLOC_SIZE_INTEL>(any())", not "usm.info::<CL_COMMAND_BUFFER_STATE_KHR>(any())";
    an_answer_is_plain: "cl::clGetDeviceInfo::<u32>(device, 0)", not "cl::clGetDeviceInfo::<char>(device, 0)";
    an_answers_elements_are_plain:
        "cl::clGetDeviceInfo::<Vec<u32>>(device, 0)", not "cl::clGetDeviceInfo::<Vec<bool>>(device, 0)";
    an_answer_follows_no_pointer:
        "cl::clGetDeviceInfo::<String>(device, 0)", not "cl::clGetDeviceInfo::<Vec<String>>(device, 0)";
    an_answer_is_not_an_empty_array:
        "cl::clGetDeviceInfo::<[u8; 1]>(device, 0)", not "cl::clGetDeviceInfo::<[u8; 0]>(device, 0)";
    an_answers_element_is_not_an_empty_array:
        "cl::clGetDeviceInfo::<Vec<[u8; 1]>>(device, 0)", not "cl::clGetDeviceInfo::<Vec<[u8; 0]>>(device, 0)";
    a_value_is_not_a_locals_reference:
        "let x = 1; cl::clSetKernelArg(kernel, 0, &x)", not "let x = 1; cl::clSetKernelArg(kernel, 0, &&x)";
    a_value_is_not_a_vec:
        "cl::clSetKernelArg(kernel, 0, &vec![1][..])", not "cl::clSetKernelArg(kernel, 0, &vec![1])";
    memory_is_of_a_copy_type:
        "cl::clEnqueueReadBuffer(queue, buffer, true, 0, &mut [1], &[], None)",
        not "cl::clEnqueueReadBuffer(queue, buffer, true, 0, &mut [String::new()], &[], None)";
    a_read_needs_mutable_memory:
        "cl::clEnqueueReadBuffer(queue, buffer, true, 0, &mut [1], &[], None)",
        not "cl::clEnqueueReadBuffer(queue, buffer, true, 0, &[1], &[], None)";
    a_buffer_is_not_made_from_nothing: "cl::clCreateBuffer(context, 0, 4)", not "cl::clCreateBuffer(context, 0, ())";
    an_image_is_not_made_from_a_size:
        "cl::clCreateImage(context, 0, any(), any(), ())", not "cl::clCreateImage(context, 0, any(), any(), 4_usize)";
    a_colour_has_channels_of_32_bits:
        "cl::clEnqueueFillImage(queue, buffer, &[0_u32; 4], [0; 3], [1; 3], &[], None)",
        not "cl::clEnqueueFillImage(queue, buffer, &[0_u8; 4], [0; 3], [1; 3], &[], None)";
    an_origin_has_three_or_four_numbers:
        "cl::clEnqueueFillImage(queue, buffer, &[0.0; 4], [0; 4], [1; 3], &[], None)",
        not "cl::clEnqueueFillImage(queue, buffer, &[0.0; 4], [0; 2], [1; 3], &[], None)";
    a_closure_borrows_nothing:
        "let x = 1; cl::clSetEventCallback(event, 0, move |_, _| assert!(x == 1))",
        not "let x = 1; cl::clSetEventCallback(event, 0, |_, _| assert!(x == 1))";
    a_closure_is_send:
        "let x = std::sync::Arc::new(1); cl::clSetEventCallback(event, 0, |_, _| drop(x))",
        not "let x = std::rc::Rc::new(1); cl::clSetEventCallback(event, 0, |_, _| drop(x))";
    a_call_is_unsafe:
        "unsafe fn f() { unsafe { cl::clFinish(any()) }.unwrap() }", not "fn f() { cl::clFinish(any()).unwrap() }";
    answer_is_sealed: "impl Mine {}", not "impl cl::Answer for Mine {}";
    value_is_sealed: "struct Other; impl Other {}", not "struct Other; impl cl::Value for Other {}";
    channel_is_sealed: "impl Mine {}", not "impl cl::Channel for Mine {}";
    origin_is_sealed: "impl Mine {}", not "impl cl::Origin for Mine {}";
    buffer_memory_is_sealed: "impl Mine {}", not "impl cl::BufferMemory for Mine {}";
    image_memory_is_sealed: "impl Mine {}", not "impl cl::ImageMemory for Mine {}";
    counted_is_sealed: "impl Mine {}", not "impl cl::Counted for Mine {}";
    a_platform_has_no_count: "cl::retain(device)", not "cl::retain(any::<cl_platform_id>())";
    query_is_sealed:
        "type Known = cl::Key<CL_MEM_SIZE>; type Function = <Known as cl::Query>::Function;",
        not "type Known = cl::Key<CL_MEM_SIZE>; impl cl::Query for Mine { \
             type Function = <Known as cl::Query>::Function; type Answer = u8; type Wire = u8; }";
    a_hidden_method_needs_the_seal:
        "cl::BufferMemory::host(4_usize, any())", not "cl::BufferMemory::host(4_usize)";
    no_value_gives_the_seal: "<u8 as cl::Value>::seal(any())", not "<u8 as cl::Value>::SEAL";
    no_channel_gives_the_seal: "<f32 as cl::Channel>::seal(any())", not "<f32 as cl::Channel>::SEAL";
    no_key_gives_the_seal:
        "any::<<cl::Key<CL_MEM_SIZE> as cl::Query>::Answer>()", not "<cl::Key<CL_MEM_SIZE> as cl::Query>::SEAL";
    the_seal_has_no_default:
        "cl::Origin::four([0_usize; 3], any())", not "cl::Origin::four([0_usize; 3], Default::default())";
    the_seal_has_no_name: "let _: cl::Key<0>;", not "let _: cl::seal::Seal;";
}
