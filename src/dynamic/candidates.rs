//! Where each system keeps its OpenCL library.

/// The names to try, in order.
pub(super) const CANDIDATES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_os = "macos") {
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(target_os = "android") {
    &[
        "libOpenCL.so",
        "libGLES_mali.so",
        "libmali.so",
        "libPVROCL.so",
        in_lib!("/system/vendor", "libOpenCL.so"),
        in_lib!("/system/vendor", "libGLES_mali.so"),
        in_lib!("/system/vendor", "libmali.so"),
        in_lib!("/system/vendor", "libPVROCL.so"),
        in_lib!("/system/vendor", "egl/libGLES_mali.so"),
        in_lib!("/system", "libOpenCL.so"),
        in_lib!("/system", "egl/libGLES_mali.so"),
        // Pixel phones and cars, which hand out their functions by name.
        "libOpenCL-pixel.so",
        "libOpenCL-car.so",
    ]
} else if cfg!(target_env = "ohos") {
    &[
        "libOpenCL.so.1",
        "libOpenCL.so",
        in_lib!("/vendor", "chipsetsdk/libhvgr_v200.so"),
        in_lib!("/vendor", "chipsetsdk/libGLES_mali.so"),
        in_lib!("/system", "libGLES_mali.so"),
        "libGLES_mali.so",
    ]
} else {
    // The plain name comes only with a development package.
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// A path in a phone's folder of libraries for this pointer width.
macro_rules! in_lib {
    ($partition:literal, $file:literal) => {
        if cfg!(target_pointer_width = "32") {
            concat!($partition, "/lib/", $file)
        } else {
            concat!($partition, "/lib64/", $file)
        }
    };
}
use in_lib;
