//! A [`Game`] as a board that can be read, written, drawn and played, one position at a time.

use itertools::Itertools;

use super::block_text::drawing_of_cars;
use super::drawing::{Drawing, Fault};
use super::floor::Place;
use super::game::{CAR_LETTERS, CarRules, Game, Piece};
use super::interface::Board;
use super::kinds::{Block, EMPTY, WALL};
use super::scenery::{Look, Scenery};
use crate::definition::generator::MoveGenerator;
use crate::definition::state::{State, Value};
use crate::support::cpu::ones;
use crate::support::phrases::quoted;

impl Game {
    /// The position that has only the pieces of a state of the game's own board.
    pub(in crate::definition) fn position_of(&self, state: &State) -> State {
        let blocks = self.board.blocks(&state.0);
        self.state(blocks.map(|(kind, anchor)| Piece { kind, anchor: anchor.into() }))
    }

    /// Draws each shape of which a board may have any number, as a file does.
    pub(in crate::definition) fn shape_pictures(&self) -> Vec<String> {
        let added = self.kinds.iter().filter(|kind| kind.count.start() != kind.count.end());
        let picture = |shape: &[Place]| {
            let columns = shape.iter().map(|cell| cell.column);
            let columns = columns.clone().fold(0, i32::min)..=columns.fold(0, i32::max);
            let sign = |row, column| if shape.contains(&Place { row, column }) { 'x' } else { '.' };
            let row = |row| columns.clone().map(|column| sign(row, column)).join("");
            (0..=shape[shape.len() - 1].row).map(row).join("/")
        };
        added.map(|kind| picture(&kind.shape)).collect()
    }

    /// The pieces of a state in the order of their labels. No move changes the order of cars: the red
    /// car is first, and the others follow by rows and then by columns. Walls are last.
    fn in_order(&self, cells: &[Value]) -> Vec<Piece> {
        let mut pieces = self.pieces(cells);
        if let Some(rules) = &self.cars {
            pieces.sort_by_key(|&piece| {
                (
                    piece.kind == CarRules::WALL,
                    piece.kind != CarRules::RED_CAR,
                    rules.line_of(piece),
                )
            });
        }
        pieces
    }

    fn labelled(&self, cells: &[Value]) -> Vec<(String, Piece)> {
        let pieces = self.in_order(cells).into_iter();
        if self.cars.is_some() {
            let mut letters = CAR_LETTERS.chars();
            let mut label = |piece: Piece| match piece.kind {
                CarRules::WALL => 'x',
                _ => letters.next().expect("a position has a letter for each car"),
            };
            return pieces.map(|piece| (label(piece).to_string(), piece)).collect();
        }
        let kinds = &self.board.kinds;
        let is_free = |label: &String| {
            !kinds.iter().any(|kind| kind.is_named && kind.labels[0].eq_ignore_ascii_case(label))
        };
        let letters = ('A'..='Z').chain('a'..='z').map(String::from);
        let mut labels = letters.chain((1..).map(|number: u32| number.to_string())).filter(is_free);
        let mut label = |piece: Piece| match &kinds[piece.kind] {
            kind if kind.is_named => kind.labels[0].clone(),
            _ => labels.next().expect("the labels never end"),
        };
        pieces.map(|piece| (label(piece), piece)).collect()
    }

    pub(crate) fn place(&self, cell: usize) -> Place {
        self.board.floor.places[cell]
    }

    /// The distances that a car can go in one move. A positive one is to the right or down.
    fn car_distances(&self, rules: &CarRules) -> Vec<i32> {
        let most = if self.goes_far() { (rules.size - CarRules::RED_LENGTH) as i32 } else { 1 };
        (-most..=most).filter(|&distance| distance != 0).collect()
    }

    fn read_blocks(&self, rows: &[String]) -> Result<Vec<Piece>, Fault> {
        let text = self.board.text();
        let blocks = text.blocks_in(rows)?;
        blocks.iter().map(|block| self.piece_of(block, text.kind_of(block, &blocks))).collect()
    }

    fn read_cars(&self, rules: &CarRules, rows: &[String]) -> Result<Vec<Piece>, Fault> {
        let drawing = drawing_of_cars(rows)?;
        let without_walls = drawing.clone().relabelled(|label| label.replace(WALL, EMPTY));
        let cars = self.board.text().blocks_of(&without_walls)?;
        let kind_of = |car: &Block| {
            let has_shape = |&kind: &usize| self.kinds[kind].shape == car.shape;
            let is_red = car.anchor.row as usize == rules.exit_row();
            let kinds = is_red.then_some(CarRules::RED_CAR).into_iter();
            kinds.chain(CarRules::WALL + 1..self.kinds.len()).find(has_shape)
        };
        let mut pieces: Vec<Piece> =
            cars.iter().map(|car| self.piece_of(car, kind_of(car))).try_collect()?;
        let walls = drawing.cells().positions(|(_, label)| label == WALL);
        pieces.extend(walls.map(|anchor| Piece { kind: CarRules::WALL, anchor }));
        Ok(pieces)
    }

    fn piece_of(&self, block: &Block, kind: Option<usize>) -> Result<Piece, Fault> {
        let cause = || format!("{} has a shape that this game lacks", quoted(&block.label));
        let anchor = self.board.floor.number(block.anchor).expect("no block is on a wall").into();
        Ok(Piece { kind: kind.ok_or_else(|| Fault::at(block.anchor, cause()))?, anchor })
    }

