//! Numbers that begin on a cache line, so that no vector of them straddles two.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::simd::Row;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Aligned<T> {
    /// Zero beyond `bytes`.
    lines: Vec<Row>,
    bytes: usize,
    number: PhantomData<T>,
}

impl<T> Aligned<T> {
    pub fn zeros(length: usize) -> Aligned<T> {
        let bytes = length * size_of::<T>();
        Aligned { lines: vec![Row::default(); bytes.div_ceil(size_of::<Row>())], bytes, number: PhantomData }
    }

    /// Becomes `length` zeros, in the memory that it has.
    pub fn reset(&mut self, length: usize) {
        self.bytes = length * size_of::<T>();
        self.lines.resize(self.bytes.div_ceil(size_of::<Row>()), Row::default());
        bytemuck::fill_zeroes(&mut self.lines);
    }
}

impl<T: Pod> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.lines)[..self.bytes / size_of::<T>()]
    }
}

impl<T: Pod> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.lines)[..self.bytes / size_of::<T>()]
    }
}
