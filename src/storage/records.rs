//! Picking ranks by their whole distances, 64 at a time.
//!
//! A *record* describes 64 ranks, with one bit for each rank in each of its words. The first two
//! words hold 1 + the distance mod 3, and the others the binary digits of the distance divided by
//! 3. Read lowest bit first, a rank's bits form a *number*: 0 if the rank has no state, and
//! otherwise a value that rises with the distance.

use std::ops::RangeInclusive;

use crate::support::cpu::ones;

fn number_of(distance: u32) -> u64 {
    4 * u64::from(distance / 3) + u64::from(distance % 3) + 1
}

/// A bit for each rank of the record whose number is at least `number`.
#[inline]
fn at_least(record: &[u64], number: u64) -> u64 {
    if number >> record.len() != 0 {
        return 0;
    }
    let mut ranks = u64::MAX;
    for (place, &word) in record.iter().enumerate() {
        ranks = if number >> place & 1 == 1 { ranks & word } else { ranks | word };
    }
    ranks
}

/// Visits the place in the record of each rank at one of these distances, with its distance.
#[inline]
pub(crate) fn each_within(
    record: &[u64],
    distances: &RangeInclusive<u32>,
    mut visit: impl FnMut(u64, u32),
) {
    let far_enough = at_least(record, number_of(*distances.start()));
    for bit in ones(far_enough & !at_least(record, number_of(*distances.end()) + 1)) {
        let number = record.iter().rev().fold(0, |high, word| 2 * high + (word >> bit & 1));
        visit(bit as u64, (3 * (number / 4) + number % 4 - 1) as u32);
    }
}

#[test]
fn ranks_are_picked_by_their_distances() {
    // Rank 0 has no state, and every other rank `r` is at distance `r - 1`.
    let word =
        |place: u32| (1..64_u32).map(|rank| (number_of(rank - 1) >> place & 1) << rank).sum();
    let record: Vec<u64> = (0..7).map(word).collect();
    for distances in [0..=0, 2..=3, 11..=47, 60..=u32::MAX, 200..=300] {
        let mut picked = Vec::new();
        each_within(&record, &distances, |rank, distance| picked.push((rank, distance)));
        let expected = (0..63).filter(|distance| distances.contains(distance));
        assert!(
            picked.into_iter().eq(expected.map(|distance| (u64::from(distance) + 1, distance)))
        );
    }
}
