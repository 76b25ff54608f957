//! Twisty puzzles, built from their geometry, sticker by sticker.
//!
//! A state lists each face's stickers in reading order, by the letter of the face they belong on.

use itertools::Itertools;

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::{
    Action, Cell, CellSet, CubeRotations, Declaration, DrawingStyle, Metric, NamedMove, Notation,
    Picture, Point, PuzzleOrientations, State, Step, StickerMask, Value, image_of_face, rotated,
};
use crate::group::{Perm, members_of};
use crate::support::phrases::quoted;

pub(super) const FAMILIES: &[Family] = &[
    Family::new("cube222", "the 2x2x2 cube, turned by R, U and F", cube222).with_rules("The 2x2x2 cube. R, U and F turn the right, upper and front face a quarter turn \
         clockwise; R' is a turn back, and R2 a half turn. A state lists the stickers face by \
         face, each by the face that it belongs on."),
    Family::new(
        "cube333:cross",
        "the 3x3x3 cube; or its step cross, xcross, eoline, first-block or domino, with face=any or face=UD",
        cube333,
    ).with_rules("The 3x3x3 cube. U, R, F, D, L and B turn the upper, right, front, lower, left and back \
         face a quarter turn clockwise; R' is a turn back, and R2 a half turn. In a step, the stickers marked ? do not matter. If only a piece's orientation matters, one of its stickers is marked o or e. A state lists the stickers face by face, each by the face that it belongs \
         on."),
    Family::new("cube333-corners", "the corners of the 3x3x3 cube", |_| with_centres(&CORNERS)).with_rules("The eight corners of the 3x3x3 cube, among its fixed centres. U, R, F, D, L and B turn \
         a face a quarter turn clockwise; R' is a turn back, and R2 a half turn. A state lists \
         the stickers face by face, each by the face that it belongs on."),
    Family::new("cube333-edges", "the edges of the 3x3x3 cube", |_| with_centres(&EDGES)).with_rules("The twelve edges of the 3x3x3 cube, among its fixed centres. U, R, F, D, L and B turn \
         a face a quarter turn clockwise; R' is a turn back, and R2 a half turn. A state lists \
         the stickers face by face, each by the face that it belongs on."),
    Family::new("skewb:axes=tetrad", "the Skewb; axes=wca turns it as competitions do", skewb).with_rules("The Skewb, a cube that is cut through its middle across each of its diagonals. A move \
         turns one half by a third of a turn about a corner, and R' is a turn back. A state \
         lists the stickers face by face, each by the face that it belongs on."),
    Family::new("dino-cube", "the Dino Cube, in a fixed frame", |_| cube(&EDGES, &VERTICES, 3)).with_rules("The Dino Cube, which has only edge pieces. UFR turns the three edges at that corner by \
         a third of a turn clockwise, and UFR' turns them back. The cube itself is never \
         turned. A state lists the stickers face by face, each by the face that it belongs on."),
    Family::new("pyraminx", "the Pyraminx without its tips", |_| pyramid(false)).with_rules("The Pyraminx, without the tips that turn on their own. U, L, R and B turn two layers \
         at a vertex by a third of a turn clockwise, and U' is a turn back. A state lists the \
         stickers face by face, each by the face that it belongs on."),
    Family::new("halpern-meier-pyramid", "the same with face centres", |_| pyramid(true)).with_rules("The Halpern-Meier Pyramid, a Pyraminx with a centre on each face and no tips. U, L, R \
         and B turn the part at a vertex by a third of a turn clockwise, and U' is a turn back. \
         A state lists the stickers face by face, each by the face that it belongs on."),
];

