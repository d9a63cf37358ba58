/* Macros, not typedefs, so that no name of another SDK reaches the bindings. */
#define VAImageFormat void
#define VASurfaceID unsigned int
