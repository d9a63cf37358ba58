//! The methods of a table, be it the crate's own or one from `extension!`.

/// Implements a struct around `loader::Addresses`. `$fallback` is the macro that answers for a
/// function that is not there; it gets that function's `$kind`.
#[doc(hidden)]
#[macro_export]
macro_rules! __table_methods {
    ($table:ident = $extension:expr, $adapted:expr, $fallback:path; $(
        $(#[$attribute:meta])*
        [$index:expr] $kind:tt fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;
    )*) => {
        impl $table {
            const EXTENSION: &'static $crate::ext::__private::Extension = &$crate::ext::__private::Extension {
                name: $extension,
                functions: &[$(::core::concat!(::core::stringify!($name), "\0")),*],
                adapted: $adapted,
            };

            /// Loads the table, if the platform or one of its devices lists the extension.
            ///
            /// # Safety
            /// `platform` is null or a valid platform.
            #[inline]
            pub unsafe fn load(
                platform: $crate::cl_platform_id,
            ) -> ::core::result::Result<Self, $crate::ext::LoadError> {
                // SAFETY: the caller's promise.
                unsafe { $crate::ext::__private::Addresses::load(Self::EXTENSION, platform) }.map(Self)
            }

            /// Loads the table, if this device or its platform lists the extension.
            ///
            /// # Safety
            /// `device` is null or a valid device.
            #[inline]
            pub unsafe fn load_for_device(
                device: $crate::cl_device_id,
            ) -> ::core::result::Result<Self, $crate::ext::LoadError> {
                // SAFETY: the caller's promise.
                unsafe { $crate::ext::__private::Addresses::load_for_device(Self::EXTENSION, device) }.map(Self)
            }

            /// Loads the table from `resolve`, for an extension that no platform advertises. Only
            /// `revision` is checked.
            ///
            /// # Safety
            /// For each name, `resolve` gives null or that function as `revision` has it, and the
            /// function stays loaded while the table is in use.
            #[inline]
            pub unsafe fn load_with(
                revision: ::core::option::Option<$crate::cl_version>,
                mut resolve: impl ::core::ops::FnMut(&::core::ffi::CStr) -> *mut ::core::ffi::c_void,
            ) -> ::core::result::Result<Self, $crate::ext::LoadError> {
                // SAFETY: the names are identifiers, each with a zero added.
                unsafe { $crate::ext::__private::Addresses::load_with(Self::EXTENSION, revision, &mut resolve) }.map(Self)
            }

            /// Whether the driver has the function of this C name.
            #[inline]
            pub fn provides(&self, function: &str) -> bool {
                self.0.provides(function)
            }

            /// The driver's revision: the oldest of its devices', if each gives one.
            #[inline]
            pub fn revision(&self) -> ::core::option::Option<$crate::cl_version> {
                self.0.revision
            }

            $(
                $(#[$attribute])*
                #[inline]
                pub unsafe fn $name(&self, $($argument: $type),*) $(-> $result)? {
                    // SAFETY: the masks tell which signature the function has, if it is there. The
                    // caller answers for the arguments.
                    unsafe {
                        $crate::__watched!($kind $name($($argument: $type),*) self.0.is_there($index),
                            if self.0.is_current($index) {
                                self.0.function::<unsafe extern "system" fn($($type),*) $(-> $result)?>($index)($($argument),*)
                            } else {
                                $crate::ext::__private::unlikely();
                                $fallback!($kind self.0, $index, $($argument: $type),*)
                            }
                        )
                    }
                }
            )*
        }

        impl ::core::marker::Copy for $table {}

        #[automatically_derived]
        impl ::core::clone::Clone for $table {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl ::core::fmt::Debug for $table {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                self.0.describe(f)
            }
        }
    };
}
