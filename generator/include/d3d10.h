#include <windows.h>
#define ID3D10Buffer void
#define ID3D10Texture2D void
#define ID3D10Texture3D void
