//! Games beside a naive search, which plays on grids of labels and shares no code with the product.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use itertools::Itertools;

use crate::support::random::Random;
use crate::{
    Case, Definition, Distances, Judge, Metric, Overrides, Pathfinder, Search, Selection, TestInput,
};

type Cells = Vec<(i32, i32)>;

/// A piece: its sort, which is `A` for the goal's piece, `-` or `|` for a car, `x` for a wall and `b`
/// for a block; and its cells.
type Piece = (char, Cells);
type Board = Vec<Piece>;

struct Naive {
    /// Every piece that a board can have.
    pieces: Vec<Piece>,
    is_position: Box<dyn Fn(&Board) -> bool>,
    is_solved: Box<dyn Fn(&Board) -> bool>,
    goes_far: bool,
}

fn shifted(cells: &Cells, (down, right): (i32, i32)) -> Cells {
    cells.iter().map(|&(row, column)| (row + down, column + right)).collect()
}

fn placements(sort: char, shape: &Cells, floor: &Cells) -> Vec<Piece> {
    let all = (0..8).cartesian_product(0..8).map(|offset| (sort, shifted(shape, offset)));
    all.filter(|(_, cells)| cells.iter().all(|cell| floor.contains(cell))).collect()
}

fn is_free(cells: &Cells, board: &[Piece]) -> bool {
    board.iter().all(|(_, own)| own.iter().all(|cell| !cells.contains(cell)))
}

impl Naive {
    fn positions(&self) -> Vec<Board> {
        let mut boards = vec![Board::new()];
        for piece in self.pieces.iter().sorted() {
            let has_room = |board: &&Board| {
                let walls = board.iter().filter(|own| own.0 == 'x').count();
                is_free(&piece.1, board) && (piece.0 != 'x' || walls < 2)
            };
            let longer = boards
                .iter()
                .filter(has_room)
                .map(|board| [&board[..], std::slice::from_ref(piece)].concat());
            boards.extend(longer.collect_vec());
        }
        boards.into_iter().filter(|board| (self.is_position)(board)).collect()
    }

    fn neighbours(&self, board: &Board) -> Vec<Board> {
        let mut found = Vec::new();
        for (index, (sort, cells)) in board.iter().enumerate() {
            let others = [&board[..index], &board[index + 1..]].concat();
            let mut reached = vec![cells.clone()];
            let mut next = 0;
            while next < reached.len() && (self.goes_far || next == 0) && *sort != 'x' {
                for step in [(0, 1), (0, -1), (1, 0), (-1, 0)] {
                    let moved = shifted(&reached[next], step);
                    let can_lie = self.pieces.contains(&(*sort, moved.clone()));
                    let keeps_lane = !matches!((sort, step), ('-', (_, 0)) | ('|', (0, _)));
                    if can_lie
                        && keeps_lane
                        && is_free(&moved, &others)
                        && !reached.contains(&moved)
                    {
                        reached.push(moved);
                    }
                }
                next += 1;
            }
            let with =
                |cells| others.iter().cloned().chain([(*sort, cells)]).sorted().collect_vec();
            found.extend(reached.into_iter().skip(1).map(with));
        }
        found
    }

    fn spread(&self, sources: Vec<Board>) -> HashMap<Board, u32> {
        let mut distances: HashMap<_, _> = sources.iter().map(|own| (own.clone(), 0)).collect();
        let mut queue = VecDeque::from(sources);
        while let Some(board) = queue.pop_front() {
            for next in self.neighbours(&board) {
                if !distances.contains_key(&next) {
                    distances.insert(next.clone(), distances[&board] + 1);
                    queue.push_back(next);
                }
            }
        }
        distances
    }

    /// Compares all counts, and the distance and the size of every component.
    fn check(&self, definition: &Definition) {
        let positions = self.positions();
        let solved =
            positions.iter().filter(|board| (self.is_solved)(board)).cloned().collect_vec();
        let distances = self.spread(solved.clone());
        let mut seen = HashSet::new();
        let mut components = Vec::new();
        for board in solved {
            if !seen.contains(&board) {
                let members = self.spread(vec![board]);
                components.push((
                    members.keys().map(|own| distances[own]).max().unwrap(),
                    members.len() as u64,
                ));
                seen.extend(members.into_keys());
            }
        }
        let histogram = |values: Vec<u32>| {
            let count = |distance| values.iter().filter(|&&own| own == distance).count() as u128;
            (0..=values.iter().copied().max().unwrap_or(0)).map(count).collect_vec()
        };

        let name = definition.source_text();
        let analysis = Search::new().analyze(definition).unwrap();
        let distribution = analysis.distribution();
        assert_eq!(
            distribution.counts(),
            histogram(distances.values().copied().collect()),
            "{name}"
        );
        assert_eq!(
            distribution.unsolvable(),
            Some((positions.len() - distances.len()) as u128),
            "{name}"
        );
        assert_eq!(
            distribution.components().unwrap(),
            histogram(components.iter().map(|own| own.0).collect())
        );
        let levels = analysis.levels(usize::MAX).unwrap();
        let found = levels.iter().map(|level| (level.distance, level.component_size)).sorted();
        assert_eq!(found.collect_vec(), components.into_iter().sorted().collect_vec(), "{name}");
        assert_eq!(analysis.levels(5).unwrap(), levels[..levels.len().min(5)]);
        let hardest = analysis.hardest(Selection::first(usize::MAX)).unwrap();
        assert_eq!(hardest.len() as u128, distribution.hardest_count());

        let mut pathfinder = Pathfinder::new(definition, &Search::new()).unwrap();
        for level in levels.iter().take(3) {
            let state = definition.parse(&definition.format(&level.state)).unwrap();
            assert_eq!(state, level.state);
            assert_eq!(
                pathfinder.solve(&Case::new(state)).unwrap().as_ref(),
                Some(&level.solution)
            );
        }
    }
}

