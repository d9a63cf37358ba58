#include <windows.h>
#define IDirect3DSurface9 void
#define D3DFORMAT unsigned int