/// Coordinates to the right, upwards, and towards the viewer.
type Vector = [i32; 3];
type Axis = (&'static str, Vector);

const FACES: [Axis; 6] = [
    ("U", [0, 1, 0]),
    ("R", [1, 0, 0]),
    ("F", [0, 0, 1]),
    ("D", [0, -1, 0]),
    ("L", [-1, 0, 0]),
    ("B", [0, 0, -1]),
];
/// For each face in the net: its row and column, and the direction that is down on it.
const NET: [(usize, usize, Vector); 6] = [
    (0, 1, [0, 0, 1]),
    (1, 2, [0, -1, 0]),
    (1, 1, [0, -1, 0]),
    (2, 1, [0, 0, -1]),
    (1, 0, [0, -1, 0]),
    (1, 3, [0, -1, 0]),
];
const TIPS: [Axis; 4] =
    [("U", [1, 1, 1]), ("L", [-1, -1, 1]), ("R", [1, -1, -1]), ("B", [-1, 1, -1])];
/// The World Cube Association's notation for the Skewb keeps the corner UFR still.
const WCA_CORNERS: [Axis; 4] =
    [("U", [-1, 1, -1]), ("L", [-1, -1, 1]), ("R", [1, -1, -1]), ("B", [-1, -1, -1])];
#[rustfmt::skip]
const VERTICES: [Axis; 8] = [
    ("UFR", [1, 1, 1]), ("UFL", [-1, 1, 1]), ("UBR", [1, 1, -1]), ("UBL", [-1, 1, -1]),
    ("DFR", [1, -1, 1]), ("DFL", [-1, -1, 1]), ("DBR", [1, -1, -1]), ("DBL", [-1, -1, -1]),
];

/// Where a cube's face has stickers: steps down and right from its centre.
const CORNERS: [(i32, i32); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const SKEWB: [(i32, i32); 5] = [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)];
#[rustfmt::skip]
const ALL_NINE: [(i32, i32); 9] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)];
const EDGES: [(i32, i32); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// The distance between the faces of a cube in a picture: the side of a face, plus a gap.
const FACE_PITCH: f64 = 2.1;

struct Sticker {
    piece: Vector,
    normal: Vector,
    face: usize,
    /// The sticker's row and column in the picture.
    place: (usize, usize),
    corners: Vec<Point>,
}

impl Sticker {
    /// Whether this is an edge's reference sticker: the sticker on U or D, or else on F or B. Only
    /// quarter turns of F and B take such a sticker to a place that is not a reference.
    fn tells_edge_orientation(&self) -> bool {
        let [_, up, front] = self.normal;
        dot(self.piece, self.piece) == 2 && (up != 0 || self.piece[1] == 0 && front != 0)
    }
}

fn dot(a: Vector, b: Vector) -> i32 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn cross(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// Rotates `vector` clockwise: a quarter turn about a face's axis, or a third about a vertex's.
fn turned(vector: Vector, axis: Vector, order: usize) -> Vector {
    let along = dot(axis, vector);
    let across = cross(axis, vector);
    [0, 1, 2].map(|i| {
        if order == 4 {
            along * axis[i] - across[i]
        } else {
            (along * axis[i] - across[i] - vector[i]) / 2
        }
    })
}

/// The corner DBL stays where it is, so only a scramble may turn the three faces around it, or the
/// whole cube.
fn cube222(_: &mut Arguments) -> Built {
    let mut scramble_moves = cube(&CORNERS, &FACES[3..], 4)?.moves;
    let rotations = ["y", "x", "z"].into_iter().zip(rotations(&CORNERS));
    scramble_moves.extend(rotations.map(|(name, action)| NamedMove::new(name, action)));
    Ok(Declaration { scramble_moves, ..cube(&CORNERS, &FACES[..3], 4)? })
}

/// These stickers of a 3x3x3 cube, whose centres stay where they are.
fn with_centres(pattern: &[(i32, i32)]) -> Built {
    let rotations = CubeRotations::new(rotations(pattern), FACES.len() * pattern.len());
    Ok(Declaration { cube_rotations: Some(rotations), ..cube(pattern, &FACES, 4)? })
}

/// A quarter turn of a whole cube about each face.
fn rotations(pattern: &[(i32, i32)]) -> impl Iterator<Item = Action> {
    let stickers = cube_stickers(pattern);
    FACES.into_iter().map(move |(_, axis)| turn(&stickers, axis, 4, |_| true))
}

fn skewb(arguments: &mut Arguments) -> Built {
    let axes = match arguments.choice("axes", &["tetrad", "wca"])? {
        "wca" => WCA_CORNERS,
        _ => TIPS,
    };
    let mut turns = axes.iter().sorted().map(|&(name, axis)| {
        let corner = VERTICES.iter().find(|vertex| vertex.1 == axis).expect("an axis is a vertex");
        format!("{name} turns {}", corner.0)
    });
    let legend = format!("{}, clockwise as seen from that corner", turns.join(", "));
    Ok(Declaration { legend, ..cube(&SKEWB, &axes, 3)? })
}

fn cube333(arguments: &mut Arguments) -> Built {
    let whole = with_centres(&ALL_NINE)?;
    let steps = ["whole", "cross", "xcross", "eoline", "first-block", "domino"];
    let step = arguments.choice("", &steps)?;
    let (solved_pieces, more_labels): (&str, &[&str]) = match step {
        "whole" => return Ok(whole),
        "cross" => ("DF DR DB DL", &["?"]),
        "xcross" => ("DF DR DB DL FR DFR", &["?"]),
        "eoline" => ("DF DB", &["?", "o"]),
        "first-block" => ("DL FL BL DFL DBL", &["?"]),
        _ => ("", &["?", "o", "e"]),
    };
    let solved_pieces = solved_pieces.split(' ').map(piece_between).collect_vec();
    let [hidden, oriented, in_equator] = [0, 1, 2].map(|more| (FACES.len() + more) as Value);
    let goal = State::of(cube_stickers(&ALL_NINE).iter().map(|sticker| match step {
        _ if solved_pieces.contains(&sticker.piece) || sticker.piece == sticker.normal => {
            sticker.face as Value
        }
        "eoline" if sticker.tells_edge_orientation() => oriented,
        "domino" if sticker.normal[1] != 0 => oriented,
        "domino" if sticker.tells_edge_orientation() => in_equator,
        _ => hidden,
    }));
    let goals = match arguments.take("face") {
        Some(faces) => {
            on_faces(&goal, &faces, whole.cube_rotations.as_ref().expect("it has centres"))?
        }
        None => vec![goal],
    };
    let labels = FACES.iter().map(|(name, _)| name).chain(more_labels);
    let sets = vec![CellSet::plain(goals[0].0.len(), labels).called("face")];
    let mut notation = Notation::new(sets)?.without_wildcard();
    notation.joined = true;
    let mut declaration =
        Declaration { notation, puzzle_orientations: PuzzleOrientations::default(), ..whole };
    declaration.set_steps(goals);
    Ok(declaration)
}

/// Takes the `goal` of a step on the face D, and turns it in every way that puts it on one of `faces`.
fn on_faces(goal: &State, faces: &str, rotations: &CubeRotations) -> Result<Vec<State>, String> {
    let wanted = |face: usize| faces == "any" || faces.contains(&FACES[face].0.to_lowercase());
    if faces != "any" && (0..FACES.len()).filter(|&face| wanted(face)).count() != faces.len().max(1)
    {
        return Err(format!("face is `any`, or some of the letters URFDLB, not {}", quoted(faces)));
    }
    let all =
        members_of(rotations.generators(), goal.0.len(), usize::MAX).expect("there is no limit");
    let down = FACES.iter().position(|&(name, _)| name == "D").expect("it is a face");
    let onto_faces = all.iter().filter(|rotation| wanted(image_of_face(rotation, down)));
    Ok(onto_faces.map(|rotation| rotated(goal, rotation)).collect())
}

/// The piece of a cube that lies on these faces, such as `DFR`.
fn piece_between(faces: &str) -> Vector {
    let normals = FACES.iter().filter(|(name, _)| faces.contains(name));
    normals.fold([0; 3], |sum, (_, normal)| [0, 1, 2].map(|i| sum[i] + normal[i]))
}

fn cube(pattern: &[(i32, i32)], axes: &[Axis], order: usize) -> Built {
    let stickers = cube_stickers(pattern);
    let recolourings = recolourings(&stickers, &FACES, 4);
    twisty(&FACES.map(|(name, _)| name), &stickers, axes, order, recolourings)
}

fn cube_stickers(pattern: &[(i32, i32)]) -> Vec<Sticker> {
    let side = if pattern == CORNERS { 2 } else { 3 };
    let offset = |steps: i32| (steps + 1) as usize * (side - 1) / 2;
    let mut stickers = Vec::new();
    for (face, (&(_, normal), (row, column, down))) in FACES.iter().zip(NET).enumerate() {
        let right = cross(normal, down);
        for &(y, x) in pattern {
            let on_page =
                |(x, y): Point| (FACE_PITCH * column as f64 + x, FACE_PITCH * row as f64 + y);
            let corners = if pattern == ALL_NINE { ninth(x, y) } else { square_part(x, y, side) };
            stickers.push(Sticker {
                piece: [0, 1, 2].map(|i| normal[i] + y * down[i] + x * right[i]),
                normal,
                face,
                place: (row * side + offset(y), column * side + offset(x)),
                corners: corners.into_iter().map(on_page).collect(),
            });
        }
    }
    stickers
}

/// The corners of one of nine square stickers, on a face whose coordinates run from -1 to 1.
fn ninth(x: i32, y: i32) -> Vec<Point> {
    let corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)];
    corners
        .map(|(right, down)| (f64::from(2 * x + right) / 3.0, f64::from(2 * y + down) / 3.0))
        .to_vec()
}

