//! The keys that may stand above `[moves]`.

pub(super) const KEYS: &[&str] = &[
    "version",
    "name",
    "goal",
    "pieces",
    "fill",
    "pairs",
    "forbid",
    "orientations",
    "dials",
    "blank",
    "inverses",
    "metric",
    "layout",
    "look",
    "judge",
    "moves",
];
