//! One client of the JSON interface. Its searches run in turn on a thread of their own, so that its other
//! requests, and above all a stop, are answered meanwhile.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use serde_json::Value;

use crate::app::api::{Request, Service, failure};
use crate::database::Database;
use crate::engine::parameters::Assignment;
use crate::engine::{Engine, Options};
use crate::gomoku::nnue::Network;
use crate::platform::threads::STACK_BYTES;
use crate::search::Stop;

/// Searches that wait may take this much memory. Each is counted as its text and some overhead.
const MOST_WAITING_BYTES: usize = 512 << 20;
const OVERHEAD: usize = 1 << 10;

/// What every connection is served with.
#[derive(Clone)]
pub(crate) struct ServiceConfig {
    pub database: Option<Database>,
    pub threads: usize,
    pub network: Arc<Network>,
    pub parameters: Vec<Assignment>,
}

impl ServiceConfig {
    fn service(&self) -> Service {
        let mut engine = Engine::new(Options { threads: self.threads, ..Options::default() });
        engine.use_network(Arc::clone(&self.network));
        engine.set_parameters(&self.parameters);
        Service { engine, database: self.database.clone() }
    }
}

/// The searches that have not ended, oldest first, with their ids and their switches.
#[derive(Default)]
struct Unfinished {
    searches: VecDeque<(Value, Stop, usize)>,
    bytes: usize,
}

type Emit = Arc<dyn Fn(Value) + Send + Sync>;

pub(crate) struct Connection {
    service: Service,
    emit: Emit,
    unfinished: Arc<Mutex<Unfinished>>,
    searches: mpsc::Sender<(Request, Stop)>,
    searcher: JoinHandle<()>,
}

fn lock(unfinished: &Mutex<Unfinished>) -> MutexGuard<'_, Unfinished> {
    unfinished.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    /// `emit` is given each event, from either thread.
    pub fn open(config: &ServiceConfig, emit: impl Fn(Value) + Send + Sync + 'static) -> Result<Connection> {
        let (emit, unfinished): (Emit, Arc<Mutex<Unfinished>>) = (Arc::new(emit), Arc::default());
        let (searches, waiting) = mpsc::channel::<(Request, Stop)>();
        let (mut service, its_emit, its_list) =
            (config.service(), Arc::clone(&emit), Arc::clone(&unfinished));
        let searcher =
            thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
                for (request, stop) in waiting {
                    service.answer(&request, &stop, &mut |event| its_emit(event));
                    let mut list = lock(&its_list);
                    list.bytes -= list.searches.pop_front().map_or(0, |search| search.2);
                }
            })?;
        Ok(Connection { service: config.service(), emit, unfinished, searches, searcher })
    }

    pub fn take(&mut self, line: &str) {
        let request = match Request::parse(line) {
            Ok(request) => request,
            Err(event) => return (self.emit)(event),
        };
        let (mut list, stop) = (lock(&self.unfinished), Stop::default());
        if !request.is_search() {
            for (_, stop, _) in list.searches.iter().filter(|search| request.stops(&search.0)) {
                stop.raise();
            }
            drop(list);
            return self.service.answer(&request, &stop, &mut |event| (self.emit)(event));
        }
        if list.bytes > MOST_WAITING_BYTES {
            return (self.emit)(failure(&request.id, "the requests that wait are past the limit of 512 MiB"));
        }
        list.bytes += line.len() + OVERHEAD;
        list.searches.push_back((request.id.clone(), stop.clone(), line.len() + OVERHEAD));
        if let Err(mpsc::SendError((request, _))) = self.searches.send((request, stop)) {
            (self.emit)(failure(&request.id, "the search has failed"));
        }
    }

    pub fn stop_all(&self) {
        lock(&self.unfinished).searches.iter().for_each(|search| search.1.raise());
    }

    /// Waits for the searches to end.
    pub fn close(self) {
        drop(self.searches);
        // The panic hook has told of any failure.
        let _ = self.searcher.join();
    }
}
