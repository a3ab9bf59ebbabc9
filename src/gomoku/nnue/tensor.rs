//! A named array of weights.

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use crate::platform::aligned::Aligned;

/// The last axis varies fastest, and one run along it is a *row*.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{name} {shape:?}")]
pub(crate) struct Tensor<T> {
    pub name: String,
    pub shape: Vec<usize>,
    /// A file holds these after its header.
    #[serde(skip)]
    pub values: Aligned<T>,
}

impl<T: Pod> Tensor<T> {
    pub fn zeros(name: &str, shape: &[usize]) -> Tensor<T> {
        Tensor { name: name.into(), shape: shape.into(), values: Aligned::zeros(shape.iter().product()) }
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    pub fn map<U: Pod>(&self, function: impl Fn(T) -> U) -> Tensor<U> {
        let mut mapped = Tensor::zeros(&self.name, &self.shape);
        mapped.values.iter_mut().zip(&*self.values).for_each(|(new, &old)| *new = function(old));
        mapped
    }

    /// Takes the rows of `old`, which may have another shape. Every axis is aligned at its end.
    ///
    /// A longer row keeps its own first values, and a new row becomes zero. So a new unit begins with
    /// weights into it and none out of it, and a wider network computes what the old one did.
    pub fn inherit(&mut self, old: &Tensor<T>) {
        let (width, old_width) = (self.width(), old.width());
        let common = width.min(old_width);
        for (index, row) in self.values.chunks_mut(width).enumerate() {
            let (mut rest, mut stride, mut start) = (index, old_width, Some(0));
            for (&length, &old_length) in self.shape.iter().zip(&old.shape).rev().skip(1) {
                let place = (rest % length + old_length).checked_sub(length);
                start = start.zip(place).map(|(start, place)| start + place * stride);
                (rest, stride) = (rest / length, stride * old_length);
            }
            match start {
                Some(start) => {
                    row[width - common..].copy_from_slice(&old.values[start + old_width - common..][..common])
                }
                None => row.fill(T::zeroed()),
            }
        }
    }
}
