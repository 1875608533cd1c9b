/* Texture objects. */
#pragma once

typedef unsigned long long cudaTextureObject_t;

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone
};
enum cudaResourceType {
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D
};
enum cudaTextureAddressMode {
    cudaAddressModeWrap,
    cudaAddressModeClamp,
    cudaAddressModeMirror,
    cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

struct cudaChannelFormatDesc {
    int x, y, z, w;
    cudaChannelFormatKind f;
};

struct cudaResourceDesc {
    cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            void *devPtr;
            cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
};

struct cudaTextureDesc {
    cudaTextureAddressMode addressMode[3];
    cudaTextureFilterMode filterMode;
    cudaTextureReadMode readMode;
    int sRGB, normalizedCoords;
    float borderColor[4];
};

template <class _T> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
__WM_RUNTIME(cudaCreateTextureObject)
__WM_RUNTIME(cudaDestroyTextureObject)

/* A fetch always gives four channels of 32 bits. The user's type takes the first few. */
template <class _T> __device__ decltype(_T::x) __wm_channel_of(int);
template <class _T> __device__ _T __wm_channel_of(long);

template <class _T, class _Channel, class _Word>
static __WM_DEVICE _T __wm_texel(const _Word *words)
{
    struct {
        _Channel channels[sizeof(_T) / sizeof(_Channel)];
    } texel;
    for (_Channel &channel : texel.channels)
        channel = *words++;
    return __WM_AS(_T, texel);
}

#define __WM_FETCH_AS(word, constraint, type, shape, place, ...)                     \
    {                                                                                \
        word c[4];                                                                   \
        asm("tex." shape ".v4." type place                                           \
            : constraint(c[0]), constraint(c[1]), constraint(c[2]), constraint(c[3]) \
            : "l"(texture), __VA_ARGS__);                                            \
        return __wm_texel<_T, channel>(c);                                           \
    }

#define __WM_FETCH(name, parameters, ...)                     \
    template <class _T> static __WM_DEVICE _T name parameters \
    {                                                         \
        typedef decltype(__wm_channel_of<_T>(0)) channel;     \
        if constexpr (std::is_floating_point<channel>::value) \
            __WM_FETCH_AS(float, "=f", "f32", __VA_ARGS__)    \
        else if constexpr (std::is_signed<channel>::value)    \
            __WM_FETCH_AS(int, "=r", "s32", __VA_ARGS__)      \
        else                                                  \
            __WM_FETCH_AS(unsigned, "=r", "u32", __VA_ARGS__) \
    }

__WM_FETCH(tex1Dfetch, (cudaTextureObject_t texture, int x), "1d",
           ".s32 {%0, %1, %2, %3}, [%4, {%5}];", "r"(x))
__WM_FETCH(tex1D, (cudaTextureObject_t texture, float x), "1d",
           ".f32 {%0, %1, %2, %3}, [%4, {%5}];", "f"(x))
__WM_FETCH(tex2D, (cudaTextureObject_t texture, float x, float y), "2d",
           ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}];", "f"(x), "f"(y))
__WM_FETCH(tex3D, (cudaTextureObject_t texture, float x, float y, float z), "3d",
           ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];", "f"(x), "f"(y), "f"(z))
