//! Square matrices modulo a number, as moves that multiply a state from the left.

use itertools::Itertools;
use num_integer::Integer;

use super::rewrite::{Rewrite, Write};

#[derive(Clone, PartialEq, Eq)]
pub(in crate::definition) struct Matrix {
    /// Each entry is from 0 to `modulo - 1`.
    rows: Vec<Vec<i64>>,
    modulo: i64,
}

impl Matrix {
    /// The matrix with these rows, each of which must have as many entries as there are rows.
    pub(in crate::definition) fn new(mut rows: Vec<Vec<i64>>, modulo: i64) -> Self {
        rows.iter_mut().flatten().for_each(|entry| *entry = entry.rem_euclid(modulo));
        Self { rows, modulo }
    }

    pub(in crate::definition) fn size(&self) -> usize {
        self.rows.len()
    }

    /// Returns the inverse, if there is one. The modulus need not be prime, so each column is cleared
    /// by Euclid's algorithm on the rows.
    pub(in crate::definition) fn inverse(&self) -> Option<Self> {
        let (size, modulo) = (self.size(), self.modulo);
        // Each row is followed by that of the identity, which turns into the inverse.
        let mut rows = self.rows.clone();
        for (place, row) in rows.iter_mut().enumerate() {
            row.extend((0..size).map(|column| i64::from(column == place)));
        }
        let subtract = |rows: &mut [Vec<i64>], from: usize, row: usize, times: i64| {
            let [from, row] = rows.get_disjoint_mut([from, row]).expect("the rows differ");
            for (entry, other) in from.iter_mut().zip(row) {
                *entry = (*entry - times * *other).rem_euclid(modulo);
            }
        };
        for pivot in 0..size {
            for other in pivot + 1..size {
                while rows[other][pivot] != 0 {
                    let times = rows[pivot][pivot] / rows[other][pivot];
                    subtract(&mut rows, pivot, other, times);
                    rows.swap(pivot, other);
                }
            }
            let euclid = rows[pivot][pivot].extended_gcd(&modulo);
            if euclid.gcd != 1 {
                return None;
            }
            rows[pivot]
                .iter_mut()
                .for_each(|entry| *entry = (*entry * euclid.x).rem_euclid(modulo));
            for other in 0..pivot {
                let times = rows[other][pivot];
                subtract(&mut rows, other, pivot, times);
            }
        }
        Some(Self::new(rows.into_iter().map(|row| row[size..].to_vec()).collect(), modulo))
    }

    /// The rewrite that multiplies a state by this matrix. The state is a matrix with this many
    /// `columns`, and its cells are in reading order.
    pub(in crate::definition) fn rewrite(&self, columns: usize) -> Rewrite {
        let mut writes = Vec::new();
        for (cell, (row, column)) in self.rows.iter().cartesian_product(0..columns).enumerate() {
            let factors = row.iter().enumerate().filter(|&(_, &factor)| factor != 0);
            let terms = factors.map(|(place, &factor)| (place * columns + column, factor as u16));
            match terms.collect_vec()[..] {
                [(source, 1)] if source == cell => {}
                [(source, 1)] => writes.push((cell, Write::CopyOf(source))),
                ref terms => writes.push((cell, Write::Sum(terms.to_vec()))),
            }
        }
        Rewrite { tests: Vec::new(), writes }
    }
}
