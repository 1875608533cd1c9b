#include "traces/codec.h"

#include <string.h>

#define MAGIC(bytes) .magic = {bytes, sizeof(bytes) - 1}

/* First match wins: UTF-32's byte-order mark starts with UTF-16's. */
static const wm_codec codecs[] = {
    {"gzip", MAGIC("\x1f\x8b"), .decoder = &wm_gzip_decoder},
    {"xz", MAGIC("\xfd\x37zXZ\0"), .decoder = &wm_xz_decoder},
    {"zstd", MAGIC("\x28\xb5\x2f\xfd"), .decoder = &wm_zstd_decoder},
    /* A skippable frame, with which pzstd starts. Its first byte is any of 16. */
    {"zstd", MAGIC("\x2a\x4d\x18"), .magic_offset = 1, .decoder = &wm_zstd_decoder},
    {"bzip2", MAGIC("1AY&SY"), .magic_offset = 4, .advice = "unpack it first with bzip2 -d"},
    {"zip", MAGIC("PK\3\4"), .advice = "unpack it first, or if it is a workbook save it as CSV"},
    {"tar", MAGIC("\0ustar"), .magic_offset = 256, .advice = "unpack it and name the folder"},
    {"UTF-32", MAGIC("\xff\xfe\0\0"), .advice = "save it as UTF-8"},
    {"UTF-16", MAGIC("\xff\xfe"), .decoder = &wm_utf16_decoder},
    {"UTF-16", MAGIC("\xfe\xff"), .decoder = &wm_utf16_decoder},
};

const wm_codec *wm_codec_find(wm_span head)
{
    for (size_t i = 0; i < WM_ARRAY_LEN(codecs); i++) {
        const wm_codec *codec = &codecs[i];
        if (head.length >= codec->magic_offset + codec->magic.length &&
            memcmp(head.start + codec->magic_offset, codec->magic.start, codec->magic.length) == 0)
            return codec;
    }
    return NULL;
}

bool wm_codec_skip_padding(wm_codec_flow *flow)
{
    while (flow->in_left && flow->in[0] == 0)
        flow->in++, flow->in_left--;
    return flow->in_left != 0;
}
