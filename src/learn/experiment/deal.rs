//! Deals the levels of factors to the two engines of a pair.

use crate::learn::random_stream;

/// For each engine, its level of each factor.
pub(crate) type Levels = [Vec<u8>; 2];

/// `counts` has each factor's number of levels. The engines never get the same one, which would teach nothing.
pub(super) fn deal(counts: impl Iterator<Item = u8>, seed: u64, pair: u64) -> Levels {
    // The openings have the stream of `seed` itself.
    let mut rng = random_stream(!seed, pair);
    let two_of = |count: u8| {
        let (first, other) = (rng.u8(..count), rng.u8(..count - 1));
        (first, other + u8::from(other >= first))
    };
    let (first, second) = counts.map(two_of).unzip();
    [first, second]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_way_to_deal_different_levels_is_as_likely() {
        let mut seen = BTreeMap::new();
        (0..12_000).for_each(|pair| *seen.entry(deal([2, 3].into_iter(), 1, pair)).or_insert(0) += 1);
        assert_eq!(seen.len(), 2 * 6);
        assert!(seen.values().all(|count| (900..1_100).contains(count)), "{seen:?}");
    }
}
