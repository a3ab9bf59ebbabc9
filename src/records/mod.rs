//! Game records and opening files.
