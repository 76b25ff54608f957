//! Single permutations.

/// The image of each point. Points count from 0.
pub(crate) type Perm = Vec<u16>;

pub(crate) fn identity(degree: usize) -> Perm {
    (0..degree as u16).collect()
}

/// `second` after `first`.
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
