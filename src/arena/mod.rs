//! Tournaments: the referee, engine processes, the schedule and statistics.
