//! A network: an architecture, and its weights as named tensors of 16-bit numbers.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::architecture::Architecture;
use super::tensor::Tensor;
use super::{migration, planes, tensor_file};

const MAGIC: &[u8; 8] = b"PENTADNN";
const VERSION: u32 = 5;
/// The first version whose tensors are in [byte planes](planes).
const BYTE_PLANES: u32 = 5;
/// Above the size of the widest network's file.
const MOST_BYTES: u64 = 64 << 20;

/// What a network's file says before its tensors.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Head {
    checksum: u32,
    architecture: Architecture,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Network {
    head: Head,
    /// Those of the architecture's graph, in its order.
    tensors: Vec<Tensor<i16>>,
}

impl Network {
    /// Rounds `weights`, which are the tensors of the architecture's graph.
    pub fn from_floats(architecture: Architecture, weights: &[Tensor<f32>]) -> Network {
        let specs = architecture.graph().tensors;
        let tensors: Vec<_> = (weights.iter().zip(specs))
            .map(|(tensor, spec)| tensor.map(|weight| (weight * spec.weights.scale).round() as i16))
            .collect();
        // The layout is that of one version, so that a new format changes no network's checksum.
        // A file's own checksum is the same number for all files, so it stays out.
        let bytes = tensor_file::write(MAGIC, tensor_file::NAMED_TENSORS, &architecture, &tensors);
        Network { head: Head { checksum: crc32fast::hash(&bytes[..bytes.len() - 4]), architecture }, tensors }
    }

    pub fn to_floats(&self) -> Vec<Tensor<f32>> {
        (self.tensors.iter().zip(self.architecture().graph().tensors))
            .map(|(tensor, spec)| tensor.map(|weight| f32::from(weight) / spec.weights.scale))
            .collect()
    }

    pub fn architecture(&self) -> &Architecture {
        &self.head.architecture
    }

    pub(super) fn tensor(&self, name: &str) -> Option<&Tensor<i16>> {
        self.tensors.iter().find(|tensor| tensor.name == name)
    }

    /// The CRC-32 that it was made with. Games and runs know their network by this, so migrations keep it.
    pub fn checksum(&self) -> u32 {
        self.head.checksum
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
        let (version, body, checksum) = tensor_file::open(MAGIC, VERSION, "a Pentad network", bytes)?;
        if version < tensor_file::NAMED_TENSORS {
            let (architecture, tensors) = migration::network(version, body)?;
            return Ok(Network { head: Head { checksum, architecture }, tensors });
        }
        let (head, _): (Head, _) = tensor_file::split(body)?;
        head.architecture.check()?;
        let mut tensors = head.architecture.graph().zeros();
        tensor_file::fill(&mut tensors, body)?;
        if version >= BYTE_PLANES {
            tensors.iter_mut().for_each(|tensor| planes::join(&mut tensor.values));
        }
        Ok(Network { head, tensors })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut tensors = self.tensors.clone();
        tensors.iter_mut().for_each(|tensor| planes::split(&mut tensor.values));
        tensor_file::write(MAGIC, VERSION, &self.head, &tensors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_and_other_shapes_are_named() {
        let mut network = Network::from_bytes(&Network::embedded().to_bytes()).unwrap();
        let bytes = network.to_bytes();
        let error = |bytes: &[u8]| format!("{:#}", Network::from_bytes(bytes).err().unwrap());
        let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 1], &bytes[at + 1..]].concat();
        assert!(error(b"").contains("not a Pentad network"));
        assert!(error(&changed(9)).contains("format version 261"));
        assert!(error(&bytes[..14]).contains("cut short"));
        assert!(error(&bytes[..5000]).contains("cut short"));
        assert!(error(&changed(5000)).contains("damaged"));

        network.tensors.pop();
        assert!(error(&network.to_bytes()).contains("it has 16 tensors, and this program needs 17"));
        network.head.architecture.channels = 48;
        assert!(
            error(&network.to_bytes())
                .contains("links [5, 420, 32], where this program needs links [5, 420, 48]")
        );
        network.head.architecture.channels = 1 << 30;
        assert!(error(&network.to_bytes()).contains("must be from 2 to 256"));
    }

    #[test]
    fn the_version_4_sample_is_written_as_the_version_5_sample_and_equals_it() {
        let [old, new] =
            [4, 5].map(|version| std::fs::read(format!("tests/samples/network-v{version}.nn")).unwrap());
        let network = Network::from_bytes(&old).unwrap();
        assert!(network.to_bytes() == new && network == Network::from_bytes(&new).unwrap());
    }

    #[test]
    fn a_network_of_any_version_keeps_its_weights_and_its_checksum_when_it_is_written() {
        for (version, checksum) in (1..).zip([0x6f9b_cec4, 0xecc2_7264, 0x3ce1_1f49]) {
            let network = Network::read(format!("tests/samples/network-v{version}.nn").as_ref()).unwrap();
            assert_eq!(network.checksum(), checksum);
            assert!(Network::from_bytes(&network.to_bytes()).unwrap() == network);
        }
    }
}
