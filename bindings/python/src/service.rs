//! An engine. It searches on a thread of its own, while the caller waits without the GIL and watches for Ctrl-C.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use pentad::{Engine, JsonService, Options, Position, Stop};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::board::Board;
use crate::error;

const SIGNAL_GAP: Duration = Duration::from_millis(20);
/// The search recurses deeply.
const STACK_BYTES: usize = 8 << 20;
const MOST_THREADS: usize = 1024;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyclass(frozen, module = "pentad._native")]
pub struct Service {
    service: Arc<Mutex<JsonService>>,
    /// The switches of the requests that are running or waiting.
    stops: Mutex<Vec<Arc<Stop>>>,
}

#[pymethods]
impl Service {
    #[new]
    fn new(
        threads: usize,
        hash_bytes: Option<u64>,
        network: Option<&[u8]>,
        database: Option<PathBuf>,
    ) -> PyResult<Service> {
        if threads > MOST_THREADS {
            return Err(error(anyhow!("threads is past the limit of {MOST_THREADS}")));
        }
        let options = Options::default().with_threads(threads);
        let mut engine = Engine::new(hash_bytes.into_iter().fold(options, Options::with_hash_size));
        network.map_or(Ok(()), |bytes| engine.load_network(bytes)).map_err(error)?;
        let mut service = JsonService::new(engine);
        database.map_or(Ok(()), |path| service.use_database(&path)).map_err(error)?;
        Ok(Service { service: Arc::new(Mutex::new(service)), stops: Mutex::default() })
    }

    /// Gives `hear` each event. If that raises an exception, or a signal does, the search is stopped.
    fn answer(&self, py: Python, request: String, hear: Bound<PyAny>) -> PyResult<()> {
        let (stop, (sender, mut events)) = (Arc::new(Stop::default()), mpsc::channel());
        let (service, its_stop) = (Arc::clone(&self.service), Arc::clone(&stop));
        let search = move || lock(&service).answer(&request, &its_stop, |event| drop(sender.send(event)));
        thread::Builder::new().stack_size(STACK_BYTES).spawn(search)?;
        lock(&self.stops).push(Arc::clone(&stop));
        let mut listen = || loop {
            let events = &mut events;
            match py.detach(move || events.recv_timeout(SIGNAL_GAP)) {
                Ok(event) => hear.call1((event,)).map(drop)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            py.check_signals()?;
        };
        let heard = listen();
        stop.raise();
        lock(&self.stops).retain(|other| !Arc::ptr_eq(other, &stop));
        heard
    }

    fn stop(&self) {
        lock(&self.stops).iter().for_each(|stop| stop.raise());
    }

    /// The win chances, and the policies in reading order, as 32-bit floats.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        boards: Vec<PyRef<Board>>,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let positions: Vec<&Position> = boards.iter().map(|board| &board.position).collect();
        let evaluations = py.detach(|| lock(&self.service).engine().evaluate(&positions)).map_err(error)?;
        let chances = evaluations.iter().flat_map(|it| (it.value.win_chance() as f32).to_ne_bytes());
        let cells =
            |position: &Position| usize::from(position.size().width) * usize::from(position.size().height);
        let policies =
            PyByteArray::new_with(py, 4 * positions.iter().map(|it| cells(it)).sum::<usize>(), |bytes| {
                let (mut floats, _) = bytes.as_chunks_mut::<4>();
                for (position, evaluation) in positions.iter().zip(&evaluations) {
                    let width = usize::from(position.size().width);
                    for &(point, chance) in &evaluation.policy {
                        floats[usize::from(point.y) * width + usize::from(point.x)] = chance.to_ne_bytes();
                    }
                    floats = &mut floats[cells(position)..];
                }
                Ok(())
            })?;
        Ok([PyByteArray::new(py, &chances.collect::<Vec<_>>()), policies])
    }
}
