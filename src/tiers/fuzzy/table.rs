//! A map from hashes that is built once, and read without a branch.
//!
//! A sentence looks up hundreds of keys, and about half are absent. An ordinary hash map mispredicts each of those,
//! and then waits for memory alone. Here every key has one slot ("hash and displace"), so the waits overlap.

use std::cmp::Reverse;

use fastrand::Rng;

const MOST_SEEDS: usize = 64;

#[derive(Debug, Default)]
pub struct Table<V> {
    /// Random, so that no input can crowd one bucket. No result depends on it.
    seed: u64,
    /// For each bucket, the number that sends all its keys to slots of their own.
    displacements: Vec<u16>,
    slots: Vec<(u64, V)>,
}

/// Spreads `key` evenly over `0..len`.
#[inline(always)]
fn spread(key: u64, len: usize) -> usize {
    ((u128::from(key.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * len as u128) >> 64) as usize
}

#[inline(always)]
fn slot_of(key: u64, displacement: u16, slots: usize) -> usize {
    spread(key.rotate_left(32) ^ u64::from(displacement).wrapping_mul(0xd6e8_feb8_6659_fd93), slots)
}

impl<V: Copy> Table<V> {
    /// The keys must all differ.
    pub fn new(entries: Vec<(u64, V)>) -> Self {
        Self::with_rng(entries, Rng::new())
    }

    fn with_rng(mut entries: Vec<(u64, V)>, mut rng: Rng) -> Self {
        (0..MOST_SEEDS).find_map(|_| Self::with_seed(&mut entries, rng.u64(..))).expect("the keys all differ")
    }

    /// None if the seed makes a bucket that no displacement fits.
    fn with_seed(entries: &mut [(u64, V)], seed: u64) -> Option<Self> {
        let mut displacements = vec![0; entries.len().div_ceil(3)];
        let buckets = displacements.len();
        let bucket = |(key, _): &(u64, V)| spread(key ^ seed, buckets);
        entries.sort_unstable_by_key(bucket);
        let mut groups: Vec<_> = entries.chunk_by(|a, b| bucket(a) == bucket(b)).collect();
        groups.sort_by_key(|group| Reverse(group.len()));

        // A spare slot repeats an entry, which no key but its own can match.
        let mut slots = entries.first().map_or(Vec::new(), |first| vec![*first; entries.len() * 5 / 4 + 32]);
        let (mut is_taken, mut wanted) = (vec![false; slots.len()], Vec::new());
        for group in groups {
            let fits = |displacement: &u16| {
                wanted.clear();
                group.iter().all(|(key, _)| {
                    let slot = slot_of(*key, *displacement, slots.len());
                    let is_free = !is_taken[slot] && !wanted.contains(&slot);
                    wanted.push(slot);
                    is_free
                })
            };
            displacements[bucket(&group[0])] = (0..=u16::MAX).find(fits)?;
            for (slot, entry) in wanted.iter().zip(group) {
                (slots[*slot], is_taken[*slot]) = (*entry, true);
            }
        }
        Some(Self { seed, displacements, slots })
    }

    /// The value in the key's slot, and whether it is the key's own. None if the table is empty.
    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<(V, bool)> {
        let displacement = *self.displacements.get(spread(key ^ self.seed, self.displacements.len()))?;
        let (own, value) = self.slots[slot_of(key, displacement, self.slots.len())];
        Some((value, own == key))
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<V> {
        self.probe(key).and_then(|(value, is_own)| is_own.then_some(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_its_own_keys_and_no_others() {
        for count in [0, 1, 2, 7, 5000] {
            let table = Table::with_rng((0..count).map(|number| (2 * number, number)).collect(), Rng::with_seed(count));
            for number in 0..count + 10 {
                assert_eq!(table.get(2 * number), (number < count).then_some(number));
                assert_eq!(table.get(2 * number + 1), None);
            }
        }
    }

    #[test]
    fn draws_another_seed_when_a_bucket_does_not_fit() {
        let mut entries: Vec<_> = (0..7).map(|number| (2 * number, number)).collect();
        assert!(Table::with_seed(&mut entries, Rng::with_seed(2).u64(..)).is_none());
        let table = Table::with_rng(entries, Rng::with_seed(2));
        assert!((0..7).all(|number| table.get(2 * number) == Some(number)));
    }
}
