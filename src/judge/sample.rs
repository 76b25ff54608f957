//! A sample of cases for a verification: some at every distance, and some that are unsolvable.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::analysis::{Distances, Known, Source};
use crate::definition::{Definition, QuestionKind, State, Value};
use crate::oracle::Case;
use crate::support::error::Result;
use crate::support::random::Random;
use crate::table::Distance;

/// The attempts to make unsolvable cases: `TRIES_EACH` per case wanted, plus `MORE_TRIES`.
const TRIES_EACH: usize = 8;
const MORE_TRIES: usize = 64;
/// One change in this many turns a piece, and the others swap two.
const TURN_ODDS: usize = 4;
/// A random walk has fewer moves than this.
const LONGEST_WALK: usize = 24;

/// About `count` cases, from every distance, easiest first, and then some that are unsolvable.
pub(super) fn mixed_sample(
    definition: &Definition,
    source: &dyn Source,
    max_distance: Option<u32>,
    count: usize,
    seed: u64,
) -> Result<Vec<Known>> {
    let levels = source.sample(Distances::All.within(max_distance), count, seed)?;
    let solvable = levels.iter().flat_map(|level| &level.cases).collect_vec();
    let impossible =
        unsolvable_cases(definition, source, &solvable, count.div_ceil(levels.len() + 1), seed)?;
    let mut groups =
        levels.into_iter().map(|level| (Some(level.distance), level.cases)).collect_vec();
    groups.push((None, impossible));

    let room = groups.iter().map(|(_, cases)| cases.len()).collect_vec();
    let one_each = room.iter().filter(|&&room| room > 0).count();
    let mut sample = Vec::new();
    for ((distance, cases), share) in groups.into_iter().zip(share_out(count.max(one_each), &room))
    {
        sample.extend(cases.into_iter().take(share).map(|case| Known { case, distance }));
    }
    Ok(sample)
}

/// Up to `count` unsolvable cases, found by changing solvable ones.
pub(super) fn unsolvable_cases(
    definition: &Definition,
    source: &dyn Source,
    solvable: &[&Case],
    count: usize,
    seed: u64,
) -> Result<Vec<Case>> {
    let start = definition.start_state().cloned().map(Case::new);
    let mut random = Random::new(!seed);
    let mut found = IndexSet::new();
    for _ in 0..TRIES_EACH * count + MORE_TRIES {
        if found.len() == count {
            break;
        }
        let Some(case) = random.pick(solvable).copied().or(start.as_ref()) else { break };
        let mut case = case.clone();
        if matches!(definition.question_kind, QuestionKind::FromStart(_)) {
            walk(definition, &mut case.start, &mut random);
        } else {
            disturb(definition, &mut case.start, &mut random);
        }
        if definition.can_search_from(&case.start)
            && definition.is_counted(&case.start.0)
            && matches!(source.oracle().locate(&case)?, Distance::Unsolvable | Distance::Unreached)
        {
            found.insert(case);
        }
    }
    Ok(found.into_iter().collect())
}

/// Splits `count` as evenly as possible into shares, where share `i` is at most `room[i]`.
pub(super) fn share_out(mut count: usize, room: &[usize]) -> Vec<usize> {
    let mut shares = vec![0; room.len()];
    for round in 0..room.iter().copied().max().unwrap_or(0) {
        for (share, &room) in shares.iter_mut().zip(room) {
            if round < room && count > 0 {
                *share += 1;
                count -= 1;
            }
        }
    }
    shares
}

/// Plays a few random moves. In a question with a start, a state without a distance is known to be
/// unsolvable only if the start reaches it.
fn walk(definition: &Definition, state: &mut State, random: &mut Random) {
    for _ in 0..random.below(LONGEST_WALK) {
        if let Some((_, next)) = random.pick(&definition.successors(state)) {
            state.clone_from(next);
        }
    }
}

/// Swaps two random pieces or turns one. Where the moves are generated, gives one cell a random
/// value, which on a board moves one piece to a random place.
fn disturb(definition: &Definition, state: &mut State, random: &mut Random) {
    let notation = &definition.notation;
    let cell = random.below(notation.cells());
    if definition.generated.is_some() {
        let values = notation.values_of(cell);
        let mut changed = state.clone();
        changed.0[cell] = values.start + random.below(values.len()) as Value;
        let board = definition.own_board();
        if let Some(changed) = board.map_or(Some(changed.clone()), |own| own.arranged(&changed.0)) {
            *state = changed;
        }
        return;
    }
    let other = random.below(notation.cells());
    if random.below(TURN_ODDS) == 0 {
        state.0[cell] = notation.values.twisted(state.0[cell], 1);
    } else if notation.set_of(cell) == notation.set_of(other) {
        state.0.swap(cell, other);
    }
}
