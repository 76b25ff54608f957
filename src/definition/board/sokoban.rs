//! Sokoban: a player pushes crates onto targets. A state is the player's place, and the crates'.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::drawing::{Fault, ROW_BREAKS, check_size};
use super::floor::{DIRECTIONS, Floor, Place};
use super::interface::Board;
use super::scenery::{Ground, Look, Scenery};
use crate::definition::Cost;
use crate::definition::generator::MoveGenerator;
use crate::definition::state::{State, Value};
use crate::support::count::multinomial;
use crate::support::phrases::{counted, quoted};

/// The signs that a row may have. The last three all mean floor.
pub(in crate::definition) const SOKOBAN_SIGNS: &str = "#@+$*. -_";
/// The letters that the SOK format allows in place of `@`, `+`, `$` and `*`.
pub(in crate::definition) const SOKOBAN_LETTERS: &str = "pPbB";
/// The steps in the order of the [`DIRECTIONS`], and then the pushes.
const MOVES: &str = "dlruDLRU";
const MAX_CRATES: usize = 1_000;

#[derive(Debug)]
pub(crate) struct Sokoban {
    /// The places that the player could reach if there were no crates.
    floor: Floor,
    ground: Vec<Vec<Ground>>,
    /// Whether each place of the floor is a target.
    is_target: Vec<bool>,
    crates: usize,
    /// For each symmetry, the image of each place.
    symmetries: Vec<Vec<Value>>,
    pub(in crate::definition) is_walking_free: bool,
}

/// A level's signs. Rows may be of any length.
struct Signs(Vec<Vec<char>>);

impl Signs {
    fn of(rows: &[String]) -> Result<Self, Fault> {
        let sign = |c: char| {
            SOKOBAN_LETTERS.find(c).map_or(c, |place| SOKOBAN_SIGNS.as_bytes()[1 + place].into())
        };
        let signs =
            Self(rows.iter().map(|row| row.trim_end().chars().map(sign).collect()).collect());
        check_size(rows.len(), signs.columns())?;
        if let Some((place, sign)) = signs.all().find(|&(_, sign)| !SOKOBAN_SIGNS.contains(sign)) {
            let cause = format!(
                "unknown sign {} in column {}; a level has # @ + $ * . and a space, - or _",
                if sign == '\t' { "(a tab)".to_owned() } else { quoted(&sign.to_string()) },
                place.column + 1
            );
            return Err(Fault::at(place, cause));
        }
        Ok(signs)
    }

    fn columns(&self) -> usize {
        self.0.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn all(&self) -> impl Iterator<Item = (Place, char)> + '_ {
        self.0.iter().enumerate().flat_map(|(row, signs)| {
            signs.iter().enumerate().map(move |(column, &sign)| (Place::at(row, column), sign))
        })
    }

    fn at(&self, place: Place) -> Option<char> {
        let row = self.0.get(usize::try_from(place.row).ok()?)?;
        row.get(usize::try_from(place.column).ok()?).copied()
    }

    fn places_of<'a>(&'a self, signs: &'a str) -> impl Iterator<Item = Place> + 'a {
        self.all().filter(|&(_, sign)| signs.contains(sign)).map(|(place, _)| place)
    }

    fn player(&self) -> Result<Place, Fault> {
        let mut players = self.places_of("@+");
        let player = players
            .next()
            .ok_or_else(|| Fault::in_row(0, "the level has no player, `@` or `+`"))?;
        match players.next() {
            Some(second) => Err(Fault::at(second, "the level has a second player")),
            None => Ok(player),
        }
    }

    /// The places that the player could reach if there were no crates, sorted.
    fn inside(&self) -> Result<Vec<Place>, Fault> {
        let mut inside = indexmap::IndexSet::from([self.player()?]);
        let mut next = 0;
        while let Some(&place) = inside.get_index(next) {
            for neighbour in DIRECTIONS.map(|direction| place.plus(direction)) {
                match self.at(neighbour) {
                    Some('#') => {}
                    Some(_) => _ = inside.insert(neighbour),
                    None => {
                        let cause = format!(
                            "the wall has a gap: the player can leave by column {} of this row",
                            place.column + 1
                        );
                        return Err(Fault::at(place, cause));
                    }
                }
            }
            next += 1;
        }
        Ok(inside.into_iter().sorted().collect())
    }
}

