//! A tournament's report, as text, Markdown, CSV, or one page with a viewer of its games.

pub(crate) mod csv;
mod figures;
pub(crate) mod html;
pub(crate) mod markdown;
mod replay;
mod sections;
mod table;
pub(crate) mod text;

pub(crate) use figures::{Colours, EngineReport, Incidents, OpeningReport, PairingReport, Report, Results};
pub(crate) use replay::Replay;
pub(crate) use sections::usual_title;
