//! The engine's memory and threads: how much to take, and when to keep what it has.

use std::time::Duration;

use super::options::Options;
use crate::connect4::solver::ProofTable;
use crate::gomoku::search::ProofStore;
use crate::platform::threads::{ThreadPool, cores, start_helpers};
use crate::rules::{Position, Size, Variant};
use crate::search::clock::Clock;
use crate::search::driver::Driver;
use crate::search::transposition::TranspositionTable;
use crate::search::{DriverParameters, Limits};

const MIB: u64 = 1 << 20;
pub(crate) const MAX_THREADS: usize = 1024;
/// With more threads than this, merely starting and stopping them would overrun a short clock.
const MOST_THREADS_PER_CORE: usize = 8;
const DEFAULT_TABLE: u64 = 64 * MIB;
const SMALLEST_TABLE: u64 = 64 << 10;
/// Some systems grant any request, and then spend real memory on keeping track of it.
const LARGEST_TABLE: u64 = 128 << 30;
/// The program, its pattern tables, the network and the queue of commands.
const PROCESS_MEMORY: u64 = 25 * MIB;
/// One thread's board, move lists, histories, cache and stack.
const THREAD_MEMORY: u64 = 3 * MIB;
/// About what one thread writes to the table in a millisecond.
const TABLE_BYTES_PER_MS: u64 = 24_000;
/// The system must zero a new table's pages. A table of this many bytes for each millisecond of
/// the first search keeps that work to a small share of the time.
const NEW_TABLE_BYTES_PER_MS: u64 = 250_000;
/// Rough figures for a gomoku search: its speed, and its nodes at depth 0. Each ply doubles the nodes.
const NODES_PER_MS: u64 = 1_500;
const NODES_AT_NO_DEPTH: u64 = 32;
/// Room for a position in a table that is half full.
const BYTES_PER_POSITION: u64 = 32;
/// The Connect Four solver's share of the table memory.
const SOLVER_EIGHTHS: usize = 7;

#[derive(Default)]
pub(super) struct Resources {
    tables: Option<Tables>,
    helpers: Option<ThreadPool>,
}

struct Tables {
    purpose: TablePurpose,
    search: TranspositionTable,
    /// For Connect Four only.
    proofs: Option<ProofTable>,
}

impl Tables {
    fn new(purpose: TablePurpose) -> Tables {
        let bytes = usize::try_from(purpose.bytes).unwrap_or(usize::MAX);
        let for_proofs = (purpose.variant == Variant::ConnectFour).then_some(bytes / 8 * SOLVER_EIGHTHS);
        let search = TranspositionTable::new(bytes - for_proofs.unwrap_or(0));
        Tables { purpose, search, proofs: for_proofs.map(ProofTable::new) }
    }
}

/// What a table was made for. Its entries are wrong for any other game or board.
#[derive(Clone, Copy, PartialEq, Eq)]
struct TablePurpose {
    variant: Variant,
    size: Size,
    bytes: u64,
}

impl Resources {
    pub fn drop_table(&mut self) {
        self.tables = None;
    }

    pub fn table_percent_full(&self) -> usize {
        self.tables.as_ref().map_or(0, |tables| tables.search.percent_full())
    }

    /// Readies the threads and the table for one search, and in Connect Four the solver's table too.
    pub fn driver<'a>(
        &'a mut self,
        options: &Options,
        parameters: &'a DriverParameters,
        position: &Position,
        limits: &'a Limits,
        clock: Clock,
    ) -> (Driver<'a>, Option<&'a ProofTable>) {
        let threads = thread_count(options);
        if self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads) != threads - 1 {
            self.helpers = start_helpers(threads - 1);
        }
        let (variant, size) = (position.variant(), position.size());
        let selective = matches!(variant, Variant::Gomoku(_));
        let expected = if selective { Some(expected_time(limits, clock)) } else { clock.limit() };
        let (wanted, most) = table_bytes(options, threads, clock, expected, size);
        // A table that is large enough stays, so that a dwindling clock does not empty it.
        let keep = |held: &TablePurpose| {
            let fits = if options.hash_size.is_some() { wanted..=wanted } else { wanted / 2..=most };
            (held.variant, held.size) == (variant, size) && fits.contains(&held.bytes)
        };
        // Managers see the peak, so the old table goes before the new one comes.
        self.tables.take_if(|tables| !keep(&tables.purpose));
        let tables = self.tables.get_or_insert_with(|| {
            let tables = Tables::new(TablePurpose { variant, size, bytes: wanted });
            if let Some(expected) = expected.filter(|_| selective) {
                tables.search.warm_up(expected, clock, &limits.stop);
            }
            tables
        });
        tables.search.begin_search(parameters.tt_depth_per_age);
        let (tt, helpers) = (&tables.search, self.helpers.as_ref());
        (Driver { limits, clock, parameters, tt, helpers, multi_pv: 1, selective }, tables.proofs.as_ref())
    }
}

