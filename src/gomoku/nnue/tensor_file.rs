//! The file that holds a network or a checkpoint.
//!
//! It is eight bytes of magic, a 32-bit version, a body, and a CRC-32 of all that. The body is a line of
//! JSON, whose `tensors` list has the name and the shape of each, and then their values in that order.
//! Numbers are little-endian. `migration` has the bodies of earlier versions.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::tensor::Tensor;

/// The first version that has such a body.
pub(crate) const NAMED_TENSORS: u32 = 4;

#[derive(Serialize, Deserialize)]
struct Header<H, L> {
    #[serde(flatten)]
    head: H,
    tensors: L,
}

pub(crate) fn write<T: Pod>(
    magic: &[u8; 8],
    version: u32,
    head: impl Serialize,
    tensors: &[Tensor<T>],
) -> Vec<u8> {
    let header = serde_json::to_vec(&Header { head, tensors }).expect("a header is plain data");
    let mut bytes = [magic, &version.to_le_bytes()[..], &header, b"\n"].concat();
    let start = bytes.len();
    tensors.iter().for_each(|tensor| bytes.extend(bytemuck::cast_slice::<T, u8>(&tensor.values)));
    swap_on_big_endian::<T>(&mut bytes[start..]);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The version, the body and the checksum of a sound file. `kind` names what it should be.
pub(crate) fn open<'a>(
    magic: &[u8; 8],
    newest: u32,
    kind: &str,
    bytes: &'a [u8],
) -> Result<(u32, &'a [u8], u32)> {
    let rest = bytes.strip_prefix(magic).with_context(|| format!("it is not {kind}"))?;
    let (version, rest) = rest.split_first_chunk().context("it is cut short")?;
    let (body, checksum) = rest.split_last_chunk().context("it is cut short")?;
    let (version, checksum) = (u32::from_le_bytes(*version), u32::from_le_bytes(*checksum));
    let is_known = (1..=newest).contains(&version);
    ensure!(is_known, "it has format version {version}, and this program reads versions up to {newest}");
    let is_whole = crc32fast::hash(&bytes[..bytes.len() - 4]) == checksum;
    ensure!(is_whole, "it is damaged or cut short: its checksum is wrong");
    Ok((version, body, checksum))
}

/// The line of JSON that a body begins with, and the rest.
pub(crate) fn split<H: DeserializeOwned>(body: &[u8]) -> Result<(H, &[u8])> {
    let end = body.iter().position(|&byte| byte == b'\n').context("it has no header")?;
    Ok((serde_json::from_slice(&body[..end]).context("its header is not understood")?, &body[end + 1..]))
}

/// Fills `tensors` from a body, which must list the same names and shapes.
pub(crate) fn fill<T: Pod>(tensors: &mut [Tensor<T>], body: &[u8]) -> Result<()> {
    let (header, mut bytes): (Header<(), Vec<Tensor<u8>>>, _) = split(body)?;
    for (held, needed) in header.tensors.iter().zip(&mut *tensors) {
        let is_alike = (&held.name, &held.shape) == (&needed.name, &needed.shape);
        ensure!(is_alike, "it has the tensor {held}, where this program needs {needed}");
        let own = bytes.split_off(..size_of_val(&needed.values[..])).context("it is cut short")?;
        let values = bytemuck::cast_slice_mut(&mut needed.values);
        values.copy_from_slice(own);
        swap_on_big_endian::<T>(values);
    }
    let (held, needed) = (header.tensors.len(), tensors.len());
    ensure!(held == needed, "it has {held} tensors, and this program needs {needed}");
    ensure!(bytes.is_empty(), "it has {} bytes after its last tensor", bytes.len());
    Ok(())
}

pub(crate) fn numbers<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let mut numbers = bytemuck::pod_collect_to_vec(bytes);
    swap_on_big_endian::<T>(bytemuck::cast_slice_mut(&mut numbers));
    numbers
}

fn swap_on_big_endian<T>(bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
}
