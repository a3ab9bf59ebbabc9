//! Byte planes: all the low bytes of a tensor's weights, and then all the high ones.
//!
//! Most weights are small, so the second plane is nearly empty. A network then compresses by a further quarter,
//! which keeps the static site's download within its limit.

/// Added to each weight, so that small negative ones have no high byte either.
const BIAS: i16 = 128;

/// Rearranges `values` so that their little-endian bytes are the two planes.
pub(super) fn split(values: &mut [i16]) {
    let plane = |byte: usize| values.iter().map(move |value| value.wrapping_add(BIAS).to_le_bytes()[byte]);
    let bytes = Vec::from_iter(plane(0).chain(plane(1)));
    for (value, &pair) in values.iter_mut().zip(bytes.as_chunks().0) {
        *value = i16::from_le_bytes(pair);
    }
}

/// Undoes [`split`].
pub(super) fn join(values: &mut [i16]) {
    let pairs = Vec::from_iter(values.iter().map(|value| value.to_le_bytes()));
    let (low, high) = pairs.as_flattened().split_at(values.len());
    for (value, (&low, &high)) in values.iter_mut().zip(low.iter().zip(high)) {
        *value = i16::from_le_bytes([low, high]).wrapping_sub(BIAS);
    }
}
