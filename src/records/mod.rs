//! Game records: reading, writing and drawing them.

pub(crate) mod move_list;
pub(crate) mod text;