fn thread_count(options: &Options) -> usize {
    let asked = match options.threads {
        0 => cores(),
        1 => 1,
        threads => threads.min(MOST_THREADS_PER_CORE * cores()),
    };
    // Threads may take half of what the process leaves; the table gets the rest.
    let affordable =
        options.max_memory.map_or(u64::MAX, |most| most.saturating_sub(PROCESS_MEMORY) / 2 / THREAD_MEMORY);
    asked.min(affordable.clamp(1, MAX_THREADS as u64) as usize)
}

/// The most time that a gomoku search is likely to take. With no clock it is the same on every machine.
fn expected_time(limits: &Limits, clock: Clock) -> Duration {
    let by_depth = NODES_AT_NO_DEPTH.saturating_mul(2u64.saturating_pow(limits.depth.unwrap_or(u32::MAX)));
    let by_nodes = Duration::from_millis(by_depth.min(limits.nodes.unwrap_or(u64::MAX)) / NODES_PER_MS);
    clock.limit().map_or(by_nodes, |limit| limit.min(by_nodes))
}

/// The size that the table should have, and the most that it may have.
fn table_bytes(
    options: &Options,
    threads: usize,
    clock: Clock,
    expected: Option<Duration>,
    size: Size,
) -> (u64, u64) {
    let others = PROCESS_MEMORY + ProofStore::BYTES + THREAD_MEMORY * threads as u64;
    let most = options.max_memory.map_or(u64::MAX, |most| most.saturating_sub(others).max(MIB));
    let in_time = |bytes_per_ms: u64| {
        let bytes = expected?.as_millis() * u128::from(bytes_per_ms);
        Some(u64::try_from(bytes).unwrap_or(u64::MAX))
    };
    let usual =
        in_time(NEW_TABLE_BYTES_PER_MS).map_or(DEFAULT_TABLE, |bytes| bytes.clamp(MIB, DEFAULT_TABLE));
    let fillable =
        options.max_memory.and(clock.limit()).and(in_time(TABLE_BYTES_PER_MS * threads as u64)).unwrap_or(0);
    let every_position = 3u64.saturating_pow(size.cells() as u32).saturating_mul(BYTES_PER_POSITION);
    let wanted = options.hash_size.unwrap_or(usual.max(fillable).min(every_position));
    (wanted.clamp(SMALLEST_TABLE, most.min(LARGEST_TABLE)), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_mib(max_memory_mib: Option<u64>, turn_ms: u64, side: u8) -> u64 {
        let options = Options { max_memory: max_memory_mib.map(|mib| mib * MIB), ..Options::default() };
        let limits = Limits { turn_time: Some(Duration::from_millis(turn_ms)), ..Limits::default() };
        let clock = Clock::new(&limits, 1);
        table_bytes(&options, 1, clock, Some(expected_time(&limits, clock)), Size::square(side)).0 / MIB
    }

    #[test]
    fn the_table_follows_the_time_the_memory_and_the_board() {
        assert_eq!(table_mib(None, 300_000, 15), 64);
        assert_eq!(table_mib(Some(350), 1_000, 15), 64);
        assert!((300..350).contains(&table_mib(Some(350), 300_000, 15)));
        assert!(table_mib(Some(32), 1_000, 15) < 16);
        assert!(table_mib(Some(350), 50, 15) < 16);
        assert_eq!(table_mib(None, 1_000, 3), 0);
    }
}
