#pragma once
typedef unsigned int VASurfaceID;
typedef struct VAImageFormat VAImageFormat;
