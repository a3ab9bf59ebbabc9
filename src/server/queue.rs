//! One client of the JSON interface. Its searches run on threads of their own, so that its other
//! requests, and above all a stop, are answered meanwhile.

use std::collections::BTreeMap;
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
    /// How many searches run at a time, each with an engine of its own.
    pub jobs: usize,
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

/// The searches that have not ended, by their tickets, with their ids, their switches and their sizes.
#[derive(Default)]
struct Unfinished {
    searches: BTreeMap<u64, (Value, Stop, usize)>,
    tickets: u64,
    bytes: usize,
}

type Emit = Arc<dyn Fn(Value) + Send + Sync>;

pub(crate) struct Connection {
    service: Service,
    emit: Emit,
    unfinished: Arc<Mutex<Unfinished>>,
    searches: mpsc::Sender<(u64, Request, Stop)>,
    searchers: Vec<JoinHandle<()>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    /// `emit` is given each event, from any thread.
    pub fn open(config: &ServiceConfig, emit: impl Fn(Value) + Send + Sync + 'static) -> Result<Connection> {
        let (emit, unfinished): (Emit, Arc<Mutex<Unfinished>>) = (Arc::new(emit), Arc::default());
        let (searches, waiting) = mpsc::channel::<(u64, Request, Stop)>();
        let waiting = Arc::new(Mutex::new(waiting));
        let spawn = |_| {
            let (mut service, emit) = (config.service(), Arc::clone(&emit));
            let (waiting, unfinished) = (Arc::clone(&waiting), Arc::clone(&unfinished));
            thread::Builder::new().name("search".into()).stack_size(STACK_BYTES).spawn(move || {
                for (ticket, request, stop) in std::iter::from_fn(|| lock(&waiting).recv().ok()) {
                    service.answer(&request, &stop, &mut |event| emit(event));
                    let mut list = lock(&unfinished);
                    list.bytes -= list.searches.remove(&ticket).map_or(0, |search| search.2);
                }
            })
        };
        let searchers = (0..config.jobs).map(spawn).collect::<Result<_, _>>()?;
        Ok(Connection { service: config.service(), emit, unfinished, searches, searchers })
    }

    pub fn take(&mut self, line: &str) {
        let request = match Request::parse(line) {
            Ok(request) => request,
            Err(event) => return (self.emit)(event),
        };
        let (mut list, stop) = (lock(&self.unfinished), Stop::default());
        if !request.is_search() {
            for (_, stop, _) in list.searches.values().filter(|search| request.stops(&search.0)) {
                stop.raise();
            }
            drop(list);
            return self.service.answer(&request, &stop, &mut |event| (self.emit)(event));
        }
        if list.bytes > MOST_WAITING_BYTES {
            return (self.emit)(failure(&request.id, "the requests that wait are past the limit of 512 MiB"));
        }
        list.bytes += line.len() + OVERHEAD;
        list.tickets += 1;
        let ticket = list.tickets;
        list.searches.insert(ticket, (request.id.clone(), stop.clone(), line.len() + OVERHEAD));
        if let Err(mpsc::SendError((_, request, _))) = self.searches.send((ticket, request, stop)) {
            (self.emit)(failure(&request.id, "the search has failed"));
        }
    }

    pub fn stop_all(&self) {
        lock(&self.unfinished).searches.values().for_each(|search| search.1.raise());
    }

    /// Waits for the searches to end.
    pub fn close(self) {
        drop(self.searches);
        // The panic hook has told of any failure.
        self.searchers.into_iter().for_each(|searcher| drop(searcher.join()));
    }
}