impl Sokoban {
    /// Builds the level that has these rows, and its start.
    pub(in crate::definition) fn new(rows: &[String]) -> Result<(Self, State), Fault> {
        let signs = Signs::of(rows)?;
        let inside = signs.inside()?;
        let floor =
            Floor::new(rows.len(), signs.columns(), |place| inside.binary_search(&place).is_ok());
        let mut ground = vec![vec![Ground::Outside; floor.columns]; floor.rows];
        for (place, sign) in signs.all() {
            ground[place.row as usize][place.column as usize] = match (floor.number(place), sign) {
                (Some(_), '.' | '*' | '+') => Ground::Target,
                (Some(_), _) => Ground::Floor,
                // A crate on a target that the player can never reach is an ornament.
                (None, '#' | '*') => Ground::Wall,
                (None, '$') => {
                    return Err(Fault::at(place, "this box is walled off from the player"));
                }
                (None, _) => Ground::Outside,
            };
        }
        let is_target = floor
            .places
            .iter()
            .map(|place| ground[place.row as usize][place.column as usize] == Ground::Target)
            .collect_vec();
        let targets = is_target.iter().filter(|&&is_target| is_target).count();
        let crates =
            signs.places_of("$*").filter(|&place| floor.number(place).is_some()).collect_vec();
        check_crates(&crates, targets)?;
        let mut symmetries = floor.symmetries();
        symmetries.retain(|images| {
            images.iter().map(|&image| is_target[usize::from(image)]).eq(is_target.iter().copied())
        });
        let level = Self {
            floor,
            ground,
            is_target,
            crates: crates.len(),
            symmetries,
            is_walking_free: false,
        };
        let start = level.read(rows)?;
        Ok((level, start))
    }

    fn places(&self) -> impl Iterator<Item = Value> + Clone + use<> {
        0..self.floor.places.len() as Value
    }

    fn targets(&self) -> impl Iterator<Item = Value> + '_ {
        self.places().filter(|&place| self.is_target[usize::from(place)])
    }
}

fn check_crates(crates: &[Place], targets: usize) -> Result<(), Fault> {
    if let Some(&surplus) = crates.get(targets) {
        let cause =
            format!("the level has more boxes than targets: {} for {targets}", crates.len());
        return Err(Fault::at(surplus, cause));
    }
    match crates.get(MAX_CRATES) {
        Some(&surplus) => {
            Err(Fault::at(surplus, format!("a level is limited to {MAX_CRATES} boxes")))
        }
        None if crates.is_empty() => Err(Fault::in_row(0, "the level has no box, `$` or `*`")),
        None => Ok(()),
    }
}

/// The state with the player at `player`. `pushed` gives a crate's index and its new place.
#[inline]
fn moved(pieces: &[Value], player: Value, pushed: Option<(usize, Value)>) -> State {
    let mut state = State::from_values(pieces);
    state.0[0] = player;
    if let Some((which, place)) = pushed {
        state.0[1 + which] = place;
        state.0[1..].sort_unstable();
    }
    state
}

fn crate_at(pieces: &[Value], place: Value) -> Option<usize> {
    pieces[1..].iter().position(|&own| own == place)
}

impl MoveGenerator for Sokoban {
    fn identity(&self) -> String {
        let places = self.value_names().join(" ");
        format!("sokoban {}; {places}; {}", self.crates, self.targets().join(" "))
    }

    fn move_names(&self) -> Vec<String> {
        MOVES.chars().map(String::from).collect()
    }

    fn most_moves(&self) -> usize {
        DIRECTIONS.len()
    }

    fn each_move(&self, pieces: &[Value], visit: &mut dyn FnMut(usize, State)) {
        for direction in 0..DIRECTIONS.len() {
            let Some(next) = self.floor.next(pieces[0], direction) else { continue };
            let Some(which) = crate_at(pieces, next) else {
                visit(direction, moved(pieces, next, None));
                continue;
            };
            if let Some(beyond) = self.floor.next(next, direction)
                && crate_at(pieces, beyond).is_none()
            {
                visit(DIRECTIONS.len() + direction, moved(pieces, next, Some((which, beyond))));
            }
        }
    }

    fn cost(&self, number: usize) -> Cost {
        let is_a_push = number >= DIRECTIONS.len();
        Cost::from(is_a_push || !self.is_walking_free)
    }

    fn is_reversible(&self) -> bool {
        false
    }

    fn each_before(&self, pieces: &[Value], visit: &mut dyn FnMut(State)) {
        self.each_move_to(pieces, &mut |_, before| visit(before));
    }

    fn each_move_to(&self, pieces: &[Value], visit: &mut dyn FnMut(usize, State)) {
        let player = pieces[0];
        for direction in 0..DIRECTIONS.len() {
            let behind = self.floor.next(player, DIRECTIONS.len() - 1 - direction);
            let Some(behind) = behind.filter(|&place| crate_at(pieces, place).is_none()) else {
                continue;
            };
            visit(direction, moved(pieces, behind, None));
            if let Some(which) =
                self.floor.next(player, direction).and_then(|ahead| crate_at(pieces, ahead))
            {
                visit(DIRECTIONS.len() + direction, moved(pieces, behind, Some((which, player))));
            }
        }
    }
}

impl Board for Sokoban {
    fn value_names(&self) -> Vec<String> {
        self.floor.places.iter().map(|place| place.name()).collect()
    }

    fn is_goal(&self, pieces: &[Value]) -> bool {
        pieces[1..].iter().all(|&place| self.is_target[usize::from(place)])
    }

    fn goal_in_words(&self) -> String {
        "every box on a target".to_owned()
    }

