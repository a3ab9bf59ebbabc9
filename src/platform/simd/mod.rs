//! The few vector operations that the search needs, for each instruction set.
//!
//! [`Simd`] lists the operations, `portable` defines them with plain loops, and every other
//! instruction set gives identical results. [`with_simd`] chooses one when the program runs.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod split;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use vector::{LANES, Row, Simd, list_byte};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum InstructionSet {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(simd128::Simd128),
}

impl InstructionSet {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = InstructionSet> {
        let sets = [
            Some(InstructionSet::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(InstructionSet::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(InstructionSet::Neon(neon::NEON)),
            #[cfg(target_feature = "simd128")]
            Some(InstructionSet::Simd128(simd128::SIMD128)),
        ];
        sets.into_iter().flatten()
    }

    /// The size of one register, or 0 for plain loops.
    pub fn register_bytes(self) -> usize {
        match self {
            InstructionSet::Portable(_) => 0,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => 32,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => 64,
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => 16,
            #[cfg(target_feature = "simd128")]
            InstructionSet::Simd128(_) => 16,
        }
    }

    /// The sets that a test should compare with the portable path. Such a test passes on a
    /// processor that has none, so this says when that happens.
    #[cfg(test)]
    pub fn to_compare() -> Vec<InstructionSet> {
        use std::io::Write;

        let sets: Vec<_> = InstructionSet::available().skip(1).collect();
        if sets.is_empty() {
            // The test harness hides what `eprintln!` writes in a test that passes.
            let test = std::thread::current().name().unwrap_or("a test").to_owned();
            writeln!(std::io::stderr(), "{test} compared nothing: only the portable path runs here").unwrap();
        }
        sets
    }
}

/// The fastest that this processor has.
impl Default for InstructionSet {
    fn default() -> InstructionSet {
        InstructionSet::available().last().expect("the portable path is always there")
    }
}

/// `with_simd!(set, |simd| body)` compiles `body` for each instruction set, and runs it for `set`.
macro_rules! with_simd {
    ($set:expr, |$simd:ident| $body:expr) => {
        match $set {
            $crate::platform::simd::InstructionSet::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::simd::InstructionSet::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::platform::simd::InstructionSet::Avx512($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::platform::simd::InstructionSet::Neon($simd) => $body,
            #[cfg(target_feature = "simd128")]
            $crate::platform::simd::InstructionSet::Simd128($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
