//! A network's weights, and its file.
//!
//! The file is `PENTADNN`, a version, a shape, the rows as 16-bit numbers, and a CRC-32 of all that.
//! The shape of versions 2 and 3 is the channels of a row, the window rows, the styles, the rows of a style,
//! and the activation's exponent. That of version 1 is the count of rows. Numbers are little-endian,
//! and all but the weights have 32 bits.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::layout::{Activation, NETWORK_ROWS, Style};
use super::versions::Version;
use crate::platform::simd::{LANES, Row};

const MAGIC: &[u8; 8] = b"PENTADNN";
/// Above the size of every version's file.
const MOST_BYTES: u64 = 8 << 20;

#[derive(PartialEq, Eq)]
pub(crate) struct Network {
    rows: Vec<Row>,
    activation: Activation,
}

impl Network {
    pub fn new(rows: Vec<Row>, activation: Activation) -> Network {
        assert_eq!(rows.len(), NETWORK_ROWS);
        Network { rows, activation }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn activation(&self) -> Activation {
        self.activation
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
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
        (read.map_err(anyhow::Error::from).and_then(|_| Network::from_bytes(&bytes)))
            .with_context(|| format!("cannot load the network {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network> {
        let (words, _) = bytes.strip_prefix(MAGIC).context("it is not a Pentad network")?.as_chunks();
        let word = |at: usize| words.get(at).map(|&word| u32::from_le_bytes(word)).context("it is cut short");
        let version = Version::numbered(word(0)?)?;
        let (words, exponent) = if version == Version::One {
            (2, Activation::Linear as u32)
        } else {
            let (held, needed) = ([word(1)?, word(2)?, word(3)?, word(4)?], shape(version));
            ensure!(held == needed, "it has {}, and this program needs {}", describe(held), describe(needed));
            (6, word(5)?)
        };
        let rows = read_rows(bytes, words, version.network_rows())?;
        Ok(Network::new(version.widen(&rows), Activation::with_exponent(exponent)?))
    }

    /// A network is written in the oldest version that can hold it. Thus it keeps its checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (version, rows) = (Version::ALL.into_iter())
            .filter(|&version| version != Version::One || self.activation == Activation::Linear)
            .find_map(|version| Some((version, version.narrow(&self.rows)?)))
            .expect("the newest version holds every network");
        let header = match version {
            Version::One => vec![version as u32, rows.len() as u32],
            _ => [&[version as u32], &shape(version)[..], &[self.activation as u32]].concat(),
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(rows.iter().flat_map(|row| row.0).flat_map(i16::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The CRC-32 at the end of its file, which names the network.
    pub fn checksum(&self) -> u32 {
        let bytes = self.to_bytes();
        crc32fast::hash(&bytes[..bytes.len() - 4])
    }
}

/// The `count` rows of a whole file, whose header has `words` after the magic.
fn read_rows(bytes: &[u8], words: usize, count: usize) -> Result<Vec<Row>> {
    let start = MAGIC.len() + 4 * words;
    let end = start + count * size_of::<Row>();
    ensure!(bytes.len() == end + 4, "it is damaged: it should have {} bytes", end + 4);
    ensure!(
        crc32fast::hash(&bytes[..end]).to_le_bytes() == bytes[end..],
        "it is damaged: its checksum is wrong"
    );
    let (weights, _) = bytes[start..end].as_chunks::<2>();
    Ok(weights.as_chunks::<LANES>().0.iter().map(|row| Row(row.map(i16::from_le_bytes))).collect())
}

fn shape(version: Version) -> [u32; 4] {
    [LANES, version.window_rows(), Style::COUNT, version.style_rows()].map(|count| count as u32)
}

fn describe([channels, window_rows, styles, style_rows]: [u32; 4]) -> String {
    format!("{channels} channels, {window_rows} window rows and {styles} styles of {style_rows} rows")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_reads_back_and_damage_is_named() {
        let network = Network::new(Network::embedded().rows.clone(), Activation::Squared);
        let bytes = network.to_bytes();
        assert!(Network::from_bytes(&bytes).unwrap() == network);
        let error = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
        let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
        assert!(error(b"").contains("not a Pentad network"));
        assert!(error(&changed(9)).contains("format version 259"));
        assert!(error(&changed(12)).contains("it has 33 channels"));
        assert!(error(&bytes[..14]).contains("cut short"));
        assert!(error(&bytes[..5000]).contains("bytes"));
        assert!(error(&changed(5000)).contains("checksum"));
    }

    #[test]
    fn a_network_of_any_version_keeps_its_bytes_and_its_name() {
        for version in Version::ALL {
            let bytes = std::fs::read(format!("tests/samples/network-v{}.nn", version as u32)).unwrap();
            let network = Network::from_bytes(&bytes).unwrap();
            assert!(network.to_bytes() == bytes);
            assert_eq!(network.checksum().to_le_bytes(), bytes[bytes.len() - 4..]);
        }
    }
}
