//! The program for managers and scripts.

fn main() {}
