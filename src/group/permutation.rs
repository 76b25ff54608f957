//! Operations on single permutations.

use num_integer::Integer;

/// A permutation, as the image of each point. Points count from 0.
pub(crate) type Perm = Vec<u16>;

pub(crate) fn identity(degree: usize) -> Perm {
    (0..degree as u16).collect()
}

/// The permutation that applies `first` and then `second`.
pub(crate) fn compose(second: &[u16], first: &[u16]) -> Perm {
    first.iter().map(|&point| second[usize::from(point)]).collect()
}

pub(crate) fn invert(perm: &[u16]) -> Perm {
    let mut inverse = vec![0; perm.len()];
    for (point, &image) in perm.iter().enumerate() {
        inverse[usize::from(image)] = point as u16;
    }
    inverse
}

/// The permutation that applies the inverse of `by`, then `perm`, then `by`.
pub(crate) fn conjugate(perm: &[u16], by: &[u16]) -> Perm {
    let mut image = vec![0; perm.len()];
    for (&point, &next) in by.iter().zip(perm) {
        image[usize::from(point)] = by[usize::from(next)];
    }
    image
}

pub(super) fn power(perm: &[u16], exponent: u64) -> Perm {
    let mut result = identity(perm.len());
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = compose(&result, &result);
        if exponent >> bit & 1 == 1 {
            result = compose(&result, perm);
        }
    }
    result
}

/// The order of the permutation, which must be below 2^64.
pub(super) fn order_of(perm: &[u16]) -> u64 {
    let mut is_seen = vec![false; perm.len()];
    let mut order = 1_u64;
    for start in 0..perm.len() {
        let mut point = start;
        let mut length = 0;
        while !std::mem::replace(&mut is_seen[point], true) {
            point = perm[point].into();
            length += 1;
        }
        if length > 1 {
            order = order.lcm(&length);
        }
    }
    order
}

/// Whether a list that was read from a file permutes `degree` points.
pub(crate) fn is_permutation(list: &[u16], degree: usize) -> bool {
    let mut sorted = list.to_vec();
    sorted.sort_unstable();
    sorted == identity(degree)
}

/// Whether sorting these distinct items takes an odd number of swaps.
pub(crate) fn is_odd(items: &[u16]) -> bool {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_unstable_by_key(|&index| items[index]);
    let mut odd = false;
    for index in 0..order.len() {
        while order[index] != index {
            let other = order[index];
            order.swap(index, other);
            odd = !odd;
        }
    }
    odd
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_argument_acts_first() {
        assert_eq!(compose(&[1, 0, 2], &[1, 2, 0]), [0, 2, 1]);
        assert_eq!(compose(&invert(&[1, 2, 0]), &[1, 2, 0]), identity(3));
    }

    #[test]
    fn a_swap_is_odd_and_a_cycle_of_three_is_even() {
        assert!(is_odd(&[7, 3, 9]));
        assert!(!is_odd(&[7, 9, 3]));
    }
}
