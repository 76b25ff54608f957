//! Puzzles on a board, from a start: Rush Hour, Klotski and peg solitaire.

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::board::{Drawing, PegBoard};
use crate::definition::boards::{board_metric, rows_of};
use crate::definition::{Declaration, Metric};

pub(super) const FAMILIES: &[Family] = &[
    Family::new(
        "rush-hour:ooBoAABCoDDCoooo",
        "cars slide until X, or else A, is at the right; o is empty, x a wall",
        cars,
    ),
    Family::new("klotski", "ten blocks slide until the large one is at the bottom", klotski),
    Family::new("peg-solitaire:english", "jump until one peg is left; also triangle", pegs),
];

/// The hardest board of six rows without walls, in Michael Fogleman's database.
const HARDEST_CARS: &str = "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo";

const KLOTSKI: &str = "ABBC/ABBC/DEEF/DGHF/I..J";
const KLOTSKI_GOAL: &str = "????/????/????/?BB?/?BB?";

const ENGLISH: &str = "  ooo/  ooo/ooooooo/ooo.ooo/ooooooo/  ooo/  ooo";
const TRIANGLE: &str = "    ./   o o/  o o o/ o o o o/o o o o o";

fn cars(arguments: &mut Arguments) -> Built {
    let typed = arguments.take_as_typed().map(|board| board.replace(['/', '|'], ""));
    let word = typed.as_deref().unwrap_or(HARDEST_CARS);
    let cars = Declaration::of_cars(word, &[], Metric::Move, &arguments.overrides)?;
    let board = cars.board().expect("cars are on a board");
    Ok(Declaration { name: format!("rush-hour:{}", board.format(&cars.goals[0].0)), ..cars })
}

fn klotski(arguments: &mut Arguments) -> Built {
    let [start, goal] = [KLOTSKI, KLOTSKI_GOAL]
        .map(|text| Drawing::read(&rows_of(text)).expect("it is a rectangle"));
    Declaration::of_blocks(&start, &[goal], Metric::Move, &arguments.overrides)
        .map_err(|(_, fault)| fault.cause)
}

fn pegs(arguments: &mut Arguments) -> Built {
    let drawing = if arguments.choice("", &["english", "triangle"])? == "english" {
        ENGLISH
    } else {
        TRIANGLE
    };
    let board = PegBoard::read(&rows_of(drawing)).expect("it is a board");
    let metric = board_metric(Metric::Step, &arguments.overrides);
    Declaration::of_pegs(&board, None, arguments.overrides.start.as_deref(), metric)
        .map_err(|fault| fault.cause)
}