fn open(name: &str, text: Option<&str>, goes_far: bool) -> Definition {
    let puzzle =
        text.map_or_else(|| Definition::open(name), |text| Definition::from_text(name, text));
    let metric = if goes_far { Metric::Move } else { Metric::Step };
    puzzle.unwrap().with(Overrides::new().metric(metric)).unwrap()
}

#[test]
fn rush_hour_agrees_with_a_naive_search() {
    for (size, lengths, walls, goes_far) in [
        (3, 2..=2, 2, true),
        (4, 2..=3, 0, false),
        (4, 3..=3, 2, true),
        (4, 2..=2, 1, true),
        (5, 4..=4, 0, true),
    ] {
        let floor = (0..size).cartesian_product(0..size).collect_vec();
        let exit = (size - 1) / 2;
        let mut pieces = placements('A', &vec![(0, 0), (0, 1)], &floor);
        for length in lengths.clone() {
            pieces.extend(placements('-', &(0..length).map(|own| (0, own)).collect(), &floor));
            pieces.extend(placements('|', &(0..length).map(|own| (own, 0)).collect(), &floor));
        }
        pieces.retain(|(sort, cells)| *sort == '|' || (*sort == 'A') == (cells[0].0 == exit));
        pieces.extend(placements('x', &vec![(0, 0)], &floor).into_iter().filter(|_| walls > 0));
        let is_position = move |board: &Board| {
            let count = |sort| board.iter().filter(|own| own.0 == sort).count();
            let cars = board.iter().filter(|own| own.0 != 'x');
            let lanes = cars.flat_map(|(sort, cells)| {
                cells.iter().map(|cell| if *sort == '|' { (true, cell.1) } else { (false, cell.0) })
            });
            count('A') == 1
                && count('x') <= walls
                && lanes.counts().values().all(|&n| n < size as usize)
        };
        let is_solved =
            move |board: &Board| board.iter().any(|own| own.0 == 'A' && own.1[1].1 == size - 1);
        let name = format!(
            "rush-hour:all,size={size},cars={}-{},walls={walls}",
            lengths.start(),
            lengths.end()
        );
        Naive {
            pieces,
            is_position: Box::new(is_position),
            is_solved: Box::new(is_solved),
            goes_far,
        }
        .check(&open(&name, None, goes_far));
    }
}

fn cells_of(picture: &str) -> Cells {
    let rows = (0..).zip(picture.split('/'));
    rows.flat_map(|(row, text)| {
        text.match_indices('x').map(move |(column, _)| (row, column as i32))
    })
    .collect()
}

