//! Openings, self-play and training.