/// The corners of a sticker on a face with four or five stickers, in coordinates from -1 to 1.
fn square_part(x: i32, y: i32, side: usize) -> Vec<Point> {
    let corners = match (x, y) {
        (0, 0) => vec![(0, -1), (1, 0), (0, 1), (-1, 0)],
        (0, _) | (_, 0) => vec![(0, 0), (x + y, y + x), (x - y, y - x)],
        _ if side == 2 => vec![(x, y), (x, 0), (0, 0), (0, y)],
        _ => vec![(x, y), (x, 0), (0, y)],
    };
    corners.into_iter().map(|(x, y)| (x.into(), y.into())).collect()
}

fn pyramid(centres: bool) -> Built {
    let mut stickers = Vec::new();
    // Each face's tips: the top, the left and the right one, seen from outside.
    for (face, tips) in [[0, 3, 1], [0, 1, 2], [0, 2, 3], [3, 2, 1]].into_iter().enumerate() {
        let [top, left, right] = tips.map(|tip| TIPS[tip].1);
        let normal = [0, 1, 2].map(|i| top[i] + left[i] + right[i]);
        let edge = |a: Vector, b: Vector| [0, 1, 2].map(|i| (a[i] + b[i]) / 2);
        let pieces = [
            (top, 0, 2),
            (edge(top, left), 1, 1),
            (normal, 1, 2),
            (edge(top, right), 1, 3),
            (left, 2, 0),
            (edge(left, right), 2, 2),
            (right, 2, 4),
        ];
        for (piece, row, column) in
            pieces.into_iter().filter(|&(piece, ..)| centres || piece != normal)
        {
            let weights = [top, left, right].map(|tip| dot(piece, tip));
            let on_page = |[top, left, right]: [f64; 3]| {
                (
                    3.6 * (face % 2) as f64 + 1.7 * (right - left),
                    3.2 * (face / 2) as f64 - 2.95 * top,
                )
            };
            let corners = triangle_part(weights, if centres { 0.25 } else { 1.0 / 3.0 })
                .into_iter()
                .map(on_page)
                .collect();
            stickers.push(Sticker {
                piece,
                normal,
                face,
                place: (face / 2 * 4 + row, face % 2 * 6 + column),
                corners,
            });
        }
    }
    let mut declaration =
        twisty(&["L", "F", "R", "D"], &stickers, &TIPS, 3, recolourings(&stickers, &TIPS, 3))?;
    // A scramble turns the tips with small letters, which changes nothing in a puzzle without tips.
    let tips = TIPS.map(|(name, _)| NamedMove::new(name.to_lowercase(), Action::default()));
    declaration.scramble_moves = tips.into();
    Ok(declaration)
}

