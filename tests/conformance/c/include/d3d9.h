/* The Windows types that the OpenCL headers mention, in the shapes that the SDK gives them. */
#pragma once
typedef unsigned int UINT;
typedef void *HANDLE;
typedef enum { D3DFORMAT_WIDEST = 0x7FFFFFFF } D3DFORMAT;
typedef enum { DXGI_FORMAT_WIDEST = 0x7FFFFFFF } DXGI_FORMAT;
typedef struct IDirect3DSurface9 IDirect3DSurface9;