#[test]
fn random_trays_agree_with_a_naive_search() {
    const SHAPES: [&str; 7] = ["x", "xx", "x/x", "xxx", "xx/x.", ".x/xx", "xx/xx"];
    let mut random = Random::new(1);
    let mut checked = 0;
    while checked < 30 {
        let (rows, columns) = *random.pick(&[(3, 3), (2, 5), (4, 3), (3, 4)]).unwrap();
        let mut floor = (0..rows).cartesian_product(0..columns).collect_vec();
        let walls =
            (0..random.below(3)).map(|_| floor.remove(random.below(floor.len()))).collect_vec();
        let mut shapes = SHAPES;
        random.shuffle(&mut shapes);
        let (added, drawn) = (&shapes[..1 + random.below(3)], shapes[random.below(4)]);
        let mut pieces = placements('A', &cells_of(random.pick(&SHAPES).unwrap()), &floor);
        let (Some(start), Some(goal)) =
            (random.pick(&pieces).cloned(), random.pick(&pieces).cloned())
        else {
            continue;
        };
        // The picture may have a block that every layout has, and the goal a cell that must be empty.
        let others = placements('b', &cells_of(drawn), &floor);
        let other = random
            .pick(&others)
            .filter(|own| checked % 2 == 0 && is_free(&own.1, std::slice::from_ref(&start)));
        let hole =
            random.pick(&floor).copied().filter(|own| checked % 3 == 0 && !goal.1.contains(own));
        let least_empty = 1 + random.below(3);
        let area = start.1.len() + other.map_or(0, |own| own.1.len());
        let fits = |shape: &&str| !placements('b', &cells_of(shape), &floor).is_empty();
        if area + least_empty > floor.len() || !added.iter().all(fits) {
            continue;
        }
        let picture = |background: &str, marks: &[(&str, Cells)]| {
            let sign = |cell| {
                marks.iter().find(|own| own.1.contains(&cell)).map_or(background, |own| own.0)
            };
            (0..rows).map(|row| (0..columns).map(|column| sign((row, column))).join("")).join("/")
        };
        let other_cells = other.map_or(Vec::new(), |own| own.1.clone());
        let text = format!(
            "board = {:?}\ngoal = {:?}\nshapes = {added:?}\nempty = {least_empty}",
            picture(".", &[("A", start.1), ("B", other_cells), ("#", walls)]),
            picture("?", &[("A", goal.1.clone()), (".", Vec::from_iter(hole))])
        );
        let wanted = added.iter().chain(other.map(|_| &drawn)).unique();
        pieces.extend(wanted.flat_map(|shape| placements('b', &cells_of(shape), &floor)));
        let of_drawn = other
            .map_or(0..=usize::MAX, |_| 1..=if added.contains(&drawn) { usize::MAX } else { 1 });
        let cells = floor.len();
        let is_position = move |board: &Board| {
            board.iter().filter(|own| own.0 == 'A').count() == 1
                && of_drawn.contains(&board.iter().filter(|own| others.contains(own)).count())
                && board.iter().map(|own| own.1.len()).sum::<usize>() + least_empty <= cells
        };
        let is_solved =
            move |board: &Board| board.contains(&goal) && is_free(&Vec::from_iter(hole), board);
        let goes_far = checked % 5 != 0;
        let definition = open("tray.toml", Some(&text), goes_far);
        let naive = Naive {
            pieces,
            is_position: Box::new(is_position),
            is_solved: Box::new(is_solved),
            goes_far,
        };
        naive.check(&definition);
        let copy = Definition::from_text("copy.toml", &definition.to_toml().unwrap()).unwrap();
        let counts = |own| Search::new().analyze(own).unwrap().distribution().clone();
        assert_eq!(counts(&copy), counts(&definition), "{text}");
        checked += 1;
    }
}

#[test]
fn a_tray_of_more_than_32_cells_agrees_with_a_naive_search() {
    let floor = (0..6).cartesian_product(0..6).collect_vec();
    let square = "xxx/xxx/xxx";
    let mut pieces = placements('A', &cells_of("xxxx/xxxx"), &floor);
    let goal = pieces.last().unwrap().clone();
    pieces.extend(placements('b', &cells_of(square), &floor));
    let text = format!(
        "board = 'AAAA../AAAA../....../....../....../......'\nshapes = ['{square}']\n\
         goal = '??????/??????/??????/??????/??AAAA/??AAAA'"
    );
    let is_position =
        Box::new(|board: &Board| board.iter().filter(|own| own.0 == 'A').count() == 1);
    let is_solved = Box::new(move |board: &Board| board.contains(&goal));
    Naive { pieces, is_position, is_solved, goes_far: true }.check(&open(
        "large.toml",
        Some(&text),
        true,
    ));
}

#[test]
fn every_piece_of_a_pack_matters_and_its_levels_are_in_different_components() {
    let game = Definition::open("rush-hour:all,size=5,walls=1").unwrap();
    let pack = |threads: usize| {
        let mut text = Vec::new();
        let input = TestInput::new(16).distances(Distances::Between(3, 10)).seed(5);
        Judge::new(&game, &Search::new().threads(threads)).generate(input, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    };
    let levels = pack(1);
    assert_eq!(levels, pack(3));
    let analysed = |board: &str| {
        let puzzle = Definition::open(&format!("rush-hour:{board}")).unwrap();
        let table = Search::new().run(&puzzle).unwrap();
        let distance = table.distance(&puzzle.parse(board).unwrap()).unwrap().unwrap();
        let mut states = Vec::new();
        table.write_csv(&mut states).unwrap();
        (distance, String::from_utf8(states).unwrap().lines().skip(1).min().unwrap().to_owned())
    };
    let mut distances = BTreeMap::new();
    for level in levels.lines() {
        let (distance, least_state) = analysed(level);
        assert!(distances.insert(least_state, distance).is_none(), "{level}");
        for piece in level.chars().unique().filter(|&own| own != 'o' && own != 'A') {
            assert!(analysed(&level.replace(piece, "o")).0 < distance, "{piece} of {level}");
        }
    }
    assert_eq!(
        distances.into_values().sorted().collect_vec(),
        (3..=10).flat_map(|own| [own; 2]).collect_vec()
    );
}
