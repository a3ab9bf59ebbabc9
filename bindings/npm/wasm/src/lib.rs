//! The JSON interface, for `../engine/serve.js`, which supplies the `host`.
#![cfg(target_family = "wasm")]

use std::cell::RefCell;

use pentad::{Engine, Stop};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn emit(event: &str);
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

/// Answers one request, by events to the host.
#[wasm_bindgen]
pub fn answer(request: &str) {
    ENGINE.with_borrow_mut(|engine| {
        engine.answer_json(request, &Stop::polling(is_stopped), |event| emit(&event))
    });
}

/// The bench's result, as JSON.
#[wasm_bindgen]
pub fn bench() -> Result<String, JsError> {
    let run = pentad::bench::standard().map_err(|why| JsError::new(&why.to_string()))?;
    Ok(serde_json::to_string(&run)?)
}