/// A sticker's corners, in barycentric coordinates of its face's three tips. The sticker lies
/// nearest to the tips with the greatest `weights`. The cuts run `depth` away from each side.
fn triangle_part(weights: [i32; 3], depth: f64) -> Vec<[f64; 3]> {
    let order = (0..3).sorted_by_key(|&tip| -weights[tip]).collect_vec();
    let inner = 1.0 - 2.0 * depth;
    let outer = 1.0 - depth;
    let corners = match weights.iter().max_set().len() {
        1 => vec![[1.0, 0.0, 0.0], [outer, depth, 0.0], [inner, depth, depth], [outer, 0.0, depth]],
        2 => vec![
            [outer, depth, 0.0],
            [depth, outer, 0.0],
            [depth, inner, depth],
            [inner, depth, depth],
        ],
        _ => vec![[inner, depth, depth], [depth, inner, depth], [depth, depth, inner]],
    };
    let mut by_tip = vec![[0.0; 3]; corners.len()];
    for (corner, shares) in by_tip.iter_mut().zip(corners) {
        for (&tip, share) in order.iter().zip(shares) {
            corner[tip] = share;
        }
    }
    by_tip
}

/// The turn of those pieces whose height along `axis` passes a test.
fn turn(stickers: &[Sticker], axis: Vector, order: usize, is_turned: fn(i32) -> bool) -> Action {
    let mut steps = Vec::new();
    for (from, sticker) in (0..).zip(stickers) {
        if is_turned(dot(sticker.piece, axis)) {
            let piece = turned(sticker.piece, axis, order);
            let normal = turned(sticker.normal, axis, order);
            let to =
                stickers.iter().position(|other| other.piece == piece && other.normal == normal);
            steps.push(Step {
                from,
                to: to.expect("a turn takes stickers to stickers") as Cell,
                twist: 0,
            });
        }
    }
    Action::new(steps)
}

