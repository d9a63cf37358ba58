/* Macros, not typedefs, so that no name of another SDK reaches the bindings. */
#pragma once
#define UINT unsigned int
#define HANDLE void *
#define DXGI_FORMAT unsigned int