    fn key(&self) -> &'static str {
        "sokoban"
    }

    fn solved_positions(&self, limit: usize) -> Option<Vec<State>> {
        let mut states = Vec::new();
        for crates in self.targets().combinations(self.crates) {
            for player in self.places().filter(|place| !crates.contains(place)) {
                if states.len() == limit {
                    return None;
                }
                states.push(State::of([player].into_iter().chain(crates.iter().copied())));
            }
        }
        Some(states)
    }

    fn count_positions(&self) -> Option<u64> {
        multinomial([1, self.crates, self.floor.places.len() - 1 - self.crates]).to_u64()
    }

    fn symmetries(&self) -> usize {
        self.symmetries.len()
    }

    fn image(&self, symmetry: usize, pieces: &[Value]) -> State {
        let mut image =
            State::of(pieces.iter().map(|&place| self.symmetries[symmetry][usize::from(place)]));
        image.0[1..].sort_unstable();
        image
    }

    fn arranged(&self, pieces: &[Value]) -> Option<State> {
        let mut state = State::from_values(pieces);
        state.0[1..].sort_unstable();
        pieces.iter().all_unique().then_some(state)
    }

    fn rows_in(&self, line: &str) -> Option<Vec<String>> {
        let is_sign = |c: char| {
            SOKOBAN_SIGNS.contains(c) || SOKOBAN_LETTERS.contains(c) || ROW_BREAKS.contains(&c)
        };
        let is_a_row = line.chars().all(is_sign) && line.contains(|c: char| !"/| ".contains(c));
        is_a_row.then(|| {
            line.split(ROW_BREAKS).filter(|row| !row.trim().is_empty()).map(str::to_owned).collect()
        })
    }

    fn has_label(&self, word: &str) -> bool {
        word.len() == 1 && SOKOBAN_LETTERS.contains(word)
    }

    fn height(&self, _: &str) -> usize {
        self.floor.rows
    }

    fn read(&self, rows: &[String]) -> Result<State, Fault> {
        let signs = Signs::of(rows)?;
        if rows.len() != self.floor.rows {
            let cause = format!(
                "found {}, but the level has {}",
                counted(rows.len(), "row"),
                self.floor.rows
            );
            return Err(Fault::in_row(0, cause));
        }
        let mut pieces = vec![signs.player()?];
        for (row, column) in
            (0..rows.len()).cartesian_product(0..signs.columns().max(self.floor.columns))
        {
            let place = Place::at(row, column);
            let sign = signs.at(place).unwrap_or(' ');
            let allowed = match self.ground[row].get(column).unwrap_or(&Ground::Outside) {
                Ground::Outside => ". -_",
                Ground::Wall => "#*",
                Ground::Floor => "@$ -_",
                Ground::Target => "+*.",
            };
            if !allowed.contains(sign) {
                let cause = format!(
                    "the level has other walls or targets, at column {} of row {}",
                    column + 1,
                    row + 1
                );
                return Err(Fault::at(place, cause));
            }
            pieces.extend(
                ("$*".contains(sign) && self.floor.number(place).is_some()).then_some(place),
            );
        }
        if pieces.len() != 1 + self.crates {
            let cause =
                format!("the level has {} of `$` and `*`, not {}", self.crates, pieces.len() - 1);
            return Err(Fault::in_row(0, cause));
        }
        Ok(State::of(
            pieces
                .into_iter()
                .map(|place| self.floor.number(place).expect("pieces are on the floor")),
        ))
    }

    /// Writes floor as `_`: a space would be lost, and a spreadsheet would take `-` for a formula.
    fn format(&self, pieces: &[Value]) -> String {
        let mut rows = self
            .ground
            .iter()
            .map(|row| {
                row.iter()
                    .map(|ground| match ground {
                        Ground::Wall => '#',
                        Ground::Target => '.',
                        Ground::Floor | Ground::Outside => '_',
                    })
                    .collect_vec()
            })
            .collect_vec();
        for (piece, &number) in pieces.iter().enumerate() {
            let Place { row, column } = self.floor.place(number);
            let signs = if piece == 0 { ['@', '+'] } else { ['$', '*'] };
            rows[row as usize][column as usize] =
                signs[usize::from(self.is_target[usize::from(number)])];
        }
        rows.into_iter().map(String::from_iter).join("/")
    }

    fn scenery(&self) -> Scenery {
        let looks = vec![
            Look::Crate { is_on_target: false },
            Look::Crate { is_on_target: true },
            Look::Player,
        ];
        Scenery { ground: self.ground.clone(), looks, exits: Vec::new(), has_coordinates: false }
    }

    fn scene(&self, pieces: &[Value]) -> Vec<(usize, Place)> {
        const PLAYER: usize = 2;
        let crates = pieces[1..]
            .iter()
            .map(|&place| (usize::from(self.is_target[usize::from(place)]), place));
        crates
            .chain([(PLAYER, pieces[0])])
            .map(|(look, place)| (look, self.floor.place(place)))
            .collect()
    }
}
