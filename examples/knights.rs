//! A puzzle written in Rust, with every report that a built-in one gets.
//!
//! Three white and three black knights swap ends on a board of 3 by 4 squares.
//!
//! ```sh
//! cargo run --release --example knights -- results
//! ```

use std::fmt::Write;
use std::time::Duration;

use antipodes::{DiameterReport, Grid, Packing, Puzzle, Search, Tile, progress_bar};

const FILES: usize = 3;
const SQUARES: usize = 12;

/// `W`, `B` or `.` for each square, row by row.
type Board = [u8; SQUARES];

/// The squares that a knight leaves and enters.
#[derive(Debug)]
struct Jump(usize, usize);

struct Knights;

fn is_a_jump(from: usize, to: usize) -> bool {
    (from % FILES).abs_diff(to % FILES) * (from / FILES).abs_diff(to / FILES) == 2
}

impl Puzzle for Knights {
    type State = Board;
    type Move = Jump;

    fn goals(&self) -> Vec<Board> {
        vec![*b"WWW......BBB"]
    }

    fn successors(&self, board: &Board) -> Vec<(Jump, Board)> {
        let mut moves = Vec::new();
        self.each_successor(board, &mut |jump, next| moves.push((jump, next)));
        moves
    }

    fn is_reversible(&self) -> bool {
        true
    }

    // The rest is optional.

    fn each_successor(&self, board: &Board, visit: &mut dyn FnMut(Jump, Board)) {
        for from in (0..SQUARES).filter(|&from| board[from] != b'.') {
            for to in (0..SQUARES).filter(|&to| board[to] == b'.' && is_a_jump(from, to)) {
                let mut next = *board;
                next.swap(from, to);
                visit(Jump(from, to), next);
            }
        }
    }

    fn each_symmetric(&self, board: &Board, visit: &mut dyn FnMut(Board)) {
        let mut mirrored = *board;
        for row in mirrored.chunks_mut(FILES) {
            row.reverse();
        }
        visit(mirrored);
    }

    fn packing(&self) -> Option<&dyn Packing<Board>> {
        Some(self)
    }

    fn state_text(&self, board: &Board) -> String {
        board.iter().copied().map(char::from).collect()
    }

    fn move_text(&self, &Jump(from, to): &Jump) -> Option<String> {
        let mut text = String::new();
        for square in [from, to] {
            write!(text, "{}{}", ["a", "b", "c"][square % FILES], 4 - square / FILES).ok()?;
        }
        Some(text)
    }

    fn draw(&self, board: &Board) -> Option<Grid> {
        let tile = |square: &u8| match square {
            b'W' => Tile::new("♘").coloured(7),
            b'B' => Tile::new("♞").coloured(2),
            _ => Tile::new("·"),
        };
        Some(Grid::new(board.chunks(FILES).map(|row| row.iter().map(tile))))
    }
}

/// A byte for each square.
impl Packing<Board> for Knights {
    fn identity(&self) -> String {
        "six knights on 3 by 4 squares".into()
    }

    fn words(&self) -> usize {
        SQUARES.div_ceil(8)
    }

    fn pack(&self, board: &Board, words: &mut [u64]) {
        for (square, &piece) in board.iter().enumerate() {
            words[square / 8] |= u64::from(piece) << (8 * (square % 8));
        }
    }

    fn unpack(&self, words: &[u64]) -> Board {
        std::array::from_fn(|square| words[square / 8].to_le_bytes()[square % 8])
    }
}

fn main() -> antipodes::Result<()> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| "results".into());
    let analysis = Search::new().on_progress(progress_bar()).analyze(&Knights)?;
    println!("{}", analysis.write_reports(folder)?);

    let found = analysis.diameter(Duration::from_secs(60))?;
    println!("{}", DiameterReport::new(&Knights, &found));
    Ok(())
}

/// The figure is Martin Gardner's.
#[test]
fn swapping_ends_takes_16_moves() {
    let table = Search::new().run(&Knights).unwrap();
    assert_eq!(table.distance(b"BBB......WWW").unwrap(), Some(16));
}
