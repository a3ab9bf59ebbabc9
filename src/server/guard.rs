//! Refuses what other sites make a browser send to this machine.

use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

pub(super) async fn admit(request: Request, next: Next) -> Response {
    match objection(request.headers()) {
        Some(why) => (StatusCode::FORBIDDEN, why).into_response(),
        None => next.run(request).await,
    }
}

fn objection(headers: &HeaderMap) -> Option<&'static str> {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default().to_lowercase());
    // Any site can point a name of its own at 127.0.0.1. The port is free, for the sake of tunnels.
    let host = header("host").unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((&host, "80"));
    if !matches!(name, "127.0.0.1" | "localhost") || port.parse::<u16>().is_err() {
        return Some("Pentad answers only as 127.0.0.1 or localhost.\n");
    }
    // Another site may link to the page, and do no more. Programs that are not browsers send neither header.
    let is_foreign = header("origin").is_some_and(|origin| origin != format!("http://{host}"))
        || matches!(header("sec-fetch-site").as_deref(), Some("cross-site" | "same-site"))
            && header("sec-fetch-dest").as_deref() != Some("document");
    is_foreign.then_some("Pentad answers only its own page.\n")
}
