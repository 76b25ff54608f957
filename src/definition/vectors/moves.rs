//! The moves of a puzzle of vectors.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::key_rule::KeyRule;
use super::matcher::Matcher;
use super::rewrite::{Rewrite, VectorRule};
use crate::definition::costs::Cost;
use crate::definition::generator::MoveGenerator;
use crate::definition::packing::CellPacking;
use crate::definition::state::{State, Value};

/// Moves are numbered rule by rule, with a number for each result of a rule.
#[derive(Debug)]
pub(crate) struct VectorMoves {
    pub(in crate::definition) rules: Vec<VectorRule>,
    pub(in crate::definition) packing: CellPacking,
    /// The number of each rule's first move, and then the number of moves.
    first_moves: Vec<usize>,
    is_reversible: bool,
    /// The compiled rules, backward and forward. Each direction is compiled when it is first used.
    matchers: [OnceLock<Matcher>; 2],
}

impl VectorMoves {
    pub(in crate::definition) fn new(rules: Vec<VectorRule>, packing: CellPacking) -> Self {
        let mut first_moves = vec![0];
        for rule in &rules {
            let results = rule.forward.results(|cell| packing.fields[cell].size.into());
            first_moves.push(first_moves[first_moves.len() - 1] + results);
        }
        let forward: FxHashSet<(&Rewrite, Cost)> =
            rules.iter().map(|rule| (&rule.forward, rule.cost)).collect();
        let is_reversible = rules.iter().all(|rule| forward.contains(&(&rule.backward, rule.cost)));
        Self { is_reversible, rules, packing, first_moves, matchers: Default::default() }
    }

    fn matcher(&self, is_forward: bool) -> &Matcher {
        self.matchers[usize::from(is_forward)].get_or_init(|| {
            Matcher::new(self.rules.iter().map(|rule| {
                let rewrite = if is_forward { &rule.forward } else { &rule.backward };
                (KeyRule::new(rewrite, &self.packing), rule.cost)
            }))
        })
    }

    /// Appends the keys of the successors or the predecessors of some keys, by moves of one cost.
    pub(crate) fn expand(&self, keys: &[u64], is_forward: bool, cost: Cost, out: &mut Vec<u64>) {
        let matcher = self.matcher(is_forward);
        // Most keys are one word, and the compiler drops the loops over words if it knows that.
        match self.packing.words() {
            1 => matcher.expand(keys, 1, cost, out),
            words => matcher.expand(keys, words, cost, out),
        }
    }

    /// Visits each result of each rule, with the rule's first move and the result's place.
    fn each_result(
        &self,
        cells: &[Value],
        is_forward: bool,
        mut visit: impl FnMut(usize, usize, State),
    ) {
        let mut key: SmallVec<[u64; 4]> = smallvec![0; self.packing.words()];
        self.packing.pack(cells, &mut key);
        self.matcher(is_forward).each_rule(&key, |rule, results| {
            for (place, result) in results.chunks_exact(key.len()).enumerate() {
                visit(self.first_moves[rule], place, self.packing.unpack(result));
            }
        });
    }
}

impl MoveGenerator for VectorMoves {
    fn identity(&self) -> String {
        let sizes = self.packing.fields.iter().map(|field| field.size).join(" ");
        format!("vectors of {sizes}\n{}", self.rules.iter().map(|rule| &rule.forward).join("\n"))
    }

    fn move_names(&self) -> Vec<String> {
        let results = self.first_moves.iter().tuple_windows().map(|(first, end)| end - first);
        let names = self.rules.iter().zip(results);
        names.flat_map(|(rule, results)| std::iter::repeat_n(rule.name.clone(), results)).collect()
    }

    fn most_moves(&self) -> usize {
        self.first_moves[self.rules.len()]
    }

    fn each_move(&self, cells: &[Value], visit: &mut dyn FnMut(usize, State)) {
        self.each_result(cells, true, |first, place, next| visit(first + place, next));
    }

    fn cost(&self, number: usize) -> Cost {
        self.rules[self.first_moves.partition_point(|&first| first <= number) - 1].cost
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }

    fn each_before(&self, cells: &[Value], visit: &mut dyn FnMut(State)) {
        self.each_result(cells, false, |_, _, before| visit(before));
    }

    fn each_move_to(&self, cells: &[Value], visit: &mut dyn FnMut(usize, State)) {
        self.each_result(cells, false, |first, _, before| visit(first, before));
    }
}
