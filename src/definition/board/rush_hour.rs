//! Rush Hour: blocks one cell wide, which slide lengthwise until the red car is at the right edge.

use itertools::Itertools;

use super::block_text::{RED_CARS, drawing_of_cars, square_rows};
use super::blocks::{SlidingBlocks, floor_of};
use super::floor::Place;
use super::kinds::{Block, Kind, Places};
use super::wanted::{Wanted, read_goal};
use crate::definition::moves::Metric;
use crate::definition::source::Overrides;
use crate::definition::state::State;
use crate::support::phrases::quoted;
use crate::support::text::tokens;

/// Builds the board and its start from cars that are written as one word. Each of the `goals` is
/// such a word with `?` in it. Without any, the goal is the red car at the right edge.
pub(in crate::definition) fn rush_hour(
    word: &str,
    goals: &[String],
    metric: Metric,
    overrides: &Overrides,
) -> Result<(SlidingBlocks, State), String> {
    let rows = square_rows(word)?;
    let drawing = drawing_of_cars(&rows).map_err(|fault| fault.cause)?;
    let knows_car_x = !overrides.has_original_reading();
    if knows_car_x
        && !word.contains(char::is_uppercase)
        && rows.iter().any(|row| row.contains("xx"))
    {
        return Err("`xx` could be two walls or the red car; write the cars in capitals".to_owned());
    }
    let floor = floor_of(&drawing).map_err(|fault| fault.cause)?;
    let cars = Block::all_in(&drawing, "car").map_err(|fault| fault.cause)?;
    let mut kinds = Vec::new();
    // Sort the cars by letter, so that every state of a puzzle builds the same board.
    for Block { label, anchor, shape } in cars.iter().sorted_by_key(|car| &car.label) {
        let lies_across = shape.iter().all(|offset| offset.row == 0);
        let at = format!("car {}, at {},", quoted(label), anchor.name());
        if shape.len() == 1 {
            return Err(format!(
                "{at} has only one cell, but a car needs two or more; write `x` for a wall"
            ));
        }
        if !lies_across && shape.iter().any(|offset| offset.column != 0) {
            return Err(format!("{at} is bent: a car lies in one row or one column"));
        }
        let is_in_lane = |place: Place| {
            if lies_across { place.row == anchor.row } else { place.column == anchor.column }
        };
        let kind = Kind::new(shape, &floor, is_in_lane);
        kinds.push(Kind { labels: vec![label.clone()], is_named: true, ..kind });
    }
    let mut ways = Vec::new();
    if goals.is_empty() {
        let red = red_car(&kinds, &RED_CARS[usize::from(!knows_car_x)..])?;
        // The red car comes first, so that a picture shows it even if a wall leaves it no goal.
        kinds[..=red].rotate_right(1);
        let length = kinds[0].shape.len();
        let is_at_edge =
            |&anchor: &u16| floor.place(anchor).column as usize + length == floor.columns;
        let at_edge = |anchor| Wanted { blocks: vec![(0, anchor)], empty: Places::default() };
        ways.extend(kinds[0].anchors().filter(is_at_edge).map(at_edge));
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

/// The red car: the first car that has one of these letters and lies in a row.
fn red_car(kinds: &[Kind], letters: &[&str]) -> Result<usize, String> {
    let car = |letter: &&str| kinds.iter().position(|kind| kind.labels[0] == *letter);
    let candidates = letters.iter().filter_map(car).collect_vec();
    match candidates.iter().find(|&&car| kinds[car].shape.iter().all(|offset| offset.row == 0)) {
        Some(&red) => Ok(red),
        None => Err(match candidates.first() {
            Some(&car) => {
                format!(
                    "car {} must lie in a row, to reach the right edge",
                    quoted(&kinds[car].labels[0])
                )
            }
            None => "the board has no car `A` or `X`, which must reach the right edge".to_owned(),
        }),
    }
}
