//! Tests that each index gives every state its own rank, and unranks it to the same state.

use itertools::Itertools;
use proptest::prelude::*;

use super::dense::{MultisetRanker, PairRanker};
use super::{CosetIndex, IndexSettings};
use crate::definition::Definition;
use crate::graph::Ranking;
use crate::index::{CosetLayout, Keys, PackedMoves, PackedState, binomial, set_rank, sets};
use crate::reduce::{ReducedState, Reduction, StateBounds};
use crate::testing::{Toy, cases};

fn assert_numbers_each_once(ranking: &impl Ranking<ReducedState>, states: &[ReducedState]) {
    let ranks = states.iter().map(|state| ranking.rank(state).unwrap()).collect_vec();
    assert!(ranks.iter().all_unique() && ranks.iter().all(|&rank| rank < ranking.size()));
    assert_eq!(ranks.iter().map(|&rank| ranking.unrank(rank)).collect_vec(), states);
}

/// Asserts that ranking and moving packed states in batches agrees with doing so one by one.
fn assert_batches_agree<W: PackedState>(
    ranker: &MultisetRanker,
    reduction: &Reduction,
    states: &[ReducedState],
) {
    let packed: Vec<W> = states.iter().map(|state| ranker.packing.packed(state)).collect();
    let mut ranks = Vec::new();
    PairRanker::new(ranker).rank_all(&packed, &mut ranks, |_| ());
    assert_eq!(ranks, states.iter().map(|state| ranker.rank(state).unwrap()).collect_vec());

    let moves = PackedMoves::<W>::new(&ranker.packing, &reduction.rules, &reduction.rules.actions);
    for map in moves.unconditional().unwrap_or_default() {
        let mut images = Vec::new();
        map.apply_all(&packed, &mut images);
        assert!(images == packed.iter().map(|&state| map.apply(state)).collect_vec());
    }
}

proptest! {
    #![proptest_config(cases(80))]

    #[test]
    fn ranks_and_keys_lead_back_to_their_states(toy in Toy::any(), processes in 1..4_usize) {
        let boards = toy.distances_to(&toy.goals, 3_000);
        prop_assume!(boards.is_some());
        let puzzle = toy.definition();
        let reduction = Reduction::of(&puzzle.rules).unwrap();
        let reduce = |board| reduction.reduce(&toy.state(&puzzle, board).0).unwrap();
        let states = boards.as_ref().unwrap().keys().map(reduce).collect_vec();

        let keys = Keys::of(&reduction);
        prop_assert!(states.iter().all(|state| keys.state(&keys.key(state)) == *state));
        if let Some(ranker) = MultisetRanker::new(&reduction) {
            assert_numbers_each_once(&ranker, &states);
            match ranker.packing.bytes() {
                ..=4 => assert_batches_agree::<u32>(&ranker, &reduction, &states),
                5..=8 => assert_batches_agree::<u64>(&ranker, &reduction, &states),
                _ => assert_batches_agree::<u128>(&ranker, &reduction, &states),
            }
        }
        let layout = CosetLayout::choose(StateBounds::of(&reduction, u64::MAX).relabellings(), &reduction, 200);
        let settings = IndexSettings::for_processes(processes);
        let listed = CosetIndex::new(&reduction, &layout, settings, &|_| true).unwrap();
        assert_numbers_each_once(&listed, &states);
        let layout = CosetLayout { is_ranked: true, ..layout };
        if StateBounds::of(&reduction, u64::MAX).arrangements < 10_000_000_u32.into()
            && let Some(ranked) = CosetIndex::new(&reduction, &layout, settings, &|_| true)
        {
            assert_numbers_each_once(&ranked, &states);
            prop_assert_eq!(ranked.blocks(), listed.blocks());
        }
    }
}

#[test]
fn the_dense_index_leaves_out_what_a_twist_sum_forbids() {
    let reduction = Reduction::of(&Definition::open("cube222").unwrap().rules).unwrap();
    let ranker = MultisetRanker::new(&reduction).unwrap();
    assert_eq!(ranker.size(), 3_674_160);
    let mut twisted = reduction.rules.goals[0].clone();
    twisted.0[0] = reduction.rules.values.twisted(twisted.0[0], 1);
    assert_eq!(ranker.rank(&twisted), None);
}

#[test]
fn nine_pancakes_make_nine_blocks_with_vector_lanes() {
    let reduction = Reduction::of(&Definition::open("pancake:9").unwrap().rules).unwrap();
    let layout = CosetLayout::choose(
        StateBounds::of(&reduction, u64::MAX).relabellings(),
        &reduction,
        1 << 16,
    );
    let settings = IndexSettings::for_processes(1);
    let index = CosetIndex::new(&reduction, &layout, settings, &|_| true).unwrap();
    assert_eq!((index.blocks(), index.group.order(), index.group.lane_bits()), (9, 40_320, 128));
    assert!(CosetIndex::new(&reduction, &layout, settings, &|blocks| blocks < 9).is_none());
}

#[test]
fn sets_come_in_the_order_of_their_ranks() {
    for size in 0..=7 {
        let all = sets(7, size, 0).collect_vec();
        assert_eq!(all, (0..128_u64).filter(|set| set.count_ones() == size as u32).collect_vec());
        assert!(all.iter().map(|&set| set_rank(set)).eq(0..binomial(7, size) as usize));
        assert_eq!(sets(7, size, 1).collect_vec(), all[1..]);
    }
}
