//! Keeps redb's pages in a file, each with a checksum that every read tests.
//!
//! redb itself trusts what it reads, unless it reads the whole file first. This way a look-up costs only its own pages.
//!
//! ```text
//! magic (16)   checksum (4), page (4096)   checksum (4), page (4096)   ...
//! ```
//!
//! redb overwrites only its header in place. That lies in the first sector with its checksum, so a power cut cannot
//! part the two.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use redb::{BackendError, StorageBackend};

pub(super) const MAGIC: &[u8; 16] = b"Pentad database\0";
const PAGE: usize = 4096;
const CHECKSUM: usize = 4;
const STRIDE: usize = CHECKSUM + PAGE;

/// The first damage that has been seen. redb passes on only that a read has failed.
pub(super) type Damage = Arc<OnceLock<String>>;

#[derive(Debug)]
pub(super) struct Pages {
    file: Mutex<File>,
    damage: Damage,
}

/// It covers the page's number too, so that a page in the wrong place is found out.
fn checksum(number: usize, page: &[u8]) -> [u8; CHECKSUM] {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(page);
    hasher.finalize().to_le_bytes()
}

fn is_sound(number: usize, stored: &[u8]) -> bool {
    stored.len() == STRIDE && stored[..CHECKSUM] == checksum(number, &stored[CHECKSUM..])
}

/// The pages of a file without their checksums. One that is damaged is all zeros.
pub(in crate::database) fn readable_bytes(mut file: Vec<u8>) -> Vec<u8> {
    let start = |number: usize| MAGIC.len() + number * STRIDE;
    let pages = file.len().saturating_sub(MAGIC.len()) / STRIDE;
    for number in 0..pages {
        if is_sound(number, &file[start(number)..start(number + 1)]) {
            file.copy_within(start(number) + CHECKSUM..start(number + 1), number * PAGE);
        } else {
            file[number * PAGE..][..PAGE].fill(0);
        }
    }
    file.truncate(pages * PAGE);
    file
}

impl Pages {
    /// `file` begins with the magic.
    pub fn new(file: File, damage: &Damage) -> Pages {
        Pages { file: Mutex::new(file), damage: Arc::clone(damage) }
    }

    fn at(&self, page: usize) -> io::Result<MutexGuard<'_, File>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(MAGIC.len() as u64 + page as u64 * STRIDE as u64))?;
        Ok(file)
    }

    fn damaged(&self, cause: String) -> io::Error {
        io::Error::other(self.damage.get_or_init(|| cause).clone())
    }

    /// Whole pages, with their checksums. With `may_be_blank`, they need never have been written.
    fn read_pages(&self, first: usize, count: usize, may_be_blank: bool) -> io::Result<Vec<u8>> {
        let mut stored = vec![0; count * STRIDE];
        self.at(first)?.read_exact(&mut stored).map_err(|why| match why.kind() {
            io::ErrorKind::UnexpectedEof => self.damaged("it is cut short".into()),
            _ => why,
        })?;
        for (number, page) in (first..).zip(stored.chunks(STRIDE)) {
            if !(is_sound(number, page) || may_be_blank && page.iter().all(|&byte| byte == 0)) {
                return Err(self.damaged(format!("page {number} fails its checksum")));
            }
        }
        Ok(stored)
    }
}

/// The first page that these bytes lie in, their place in it, and the number of their pages.
fn span(offset: u64, length: usize) -> (usize, usize, usize) {
    let within = (offset % PAGE as u64) as usize;
    ((offset / PAGE as u64) as usize, within, (within + length).div_ceil(PAGE))
}

impl StorageBackend for Pages {
    fn len(&self) -> Result<u64, BackendError> {
        let stored = self.at(0)?.metadata()?.len().saturating_sub(MAGIC.len() as u64);
        if !stored.is_multiple_of(STRIDE as u64) {
            return Err(self.damaged("it ends inside a page, so it is cut short".into()).into());
        }
        Ok(stored / STRIDE as u64 * PAGE as u64)
    }

    fn read(&self, offset: u64, mut out: &mut [u8]) -> Result<(), BackendError> {
        let (first, mut within, count) = span(offset, out.len());
        for page in self.read_pages(first, count, false)?.chunks(STRIDE) {
            // A slice takes as much as it has room for.
            let _ = out.write(&page[CHECKSUM + std::mem::take(&mut within)..])?;
        }
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        Ok(self.at(0)?.set_len(MAGIC.len() as u64 + length.div_ceil(PAGE as u64) * STRIDE as u64)?)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(self.at(0)?.sync_data()?)
    }

    fn write(&self, offset: u64, mut data: &[u8]) -> Result<(), BackendError> {
        let (first, mut within, count) = span(offset, data.len());
        let is_whole = data.len() == count * PAGE;
        let mut stored =
            if is_whole { vec![0; count * STRIDE] } else { self.read_pages(first, count, true)? };
        for (number, page) in (first..).zip(stored.chunks_mut(STRIDE)) {
            let (sum, page) = page.split_at_mut(CHECKSUM);
            let _ = data.read(&mut page[std::mem::take(&mut within)..])?;
            sum.copy_from_slice(&checksum(number, page));
        }
        Ok(self.at(first)?.write_all(&stored)?)
    }
}
