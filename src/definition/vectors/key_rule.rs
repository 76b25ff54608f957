//! A rewrite, compiled to masks and shifts on packed keys.

use super::rewrite::{Rewrite, Test, Write};
use crate::definition::packing::{CellField, CellPacking};

/// Some fields of one word, which all move by the same rotation.
#[derive(Debug)]
struct Copied {
    word: usize,
    mask: u64,
    rotation: u32,
}

/// How one word of a result is made.
#[derive(Debug)]
struct WordRule {
    kept: u64,
    constant: u64,
    copies: Vec<Copied>,
    /// Each field that gets a sum, with the terms and their factors.
    sums: Vec<(CellField, Vec<(CellField, u64)>)>,
}

#[derive(Debug)]
pub(super) struct KeyRule {
    /// For each word, the bits that are tested, and what they must be.
    pub(super) needed: Vec<(u64, u64)>,
    /// Pairs of fields that must hold the same index.
    equal: Vec<[CellField; 2]>,
    words: Vec<WordRule>,
    /// Groups of fields that take each index in turn, together.
    choices: Vec<Vec<CellField>>,
}

impl KeyRule {
    pub(super) fn new(rewrite: &Rewrite, packing: &CellPacking) -> Self {
        let fields = &packing.fields;
        let unchanged = |_| WordRule { kept: !0, constant: 0, copies: vec![], sums: vec![] };
        let mut rule = Self {
            needed: vec![(0, 0); packing.words()],
            equal: Vec::new(),
            words: (0..packing.words()).map(unchanged).collect(),
            choices: Vec::new(),
        };
        for (cell, test) in &rewrite.tests {
            let field = fields[*cell];
            match *test {
                Test::Index(index) => {
                    rule.needed[field.word].0 |= field.mask << field.shift;
                    rule.needed[field.word].1 |= u64::from(index) << field.shift;
                }
                Test::SameAs(other) => rule.equal.push([field, fields[other]]),
            }
        }
        for (cell, write) in &rewrite.writes {
            let field = fields[*cell];
            let word = &mut rule.words[field.word];
            word.kept &= !(field.mask << field.shift);
            match write {
                Write::Index(index) => word.constant |= u64::from(*index) << field.shift,
                Write::CopyOf(other) => word.add_copy(fields[*other], field),
                Write::Sum(terms) => {
                    let terms = terms.iter().map(|&(term, factor)| (fields[term], factor.into()));
                    word.sums.push((field, terms.collect()));
                }
                Write::AnyWith(leading) if leading == cell => {
                    let group = rewrite.writes.iter().filter(|(_, other)| other == write);
                    rule.choices.push(group.map(|&(own, _)| fields[own]).collect());
                }
                Write::AnyWith(_) => {}
            }
        }
        rule
    }

    /// Appends the results of a key that has the [needed](Self::needed) bits. There are none if two
    /// cells differ that must be equal.
    #[inline(always)]
    pub(super) fn append_results(&self, key: &[u64], results: &mut Vec<u64>) {
        if self.equal.iter().any(|[one, other]| one.index_in(key) != other.index_in(key)) {
            return;
        }
        let first = results.len();
        for (rule, &word) in self.words.iter().zip(key) {
            let mut word = word & rule.kept | rule.constant;
            for copy in &rule.copies {
                word |= (key[copy.word] & copy.mask).rotate_left(copy.rotation);
            }
            for (field, terms) in &rule.sums {
                let sum: u64 = terms.iter().map(|(term, by)| term.index_in(key) * by).sum();
                word |= (sum % u64::from(field.size)) << field.shift;
            }
            results.push(word);
        }
        for group in &self.choices {
            // The results so far have index 0 in these fields, and are repeated for each other one.
            let made = first..results.len();
            for index in 1..u64::from(group[0].size) {
                let copies = results.len();
                results.extend_from_within(made.clone());
                for result in results[copies..].chunks_exact_mut(key.len()) {
                    group.iter().for_each(|field| result[field.word] |= index << field.shift);
                }
            }
        }
    }
}

impl WordRule {
    fn add_copy(&mut self, from: CellField, to: CellField) {
        let (mask, rotation) = (from.mask << from.shift, to.shift.wrapping_sub(from.shift) % 64);
        match self.copies.iter_mut().find(|own| own.word == from.word && own.rotation == rotation) {
            Some(copy) => copy.mask |= mask,
            None => self.copies.push(Copied { word: from.word, mask, rotation }),
        }
    }
}
