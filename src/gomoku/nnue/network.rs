//! A network's weights, and its file.
//!
//! The file is `PENTADNN`, a version, a row count, the rows as 16-bit numbers, and a CRC-32 of all
//! that. Numbers are little-endian; the version, the count and the CRC have 32 bits.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::Prepared;
use super::layout::NETWORK_ROWS;
use crate::platform::simd::{LANES, Row};
use crate::rules::Rule;

const MAGIC: &[u8; 8] = b"PENTADNN";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 8;
const FILE_BYTES: usize = HEADER_BYTES + NETWORK_ROWS * size_of::<Row>() + 4;

pub(crate) struct Network {
    rows: Vec<Row>,
}

impl Network {
    pub fn new(rows: Vec<Row>) -> Network {
        assert_eq!(rows.len(), NETWORK_ROWS);
        Network { rows }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Whether the file at `path` claims to be a network.
    pub fn is_at(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *MAGIC
    }

    /// The network that the program carries.
    pub fn embedded() -> Arc<Network> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        let bytes = include_bytes!("../../../networks/pentad.nn");
        NETWORK
            .get_or_init(|| Arc::new(Network::from_bytes(bytes).expect("the embedded network is sound")))
            .clone()
    }

    pub fn read(path: &Path) -> Result<Network> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        (read.map_err(anyhow::Error::from).and_then(|_| Network::from_bytes(&bytes)))
            .with_context(|| format!("cannot load the network {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network> {
        ensure!(bytes.starts_with(MAGIC) && bytes.len() >= HEADER_BYTES, "it is not a Pentad network");
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
        let version = word(MAGIC.len());
        ensure!(
            version == VERSION,
            "it has format version {version}, and this program reads version {VERSION}"
        );
        ensure!(bytes.len() == FILE_BYTES, "it is damaged: it should have {FILE_BYTES} bytes");
        let checked = &bytes[..FILE_BYTES - 4];
        ensure!(crc32fast::hash(checked) == word(checked.len()), "it is damaged: its checksum is wrong");
        let (weights, _) = checked[HEADER_BYTES..].as_chunks::<2>();
        let (rows, _) = weights.as_chunks::<LANES>();
        Ok(Network::new(rows.iter().map(|row| Row(row.map(i16::from_le_bytes))).collect()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(NETWORK_ROWS as u32).to_le_bytes()].concat();
        bytes.extend(self.rows.iter().flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The CRC-32 at the end of its file, which names the network.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.to_bytes()[..FILE_BYTES - 4])
    }

    /// The weights laid out for searching under `rule`.
    pub fn prepare(&self, rule: Rule) -> Prepared {
        Prepared::new(&self.rows, rule)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_reads_back_and_damage_is_named() {
        let bytes = Network::embedded().to_bytes();
        assert_eq!(Network::from_bytes(&bytes).unwrap().rows, Network::embedded().rows);
        let error = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
        let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
        assert!(error(b"").contains("not a Pentad network"));
        assert!(error(&changed(8)).contains("format version 3"));
        assert!(error(&bytes[..5000]).contains("bytes"));
        assert!(error(&changed(5000)).contains("checksum"));
    }
}
