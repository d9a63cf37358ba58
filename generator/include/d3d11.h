#include <windows.h>
#define ID3D11Buffer void
#define ID3D11Texture2D void
#define ID3D11Texture3D void
