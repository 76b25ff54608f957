//! The values of flags.

use std::time::Duration;

use clap::ValueEnum;

/// Declares the values of a flag as an enum that converts to the library's enum of the same name. The
/// comment on a value is its help text.
macro_rules! flag_values {
    ($name:ident { $($(#[$help:meta])* $value:ident),* $(,)? }) => {
        #[derive(Clone, Copy, ValueEnum)]
        pub(super) enum $name {
            $($(#[$help])* $value),*
        }

        impl From<$name> for antipodes::$name {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$value => Self::$value),*
                }
            }
        }
    };
}

flag_values!(Metric { Half, Quarter, Move, Step, Push });

flag_values!(Kernel { Gfni, Avx512, Avx2, Neon, Portable });

flag_values!(Engine {
    /// The fastest one that fits the puzzle and the memory
    Auto,
    /// Hash tables, for any puzzle
    Sparse,
    /// Numbers the states, and searches them one at a time
    Dense,
    /// For puzzles with distinct pieces; searches many states at once
    Blocks,
    /// For locks and similar puzzles; searches many states at once
    Dials,
});

flag_values!(Answer {
    /// What the puzzle's judge asks for
    Judge,
    /// The distance, or `unsolvable`
    Distance,
    /// A line of moves, or `unsolvable`
    Moves,
    /// A heuristic's value, which must be admissible: at most the distance
    Bound,
    /// A heuristic's value, which must be 0 at a goal and fall by at most a move's cost along any move
    Consistent,
});

flag_values!(Accept {
    /// Any moves that solve it
    Any,
    /// Any shortest solution
    Shortest,
    /// The shortest solution that comes first alphabetically
    First,
});

flag_values!(GraphFormat {
    /// The columns `from`, `to` and `move`, and `cost` if moves have costs
    Csv,
    /// A directed graph for Graphviz, with a double outline round each goal
    Dot,
});

/// Parses a size such as `512M`, `1.5G` or `4GiB`, in powers of 1024.
pub(super) fn size(text: &str) -> Result<u64, &'static str> {
    // A calculator may print `.5`.
    let text = format!("0{}", text.trim().trim_start_matches('+'));
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= 1024 => Ok(bytes),
        _ => Err("expected a size such as 512M or 4G"),
    }
}

/// Parses a move and its cost, such as `R=2`.
pub(super) fn cost(text: &str) -> Result<(String, u32), &'static str> {
    let (name, cost) = text.rsplit_once('=').ok_or("expected a move and its cost, such as R=2")?;
    let cost = cost.trim().parse().map_err(|_| "a cost is a whole number from 0 to 1000000")?;
    Ok((name.trim().to_owned(), cost))
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim_end_matches('s').parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= 1e9 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds above 0 and up to 1e9, such as 2.5"),
    }
}
