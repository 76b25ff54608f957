//! Rush Hour: blocks one cell wide, which slide lengthwise until car `A` is at the right edge.

use itertools::Itertools;

use super::block_text::{drawing_of_cars, square_rows};
use super::blocks::{SlidingBlocks, floor_of};
use super::floor::Place;
use super::kinds::{Block, Kind, Places};
use super::wanted::{Wanted, read_goal};
use crate::definition::moves::Metric;
use crate::definition::state::State;
use crate::support::phrases::quoted;
use crate::support::text::tokens;

const WANTED_CAR: &str = "A";

/// The cars of a board that is written as one word, and where they are. The `goals` are such
/// words with `?` in them, if car `A` at the right edge is not what is wanted.
pub(in crate::definition) fn rush_hour(
    word: &str,
    goals: &[String],
    metric: Metric,
) -> Result<(SlidingBlocks, State), String> {
    let drawing = drawing_of_cars(&square_rows(word)?).map_err(|fault| fault.cause)?;
    let floor = floor_of(&drawing).map_err(|fault| fault.cause)?;
    let cars = Block::all_in(&drawing, "car").map_err(|fault| fault.cause)?;
    let mut kinds = Vec::new();
    // By their letters, so that all states of one puzzle make the same one.
    for Block { label, anchor, shape } in cars.iter().sorted_by_key(|car| &car.label) {
        let lies_across = shape.iter().all(|offset| offset.row == 0);
        let at = format!("car {}, at {},", quoted(label), anchor.name());
        if shape.len() == 1 {
            return Err(format!("{at} has one cell, and so no direction; `x` is a wall"));
        }
        if !lies_across && shape.iter().any(|offset| offset.column != 0) {
            return Err(format!("{at} is bent: a car lies in one row or one column"));
        }
        if label == WANTED_CAR && !lies_across {
            return Err(format!("{at} must lie in a row, to reach the right edge"));
        }
        let is_in_lane = |place: Place| {
            if lies_across { place.row == anchor.row } else { place.column == anchor.column }
        };
        let kind = Kind::new(shape, &floor, is_in_lane);
        kinds.push(Kind { labels: vec![label.clone()], is_named: true, ..kind });
    }
    let Some(wanted) = kinds.first().filter(|kind| kind.labels[0] == WANTED_CAR) else {
        return Err(format!(
            "the board has no car `{WANTED_CAR}`, which must reach the right edge"
        ));
    };
    // With a wall at the exit, there is no goal.
    let is_at_edge =
        |&anchor: &u16| floor.place(anchor).column as usize + wanted.shape.len() == floor.columns;
    let at_edge = |anchor| Wanted { blocks: vec![(0, anchor)], empty: Places::default() };
    let mut ways = wanted.anchors().filter(is_at_edge).map(at_edge).collect_vec();
    if !goals.is_empty() {
        ways.clear();
    }
    for goal in goals {
        let wrong = |cause: String| format!("the goal {}: {cause}", quoted(goal));
        let rows =
            square_rows(&tokens(goal).collect::<String>().replace('/', "")).map_err(wrong)?;
        let way = drawing_of_cars(&rows).and_then(|goal| read_goal(&goal, &floor, &kinds));
        ways.push(way.map_err(|fault| wrong(fault.cause))?);
    }
    let board = SlidingBlocks::of_kinds(floor, kinds, ways, metric, true);
    let start = board.text().state_of(&cars).map_err(|fault| fault.cause)?;
    Ok((board, start))
}
