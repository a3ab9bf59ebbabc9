//! One file or folder for each format of game records.

pub(super) mod bdt;
pub(super) mod binary_pos;
pub(super) mod c5;
pub(super) mod move_list;
mod numbered;
pub(super) mod piskvork;
pub(super) mod playok;
pub(super) mod playok_link;
pub(super) mod proof;
pub(super) mod renjunet;
pub(super) mod renlib;
pub(super) mod sgf;
pub(super) mod text_diagram;
pub(super) mod yixin_db;
pub(super) mod yixin_sav;
