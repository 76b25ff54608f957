//! Declarations of games, in which every board that some kinds of piece make is a state.

use super::board::{CarRules, Game, Place, SlidingBlocks, rush_hour};
use super::boards::{BLOCK_LEGEND, BLOCK_RULES, CAR_LEGEND, CAR_RULES, board_metric};
use super::declaration::Declaration;
use super::generated::Generator;
use super::moves::Metric;
use super::puzzle::QuestionKind;
use super::source::Overrides;
use super::state::State;
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, span};

impl Declaration {
    /// Declares the game in which blocks of some `shapes` are added to the blocks of a `board`.
    pub(super) fn of_all_blocks(
        (board, drawn): (SlidingBlocks, State),
        shapes: &[Vec<Place>],
        least_empty: usize,
    ) -> std::result::Result<Self, String> {
        let game = Game::of_blocks(board, shapes, least_empty)?;
        let about = format!(
            "{BLOCK_RULES} This puzzle has every layout with any number of further blocks of the \
             shapes {}, and with at least {} empty.",
            game.shape_pictures().join(", "),
            counted(least_empty, "cell")
        );
        Ok(Self { about, legend: BLOCK_LEGEND.to_owned(), ..Self::of_game(game, &drawn) })
    }

    /// Declares all boards of Rush Hour.
    pub(super) fn of_all_cars(
        rules: CarRules,
        overrides: &Overrides,
    ) -> std::result::Result<Self, String> {
        if !overrides.goals.is_empty() {
            return Err("the goal of all boards is always car A at the right edge".to_owned());
        }
        let CarRules { size, ref lengths, most_walls } = rules;
        let mut word = "o".repeat(size * size);
        word.replace_range(rules.exit_row() * size..rules.exit_row() * size + 2, "AA");
        let (board, drawn) =
            rush_hour(&word, &[], board_metric(Metric::Move, overrides), overrides)?;
        let walls = match most_walls {
            0 => "no walls".to_owned(),
            _ => format!("up to {}", counted(most_walls, "wall")),
        };
        let about = format!(
            "{CAR_RULES} This puzzle has every board of {size} by {size} cells with {walls}, and \
             with cars of length {}. Car A is the only car that lies along its row, and no \
             row or column is filled by its own cars.",
            span(lengths.start(), " to ", lengths.end())
        );
        let game = Game::of_cars(board, rules);
        Ok(Self { about, legend: CAR_LEGEND.to_owned(), ..Self::of_game(game, &drawn) })
    }

    /// Declares a game whose own board is `drawn` in this state.
    fn of_game(game: Game, drawn: &State) -> Self {
        let metric = game.board.metric();
        let example = game.position_of(drawn);
        Self {
            start: None,
            question_kind: QuestionKind::AllBoards,
            ..Self::of_generated_board(Generator::Game(game.into()), example, metric)
        }
    }

    /// Refuses the changes that are about a single board.
    pub(super) fn check_suits_a_game(&self, overrides: &Overrides) -> Result<()> {
        let changes = [
            (self.start.is_some() || overrides.start.is_some(), "a start"),
            (self.forward || overrides.forward, "distances that are counted forwards"),
            (self.forbids_states() || !overrides.forbidden.is_empty(), "forbidden states"),
            (!self.only.is_empty() || !overrides.only.is_empty(), "a pattern of counted states"),
            (!self.prices.is_empty() || !overrides.costs.is_empty(), "costs"),
        ];
        match changes.iter().find(|(is_made, _)| *is_made) {
            Some((_, change)) => Err(Error::Input(format!(
                "{} is all boards of a game, and only a single board can have {change}",
                self.name
            ))),
            None => Ok(()),
        }
    }
}