    /// Refuses cars whose letters are not the ones that the moves of a solution would name.
    fn check_letters(&self, state: &State, drawing: &Drawing) -> Result<(), Fault> {
        let cars = self.labelled(&state.0).into_iter();
        let mut cars = cars.filter(|(_, piece)| piece.kind != CarRules::WALL);
        if cars.all(|(letter, car)| drawing.label(self.place(car.anchor)) == letter) {
            return Ok(());
        }
        let cause = format!(
            "this puzzle letters the cars row by row and then column by column, as in {}; a board \
             with other letters is the puzzle rush-hour:BOARD",
            self.format(&state.0)
        );
        Err(Fault::in_row(0, cause))
    }
}

impl MoveGenerator for Game {
    fn identity(&self) -> String {
        let kinds = self.kinds.iter().map(|kind| {
            format!(
                "{} to {} at {}",
                kind.count.start(),
                kind.count.end(),
                kind.covers.iter().join(" ")
            )
        });
        format!("all {}; {} empty; {}", self.board.identity(), self.least_empty, kinds.format("; "))
    }

    fn move_names(&self) -> Vec<String> {
        let Some(rules) = &self.cars else { return self.board.move_names() };
        let moves = CAR_LETTERS.chars().cartesian_product(self.car_distances(rules));
        moves.map(|(letter, distance)| format!("{letter}{distance:+}")).collect()
    }

    fn most_moves(&self) -> usize {
        self.cells()
    }

    fn each_move(&self, cells: &[Value], visit: &mut dyn FnMut(usize, State)) {
        let pieces = self.in_order(cells);
        let occupied = self.occupied(&pieces);
        let car_distances = self.cars.as_ref().map(|rules| self.car_distances(rules));
        for (nth, &piece) in pieces.iter().enumerate() {
            for to in ones(self.destinations(piece, occupied)) {
                let number = match &car_distances {
                    Some(distances) => {
                        let Place { row, column } = self.place(to).minus(self.place(piece.anchor));
                        let own = distances.binary_search(&(row + column));
                        nth * distances.len() + own.expect("every move has a name")
                    }
                    None => self.board.move_number(piece.kind, piece.anchor as Value, to as Value),
                };
                let mut next = State::from_values(cells);
                next.0.swap(piece.anchor, to);
                visit(number, next);
            }
        }
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn each_before(&self, cells: &[Value], visit: &mut dyn FnMut(State)) {
        self.each_move(cells, &mut |_, next| visit(next));
    }
}

impl Board for Game {
    fn value_names(&self) -> Vec<String> {
        (0..=self.kinds.len()).map(|value| value.to_string()).collect()
    }

    fn is_goal(&self, cells: &[Value]) -> bool {
        self.goals.iter().any(|goal| {
            goal.pieces.iter().all(|piece| usize::from(cells[piece.anchor]) == piece.kind + 1)
                && self.occupied(&self.pieces(cells)) & goal.empty == 0
        })
    }

    fn goal_in_words(&self) -> String {
        self.board.goal_in_words()
    }

    fn key(&self) -> &'static str {
        self.board.key()
    }

    fn goal_pictures(&self) -> Vec<Vec<String>> {
        self.board.goal_pictures()
    }

    fn takes_pictured_goals(&self) -> bool {
        true
    }

    fn arranged(&self, cells: &[Value]) -> Option<State> {
        self.check(&self.pieces(cells)).is_ok().then(|| State::from_values(cells))
    }

    fn rows_in(&self, line: &str) -> Option<Vec<String>> {
        self.board.rows_in(line)
    }

    fn has_label(&self, word: &str) -> bool {
        self.board.has_label(word)
    }

    fn takes_any_letters(&self) -> bool {
        true
    }

    fn as_whole_board(&self, row: &str) -> Option<Vec<String>> {
        self.board.as_whole_board(row)
    }

    fn height(&self, first_row: &str) -> usize {
        self.board.height(first_row)
    }

    fn read(&self, rows: &[String]) -> Result<State, Fault> {
        let pieces = match &self.cars {
            Some(rules) => self.read_cars(rules, rows)?,
            None => self.read_blocks(rows)?,
        };
        let outside = |cause| Fault::in_row(0, format!("the board is not of this game: {cause}"));
        self.check(&pieces).map_err(outside)?;
        let state = self.state(pieces);
        if self.cars.is_some() {
            self.check_letters(&state, &drawing_of_cars(rows)?)?;
        }
        Ok(state)
    }

    fn name_of_other(&self, rows: &[String]) -> Option<Result<String, Fault>> {
        self.board.name_of_other(rows)
    }

    fn format(&self, cells: &[Value]) -> String {
        let labelled = self.labelled(cells);
        self.board.text().format_blocks(labelled.iter().map(|(label, piece)| {
            (label.as_str(), self.place(piece.anchor), &self.kinds[piece.kind].shape[..])
        }))
    }

    /// Cars have a look for each letter and kind, and the first look is the red car's.
    fn scenery(&self) -> Scenery {
        let mut scenery = self.board.scenery();
        if self.cars.is_some() {
            let pairs = CAR_LETTERS.chars().cartesian_product(self.kinds.iter().enumerate());
            let looks = pairs.map(|(letter, (number, kind))| match number {
                CarRules::WALL => Look::Wall,
                _ => Look::Block {
                    shape: kind.shape.clone(),
                    label: letter.to_string(),
                    is_wanted: number == CarRules::RED_CAR,
                },
            });
            scenery.looks = looks.collect();
        }
        scenery
    }

    fn scene(&self, cells: &[Value]) -> Vec<(usize, Place)> {
        let pieces = self.in_order(cells).into_iter().enumerate();
        let looks = pieces.map(|(nth, Piece { kind, anchor })| {
            let has_letter = self.cars.is_some() && kind != CarRules::WALL;
            (if has_letter { nth * self.kinds.len() + kind } else { kind }, self.place(anchor))
        });
        looks.collect()
    }
}
