//! Puzzles on a board, from a start: Rush Hour, Klotski and peg solitaire.

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::board::{CarRules, Drawing, PegBoard, read_shape};
use crate::definition::boards::{board_metric, rows_of, sliding_blocks};
use crate::definition::{Declaration, Metric};
use crate::support::phrases::number_within;

pub(super) const FAMILIES: &[Family] = &[
    Family::new(
        "rush-hour:ooBoAABCoDDCoooo",
        "slide the red car to the exit; rush-hour:all,size=5 is every board of a size",
        cars,
    ),
    Family::new(
        "klotski",
        "blocks slide until the large one is at the bottom; klotski:all is every layout",
        klotski,
    ),
    Family::new("peg-solitaire:english", "jump until one peg is left; also triangle", pegs),
];

/// The hardest board of six rows without walls, in Michael Fogleman's database.
const HARDEST_CARS: &str = "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo";

const KLOTSKI: &str = "ABBC/ABBC/DEEF/DGHF/I..J";
const KLOTSKI_GOAL: &str = "????/????/????/?BB?/?BB?";
/// All layouts of Klotski have the large block, any number of these shapes, and two empty cells.
const LARGE_BLOCK: &str = "AA../AA../..../..../....";
const LARGE_BLOCK_GOAL: &str = "????/????/????/?AA?/?AA?";
const KLOTSKI_SHAPES: [&str; 3] = ["x", "xx", "x/x"];
const KLOTSKI_EMPTY: usize = 2;

/// The most rows of all Rush Hour boards, so that a line's cells fit a byte, and their most walls.
const MAX_SIZE: usize = 8;
const MAX_WALLS: usize = 12;

const ENGLISH: &str = "  ooo/  ooo/ooooooo/ooo.ooo/ooooooo/  ooo/  ooo";
const TRIANGLE: &str = "    ./   o o/  o o o/ o o o o/o o o o o";

fn cars(arguments: &mut Arguments) -> Built {
    let typed = arguments.take_as_typed().map(|board| board.replace(['/', '|'], ""));
    let word = typed.as_deref().unwrap_or(HARDEST_CARS);
    if word.eq_ignore_ascii_case("all") {
        return all_cars(arguments);
    }
    let cars = Declaration::of_cars(word, &[], Metric::Move, &arguments.overrides)?;
    let board = cars.board().expect("cars are on a board");
    let name = format!("rush-hour:{}", board.format(&cars.goals[0].0));
    Ok(Declaration { name, heading: Some("Rush Hour".to_owned()), ..cars })
}

fn all_cars(arguments: &mut Arguments) -> Built {
    let size = arguments.number("size", 6, 3..=MAX_SIZE)?;
    let most_walls = arguments.number("walls", 0, 0..=MAX_WALLS)?;
    let cars = arguments.take("cars").unwrap_or_else(|| "2-3".to_owned());
    let (shortest, longest) = cars.split_once('-').unwrap_or((&cars, &cars));
    let shortest = number_within("a car's length", shortest, 2..=size - 1)?;
    let longest = number_within("the longest car's length", longest, shortest..=MAX_SIZE)?;
    // A car as long as the board would fill its line.
    let lengths = shortest..=longest.min(size - 1);
    let game =
        Declaration::of_all_cars(CarRules { size, lengths, most_walls }, &arguments.overrides)?;
    Ok(Declaration {
        heading: Some(format!("Rush Hour: all boards of {size} by {size} cells")),
        ..game
    })
}

fn klotski(arguments: &mut Arguments) -> Built {
    let is_all = arguments.choice("", &["classic", "all"])? == "all";
    let pictures = if is_all { [LARGE_BLOCK, LARGE_BLOCK_GOAL] } else { [KLOTSKI, KLOTSKI_GOAL] };
    let [start, goal] =
        pictures.map(|text| Drawing::read(&rows_of(text)).expect("it is a rectangle"));
    let board = sliding_blocks(&start, &[goal], Metric::Move, &arguments.overrides)
        .map_err(|(_, fault)| fault.cause)?;
    if !is_all {
        return Ok(Declaration::of_blocks(board));
    }
    let shapes = KLOTSKI_SHAPES.map(|text| read_shape(&rows_of(text)).expect("it is a shape"));
    Declaration::of_all_blocks(board, &shapes, KLOTSKI_EMPTY)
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
