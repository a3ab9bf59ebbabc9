//! The page's files, which are built into the program.

use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");
/// The page asks the engine through the npm package's client.
static CLIENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/bindings/npm/engine");
/// Pictures are saved by way of `data:`.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

pub(super) async fn file(uri: Uri) -> Response {
    let path =
        Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some(file) = PAGE.get_file(path).or_else(|| CLIENT.get_file(path.strip_prefix("engine/")?)) else {
        return (StatusCode::NOT_FOUND, "Pentad has no such page.\n").into_response();
    };
    let kind = mime_guess::from_path(path).first_or_text_plain();
    let headers = [
        (CONTENT_TYPE, kind.as_ref()),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.contents()).into_response()
}