/// The rotations of the whole puzzle, as permutations of faces. Turns about `axes` generate them.
fn recolourings(stickers: &[Sticker], axes: &[Axis], order: usize) -> Vec<Perm> {
    let normals = stickers.iter().map(|sticker| sticker.normal).dedup().collect_vec();
    let mut generators = Vec::new();
    for &(_, axis) in axes {
        let images = normals.iter().map(|&normal| {
            let image = normals.iter().position(|&other| other == turned(normal, axis, order));
            image.expect("a rotation takes faces to faces") as Value
        });
        generators.push(images.collect());
    }
    members_of(&generators, normals.len(), usize::MAX).expect("there is no limit")
}

fn twisty(
    faces: &[&str],
    stickers: &[Sticker],
    axes: &[Axis],
    order: usize,
    recolourings: Vec<Perm>,
) -> Built {
    let mut notation = Notation::new(vec![CellSet::plain(stickers.len(), faces).called("face")])?;
    notation.joined = true;
    let height = stickers.iter().map(|sticker| sticker.place.0 + 1).max().unwrap_or(0);
    let width = stickers.iter().map(|sticker| sticker.place.1 + 1).max().unwrap_or(0);
    let mut rows = vec![vec![None; width]; height];
    for (cell, Sticker { place: (row, column), .. }) in stickers.iter().enumerate() {
        rows[*row][*column] = Some(cell);
    }

    let outlines = stickers.iter().map(|sticker| sticker.corners.clone()).collect();
    let picture = Picture { outlines, ..Picture::new(DrawingStyle::Stickers, rows) };
    let declaration = Declaration::new(
        notation,
        State::of(stickers.iter().map(|sticker| sticker.face as Value)),
        axes.iter()
            .map(|&(name, axis)| {
                NamedMove::new(name, turn(stickers, axis, order, |height| height > 0))
            })
            .collect(),
    );
    let actions = declaration.moves.iter().flat_map(|named| &named.branches);
    let puzzle_orientations = PuzzleOrientations::new(recolourings, &declaration.goals[0], actions);
    let places = (0..stickers.len()).into_group_map_by(|&cell| stickers[cell].piece);
    let stickers = StickerMask::new(places.into_values().collect(), declaration.goals[0].clone());
    Ok(Declaration {
        inverses: true,
        metric: Metric::Half,
        is_case_sensitive: true,
        puzzle_orientations,
        stickers,
        picture,
        ..declaration
    })
}
