//! The family that a puzzle belongs to and its parameters there, for reports that compare members.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::support::phrases::quoted;

/// The columns of `overview.csv` that come before those of the parameters.
const TAKEN_NAMES: &str = "puzzle counted total max_distance hardest_count mean_distance \
    diameter_min diameter_max complete options start_distance unsolvable start_solutions family";

/// A puzzle's place in a family, such as `topspin` with `n = 9` and `k = 4`. `Display` writes the
/// values as `n=9,k=4`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parameters {
    /// The family's name. It is empty if the puzzle belongs to none.
    pub(crate) family: String,
    /// Each parameter with its value. In the catalog a size is `n`, or `rows` and `columns`.
    pub(crate) values: Vec<(String, String)>,
}

impl Parameters {
    pub(crate) fn new<N: Into<String>, V: ToString>(
        family: &str,
        values: impl IntoIterator<Item = (N, V)>,
    ) -> Self {
        let values = values.into_iter().map(|(name, value)| (name.into(), value.to_string()));
        Self { family: family.to_owned(), values: values.collect() }
    }

    pub(crate) fn check_all(&self) -> Result<(), String> {
        self.values.iter().try_for_each(|(name, value)| Self::check(name, value))
    }

    /// Refuses a parameter that could not have a column of its own, or be written in a name.
    pub(crate) fn check(name: &str, value: &str) -> Result<(), String> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            return Err(format!(
                "{} cannot name a parameter: use letters and digits",
                quoted(name)
            ));
        }
        if TAKEN_NAMES.split(' ').contains(name) {
            return Err(format!(
                "{} cannot name a parameter: reports have that column",
                quoted(name)
            ));
        }
        if value.is_empty() || value.contains([',', '=']) || value.contains(char::is_control) {
            return Err(format!("the parameter {} needs a value without `,` or `=`", quoted(name)));
        }
        Ok(())
    }

    /// Reads the values as `Display` writes them.
    pub(crate) fn parse(family: &str, values: &str) -> Self {
        Self::new(family, values.split(',').filter_map(|part| part.split_once('=')))
    }

    pub(crate) fn value(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    /// A name that tells the family's members apart: `name` itself if it shows every value, and
    /// otherwise `name` followed by the parameters.
    pub(crate) fn in_name(&self, name: &str) -> String {
        let words = |text: &str| -> Vec<String> {
            let letters = text.chars().chunk_by(|c| (c.is_ascii_digit(), c.is_alphabetic()));
            letters.into_iter().map(|(_, word)| word.collect()).collect()
        };
        let shown = words(name);
        let is_shown = |value: &str| words(value).iter().all(|word| shown.contains(word));
        if self.values.iter().all(|(_, value)| is_shown(value)) {
            return name.to_owned();
        }
        format!("{name}:{self}")
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.values.iter().map(|(name, value)| format!("{name}={value}"));
        write!(f, "{}", values.format(","))
    }
}
