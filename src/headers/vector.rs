//! The vector types. Each is aligned to its size on every target, as in a kernel. (C aligns them
//! less under MSVC.)

use super::types::*;

macro_rules! vector {
    ($name:ident, $element:ident, $length:literal, $size:literal, $traits:tt) => {
        /// OpenCL 1.0. A vector, aligned to its size as in a kernel.
        #[repr(C, align($size))]
        #[derive $traits]
        pub struct $name {
            /// The elements.
            pub s: [$element; $length],
        }
        plain_data!($name);
        unpadded!($name: [$element; $length]);

        impl From<[$element; $length]> for $name {
            #[inline]
            fn from(s: [$element; $length]) -> Self {
                Self { s }
            }
        }

        impl From<$name> for [$element; $length] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.s
            }
        }
    };
}

macro_rules! vectors {
    ($traits:tt $($element:ident: $v2:ident $s2:literal, $v3:ident = $v4:ident $s4:literal,
        $v8:ident $s8:literal, $v16:ident $s16:literal;)*) => {$(
        vector!($v2, $element, 2, $s2, $traits);
        /// OpenCL 1.1. The same type as the vector of four, whose last element is then unused. `==`
        /// compares that too, so compare arrays of three.
        pub type $v3 = $v4;
        vector!($v4, $element, 4, $s4, $traits);
        vector!($v8, $element, 8, $s8, $traits);
        vector!($v16, $element, 16, $s16, $traits);

        /// For the vector of three. The fourth element is 0.
        impl From<[$element; 3]> for $v3 {
            #[inline]
            fn from([x, y, z]: [$element; 3]) -> Self {
                Self { s: [x, y, z, 0 as $element] }
            }
        }

        /// For the vector of three. The fourth element is dropped.
        impl From<$v3> for [$element; 3] {
            #[inline]
            fn from($v4 { s: [x, y, z, _] }: $v3) -> Self {
                [x, y, z]
            }
        }
    )*};
}

// Each name is followed by its size in bytes.
vectors! {
    (Debug, PartialEq, Eq, Hash)
    cl_char: cl_char2 2, cl_char3 = cl_char4 4, cl_char8 8, cl_char16 16;
    cl_uchar: cl_uchar2 2, cl_uchar3 = cl_uchar4 4, cl_uchar8 8, cl_uchar16 16;
    cl_short: cl_short2 4, cl_short3 = cl_short4 8, cl_short8 16, cl_short16 32;
    cl_ushort: cl_ushort2 4, cl_ushort3 = cl_ushort4 8, cl_ushort8 16, cl_ushort16 32;
    cl_int: cl_int2 8, cl_int3 = cl_int4 16, cl_int8 32, cl_int16 64;
    cl_uint: cl_uint2 8, cl_uint3 = cl_uint4 16, cl_uint8 32, cl_uint16 64;
    cl_long: cl_long2 16, cl_long3 = cl_long4 32, cl_long8 64, cl_long16 128;
    cl_ulong: cl_ulong2 16, cl_ulong3 = cl_ulong4 32, cl_ulong8 64, cl_ulong16 128;
}
vectors! {
    (Debug, PartialEq)
    cl_half: cl_half2 4, cl_half3 = cl_half4 8, cl_half8 16, cl_half16 32;
    cl_float: cl_float2 8, cl_float3 = cl_float4 16, cl_float8 32, cl_float16 64;
    cl_double: cl_double2 16, cl_double3 = cl_double4 32, cl_double8 64, cl_double16 128;
}
