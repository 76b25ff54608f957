//! Finding the rules that apply to a key, 64 rules at a time.
//!
//! A file may have thousands of rules, of which few apply to any state. For each byte of the key
//! and each value of that byte, a table has the set of rules that the byte does not rule out. The
//! rules that apply are the intersection of those sets.

use rustc_hash::FxHashMap;

use super::key_rule::KeyRule;
use crate::definition::costs::Cost;
use crate::support::cpu::ones;

/// The rules of one block that each value of a byte allows.
#[derive(Debug)]
struct ByteTable {
    /// The byte's place in the key.
    byte: usize,
    allowed: Box<[u64; 256]>,
}

/// Up to 64 rules.
#[derive(Debug)]
struct Block {
    rules: Vec<KeyRule>,
    /// A table for each byte that one of the rules tests.
    tables: Vec<ByteTable>,
    /// The set of the rules that have each cost.
    of_cost: FxHashMap<Cost, u64>,
}

impl Block {
    fn new(priced: Vec<(KeyRule, Cost)>) -> Self {
        let mut of_cost = FxHashMap::default();
        for (place, (_, cost)) in priced.iter().enumerate() {
            *of_cost.entry(*cost).or_default() |= 1 << place;
        }
        let rules: Vec<KeyRule> = priced.into_iter().map(|(rule, _)| rule).collect();
        let needed = |rule: &KeyRule, byte: usize| {
            let (mask, bits) = rule.needed[byte / 8];
            (mask.to_le_bytes()[byte % 8], bits.to_le_bytes()[byte % 8])
        };
        let tested = (0..8 * rules[0].needed.len())
            .filter(|&byte| rules.iter().any(|rule| needed(rule, byte).0 != 0));
        let tables = tested.map(|byte| {
            let allowed = std::array::from_fn(|value| {
                let tests = rules.iter().rev().map(|rule| needed(rule, byte));
                tests.fold(0, |set, (mask, bits)| 2 * set + u64::from(value as u8 & mask == bits))
            });
            ByteTable { byte, allowed: Box::new(allowed) }
        });
        Self { tables: tables.collect(), rules, of_cost }
    }

    fn all(&self) -> u64 {
        u64::MAX >> (64 - self.rules.len())
    }

    /// Lists the places of those `wanted` rules whose needed bits the key has.
    #[inline(always)]
    fn matching(&self, key: &[u64], wanted: u64) -> impl Iterator<Item = usize> {
        let bytes: &[u8] = bytemuck::cast_slice(key);
        let allowed = |table: &ByteTable| table.allowed[usize::from(bytes[table.byte])];
        ones(self.tables.iter().fold(wanted, |set, table| set & allowed(table)))
    }
}

/// The rules of one direction.
#[derive(Debug)]
pub(super) struct Matcher {
    blocks: Vec<Block>,
}

impl Matcher {
    pub(super) fn new(mut rules: impl Iterator<Item = (KeyRule, Cost)>) -> Self {
        let next_block = || {
            let priced: Vec<_> = rules.by_ref().take(64).collect();
            (!priced.is_empty()).then(|| Block::new(priced))
        };
        Self { blocks: std::iter::from_fn(next_block).collect() }
    }

    /// Visits each rule that may apply to a key, by its number, with the keys of its results.
    pub(super) fn each_rule(&self, key: &[u64], mut visit: impl FnMut(usize, &[u64])) {
        let mut results = Vec::new();
        for (first, block) in (0..).step_by(64).zip(&self.blocks) {
            for place in block.matching(key, block.all()) {
                results.clear();
                block.rules[place].append_results(key, &mut results);
                visit(first + place, &results);
            }
        }
    }

    /// Appends the results of the rules of one cost, for a batch of keys of `words` words each.
    #[inline(always)]
    pub(super) fn expand(&self, keys: &[u64], words: usize, cost: Cost, results: &mut Vec<u64>) {
        for block in &self.blocks {
            let Some(&wanted) = block.of_cost.get(&cost) else { continue };
            for key in keys.chunks_exact(words) {
                for place in block.matching(key, wanted) {
                    block.rules[place].append_results(key, results);
                }
            }
        }
    }
}
