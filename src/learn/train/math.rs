//! Rows of floats. The loops have a fixed length, so the compiler vectorises them.

use std::hint::black_box;

use crate::platform::simd::LANES;
use crate::platform::simd::portable::from_fn;

#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Floats(pub [f32; LANES]);

impl Floats {
    #[inline(always)]
    pub fn map(&self, function: impl Fn(f32) -> f32) -> Floats {
        Floats(from_fn(|lane| function(self.0[lane])))
    }

    #[inline(always)]
    pub fn zip(&self, other: &Floats, function: impl Fn(f32, f32) -> f32) -> Floats {
        // The barrier keeps the compiler from vectorising a loop over rows, with slow gathers.
        black_box(());
        Floats(from_fn(|lane| function(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Floats) {
        *self = self.zip(other, |a, b| a + b);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Floats, scale: f32) {
        *self = self.zip(other, |a, b| a + b * scale);
    }

    /// This vector times the matrix that has the first [`LANES`] of `rows`.
    #[inline(always)]
    pub fn times(&self, rows: &[Floats]) -> Floats {
        // Two sums, so that one addition need not wait for the last.
        let [mut even, mut odd] = [Floats::default(); 2];
        for (inputs, rows) in self.0.as_chunks::<2>().0.iter().zip(rows[..LANES].as_chunks::<2>().0) {
            even.add_scaled(&rows[0], inputs[0]);
            odd.add_scaled(&rows[1], inputs[1]);
        }
        even.zip(&odd, |a, b| a + b)
    }

    #[inline(always)]
    pub fn dot(&self, other: &Floats) -> f32 {
        self.zip(other, |a, b| a * b).sum()
    }

    #[inline(always)]
    pub fn sum(&self) -> f32 {
        let half: [f32; 16] = from_fn(|lane| self.0[lane] + self.0[lane + 16]);
        // Without the barrier, the compiler vectorises the whole sum only as widely as its last step.
        let quarter: [f32; 8] = black_box(from_fn(|lane| half[lane] + half[lane + 8]));
        let eighth: [f32; 4] = from_fn(|lane| quarter[lane] + quarter[lane + 4]);
        (eighth[0] + eighth[2]) + (eighth[1] + eighth[3])
    }

    #[inline(always)]
    pub fn clip(&self, most: f32) -> Floats {
        self.map(|value| {
            let value = if value > 0.0 { value } else { 0.0 };
            if value < most { value } else { most }
        })
    }

    /// This gradient, carried back through the [`Floats::clip`] that gave `clipped`.
    #[inline(always)]
    pub fn through_clip(&self, clipped: &Floats, most: f32) -> Floats {
        self.zip(clipped, |gradient, value| if (value > 0.0) & (value < most) { gradient } else { 0.0 })
    }
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
