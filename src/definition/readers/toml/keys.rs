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

/// Those that may stand beside the key of a board's drawing.
pub(super) const BOARD_KEYS: &[&str] = &[
    "version", "name", "about", "goal", "start", "forward", "forbid", "only", "metric", "cost",
    "judge",
];
