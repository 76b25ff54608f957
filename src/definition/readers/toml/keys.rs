//! The keys that may stand above `[moves]`.

pub(super) const KEYS: &[&str] = &[
    "version",
    "name",
    "about",
    "goal",
    "start",
    "forward",
    "board",
    "cars",
    "pegs",
    "grid",
    "sokoban",
    "pieces",
    "fill",
    "pairs",
    "forbid",
    "only",
    "orientations",
    "dials",
    "blank",
    "inverses",
    "metric",
    "cost",
    "layout",
    "look",
    "judge",
    "moves",
];

/// The keys that a file may have besides the key that draws its board.
pub(super) const BOARD_KEYS: &[&str] = &[
    "version", "name", "about", "goal", "start", "forward", "forbid", "only", "metric", "cost",
    "judge",
];
