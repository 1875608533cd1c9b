#include "traces/accelsim/transfer.h"

#include "traces/sass.h"

enum { MODE_LIST = 3, MODE_DELTAS };
enum { UNIT = WM_SASS_BULK_BYTES, PIECE_BYTES = UNIT * WM_WARP_LANES };
/* One end of a transfer is a block's shared memory, which is far smaller than this. */
enum { MOST_BYTES = 1 << 20 };

/* fields: 0xMBARRIER (0 | 1 0xBLOCK_MASK) BYTES OUT_OF_BOUNDS_BYTES
 * A multicast reads global memory once, like any other transfer. */
static bool skip_fields(const char **at)
{
    uint64_t unused = 0;
    uint64_t multicast = 0;
    return wm_scan_address(at, &unused) && wm_scan_decimal(at, &multicast) &&
           (!multicast || wm_scan_address(at, &unused)) && wm_scan_decimal(at, &unused) &&
           wm_scan_decimal(at, &unused);
}

static bool add_element(wm_transfer *transfer, uint64_t address, uint64_t bytes)
{
    const uint64_t count = wm_divide_up(address % UNIT + bytes, UNIT);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t unit = (address / UNIT + i) * UNIT;
        const size_t known = transfer->units.count;
        if ((!known || transfer->units.items[known - 1] != unit) && !WM_PUSH(transfer->units, unit))
            return false;
    }
    return true;
}

/* elements: 3 COUNT 0xADDRESS... | 4 0xADDRESS COUNT DELTA... */
static wm_status read_elements(wm_transfer *transfer, const char *at, uint64_t bytes, wm_error *err)
{
    const char *const start = at;
    uint64_t mode = 0;
    uint64_t address = 0;
    uint64_t count = 0;
    if (!wm_scan_decimal(&at, &mode) || (mode != MODE_LIST && mode != MODE_DELTAS))
        return wm_scan_fail(start, "an address mode of 3 or 4", err);
    if ((mode == MODE_DELTAS && !wm_scan_address(&at, &address)) || !wm_scan_decimal(&at, &count))
        return wm_scan_fail(at, "the first address and the count of a TMA transfer", err);
    if (count > MOST_BYTES / bytes)
        return wm_fail(err, WM_ERR_INPUT,
                       "this TMA transfer has more than %d bytes; the trace is damaged",
                       MOST_BYTES);
    /* The tracer forgets the address of a lone element. */
    transfer->lacks_addresses = mode == MODE_DELTAS && count == 1 && address == 0;
    for (uint64_t i = 0; i < count && !transfer->lacks_addresses; i++) {
        uint64_t step = 0;
        if (mode == MODE_LIST ? !wm_scan_address(&at, &address) : i && !wm_scan_signed(&at, &step))
            return wm_scan_fail(at, "an address for each element of the TMA transfer", err);
        address += step;
        if (!add_element(transfer, address, bytes))
            return wm_fail_memory(err);
    }
    return WM_OK;
}

wm_status wm_transfer_read(wm_transfer *transfer, uint64_t width, const char *at, wm_error *err)
{
    transfer->units.count = transfer->taken = 0;
    /* Before release 2.0 these lines are like any other. */
    transfer->lacks_addresses = at[0] != '0' || (at[1] | ' ') != 'x';
    if (transfer->lacks_addresses)
        return WM_OK;
    if (!skip_fields(&at))
        return wm_scan_fail(at, "the barrier, multicast flag and sizes of a TMA transfer", err);
    return read_elements(transfer, at, WM_MAX(width, 1), err);
}

/* No two pieces share a sector, and a plain range is cut at aligned addresses as it is from PTX. */
static bool starts_piece(uint64_t previous, uint64_t unit, uint32_t lanes)
{
    return lanes == WM_WARP_LANES ||
           (lanes == WM_WARP_LANES - 1 && unit / WM_SECTOR_BYTES != previous / WM_SECTOR_BYTES) ||
           (unit % PIECE_BYTES == 0 && unit == previous + UNIT);
}

bool wm_transfer_next(wm_transfer *transfer, wm_shape *shape, uint64_t *base)
{
    const size_t left = transfer->units.count - transfer->taken;
    if (!left)
        return false;
    const uint64_t *units = transfer->units.items + transfer->taken;
    uint64_t addresses[WM_WARP_LANES] = {units[0]};
    uint32_t lanes = 1;
    for (; lanes < left && !starts_piece(units[lanes - 1], units[lanes], lanes); lanes++)
        addresses[lanes] = units[lanes];
    transfer->taken += lanes;
    *base = wm_shape_from_addresses(shape, (uint32_t)wm_low_bits(lanes), addresses);
    return true;
}
