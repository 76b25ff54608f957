//! The search of one thread, behind a trait that hides the kind of game.

use std::sync::Arc;

use super::levels::Levels;
use super::rules::{Component, Jobs, SetRules, SetSearch};
use crate::definition::State;
use crate::search::Context;
use crate::support::error::Result;

/// The rules of any kind of game.
pub(super) trait AnyRules: Jobs {
    fn search(self: Arc<Self>, context: Context) -> Box<dyn SetSearch>;
}

impl<R: SetRules> AnyRules for R {
    fn search(self: Arc<Self>, context: Context) -> Box<dyn SetSearch> {
        Box::new(Searcher { rules: self, set: R::Set::default(), levels: Levels::new(context) })
    }
}

struct Searcher<R: SetRules> {
    rules: Arc<R>,
    /// The set of the positions that `levels` holds.
    set: R::Set,
    levels: Levels<R::Key>,
}

impl<R: SetRules> SetSearch for Searcher<R> {
    fn each_set(
        &mut self,
        job: u64,
        visit: &mut dyn FnMut(&dyn SetSearch) -> Result<()>,
    ) -> Result<u128> {
        let rules = self.rules.clone();
        rules.each_set(job, &mut |set, seeds| {
            self.set.clone_from(set);
            self.levels.search_back(&*rules, set, seeds)?;
            visit(self)
        })
    }

    fn search_around(&mut self, state: &State, most: usize) -> Result<bool> {
        let rules = &*self.rules;
        let position = rules.pack(state);
        let mut seeds = Vec::new();
        let is_whole = self.levels.search_from(rules, &position, most, |key, _| {
            seeds.extend(rules.is_solved(&position.0, key).then_some(key));
            false
        })?;
        self.set = position.0;
        self.levels.search_back(rules, &self.set, if is_whole { &seeds } else { &[] })?;
        Ok(is_whole)
    }

    fn is_solved_before(&mut self, state: &State, moves: u32, most: usize) -> Result<Option<bool>> {
        let rules = &*self.rules;
        let position = rules.pack(state);
        let mut is_solved = false;
        let is_known = self.levels.search_from(rules, &position, most, |key, distance| {
            is_solved = distance < moves && rules.is_solved(&position.0, key);
            is_solved || distance >= moves
        })?;
        self.levels.clear::<R>(0)?;
        Ok(is_known.then_some(is_solved))
    }

    fn level_sizes(&self) -> &[usize] {
        &self.levels.sizes
    }

    fn components(&self) -> &[Component] {
        &self.levels.components
    }

    fn positions_at(&self, distance: u32) -> Vec<(usize, State)> {
        let sizes = &self.levels.sizes;
        let Some(&size) = sizes.get(distance as usize) else { return Vec::new() };
        let level = &self.levels.nodes()[sizes[..distance as usize].iter().sum()..][..size];
        let positions = level.iter();
        positions
            .map(|node| (node.label as usize, self.rules.unpack(&self.set, node.key)))
            .collect()
    }

    fn distance(&self, state: &State) -> Option<u32> {
        let (set, key) = self.rules.pack(state);
        let index = self.levels.index_of(key).filter(|_| set == self.set)?;
        let mut end = 0;
        let distance = self.levels.sizes.iter().position(|size| {
            end += size;
            index < end
        });
        distance.map(|distance| distance as u32)
    }

    fn work(&self) -> u64 {
        self.levels.work
    }
}
