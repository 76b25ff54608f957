//! Sweeps: many puzzles of a family in one request, from ranges in its name and several metrics.

use std::fmt;

use itertools::Itertools;

use super::load::read_file;
use super::moves::Metric;
use super::parameters::Parameters;
use super::puzzle::Definition;
use super::ranges::{expanded, has_range};
use super::readers::ALL_LEVELS;
use super::source::Overrides;
use super::{catalog, readers};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::phrases::excerpt;
use crate::support::shortage::Resource;

/// The puzzles that a name stands for: every combination of its ranges, such as those of
/// `topspin:8..10,k=3..5`, in each of some metrics. A range includes both of its ends. A Sokoban
/// file whose [level](Overrides::level) is `all` stands for each of its levels.
///
/// ```
/// use antipodes::{Overrides, Search, Sweep};
///
/// let mut numbers = Vec::new();
/// for member in Sweep::new("pancake:4..7", &Overrides::new(), &[])? {
///     numbers.push(Search::new().run(&member.open()?)?.max_distance());
/// }
/// assert_eq!(numbers, [4, 5, 7, 8]);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    members: Vec<Member>,
}

/// One puzzle of a [`Sweep`], which may turn out to be invalid when opened. `Display` writes the
/// member as a user would type it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    spec: String,
    overrides: Overrides,
    is_from_range: bool,
    /// The words that tell the member from others of the same puzzle: its level and its metric.
    variant: Vec<String>,
}

impl Sweep {
    /// Lists the members of `spec`, each with `overrides`. An empty `metrics` leaves
    /// the metric as is.
    ///
    /// # Errors
    ///
    /// If the family is unknown, a range runs backwards, or there are more than 1,000 members.
    pub fn new(spec: &str, overrides: &Overrides, metrics: &[Metric]) -> Result<Self> {
        let metrics = metrics.iter().copied().unique().collect_vec();
        let is_from_range = has_range(spec);
        if !readers::has_reader(spec) {
            catalog::family_of(spec)?;
        }
        let specs = if is_from_range { expanded(spec)? } else { vec![spec.to_owned()] };
        let overrides = overrides.clone();
        let plain = |spec| Member {
            spec,
            overrides: overrides.clone(),
            is_from_range,
            variant: Vec::new(),
        };
        let mut members = specs.into_iter().map(plain).collect_vec();
        let has_all_levels =
            overrides.level.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(ALL_LEVELS));
        if has_all_levels && readers::has_levels(spec) {
            // A file without levels still has a member, whose error says so.
            let levels = 1..=readers::count_levels(spec, &read_file(spec)?).max(1);
            let of_level = |level: usize| Member {
                overrides: overrides.clone().level(level.to_string()),
                variant: vec![format!("level {level}")],
                ..plain(spec.to_owned())
            };
            members = levels.map(of_level).collect();
        }
        if !metrics.is_empty() {
            let in_metric = |(mut member, &metric): (Member, &Metric)| {
                member.overrides = member.overrides.metric(metric);
                member.variant.extend((metrics.len() > 1).then(|| metric.to_string()));
                member
            };
            members = members.into_iter().cartesian_product(&metrics).map(in_metric).collect();
        }
        Ok(Self { members })
    }
}

impl IntoIterator for Sweep {
    type Item = Member;
    type IntoIter = std::vec::IntoIter<Member>;

    /// The last range changes more quickly than the first, and the metric most quickly.
    fn into_iter(self) -> Self::IntoIter {
        self.members.into_iter()
    }
}

impl Member {
    /// Opens the member's definition, as [`Definition::open_with`] does.
    pub fn open(&self) -> Result<Definition> {
        Definition::open_with(&self.spec, self.overrides.clone())
    }

    /// Whether the member came from a range, all levels or several metrics, instead of being named directly.
    pub fn is_swept(&self) -> bool {
        self.is_from_range || !self.variant.is_empty()
    }

    /// Whether this member is `other` with a greater size `n`. If `other` is far too large to run,
    /// so is this member.
    pub fn is_larger_than(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|member| Parameters::of(&member.spec));
        let size = |parameters: &Parameters| parameters.value("n")?.parse::<u32>().ok();
        let is_alike = own.family == others.family
            && self.overrides == other.overrides
            && own.values.len() == others.values.len()
            && own.values.iter().zip(&others.values).all(|(a, b)| a == b || a.0 == "n");
        is_alike && size(&own).zip(size(&others)).is_some_and(|(own, others)| own > others)
    }

    /// The member's level and metric, if the sweep also has others of the same puzzle.
    pub fn variant(&self) -> Option<String> {
        (!self.variant.is_empty()).then(|| self.variant.join(" "))
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", excerpt(&self.spec, 300), self.overrides).trim_end())
    }
}

/// The members of sweeps that failed and were skipped, each with its error.
#[derive(Debug, Default)]
pub struct Skipped {
    members: Vec<(Member, Error)>,
}

impl Skipped {
    /// Records why `member` failed, and returns a reference to the stored error.
    ///
    /// # Errors
    ///
    /// Returns `error` itself if it must end the whole run. The run can go on only after a member
    /// that is invalid or too large.
    pub fn add(&mut self, member: &Member, error: Error) -> Result<&Error> {
        let is_own_fault = matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge)
            && !matches!(error, Error::Unreadable { .. });
        if !is_own_fault {
            return Err(error);
        }
        self.members.push((member.clone(), error));
        Ok(&self.members[self.members.len() - 1].1)
    }

    /// The error of a smaller member that no machine could run, if any. Planning `member` would
    /// take long and fail in the same way.
    pub fn ruling_out(&self, member: &Member) -> Option<&Error> {
        let mut smaller = self.members.iter().filter(|(other, _)| member.is_larger_than(other));
        smaller.find_map(|(_, error)| match error {
            Error::Shortage(shortage) if shortage.resource == Resource::Limit => Some(error),
            _ => None,
        })
    }
}

#[test]
fn ranges_stand_for_every_combination() {
    let members = |spec, metrics: &[Metric]| {
        let sweep = Sweep::new(spec, &Overrides::new(), metrics);
        sweep.map_or_else(|error| error.to_string(), |sweep| sweep.into_iter().join("; "))
    };
    assert_eq!(
        members("topspin:9..10, k=3..4", &[]),
        "topspin:9,k=3; topspin:9,k=4; topspin:10,k=3; topspin:10,k=4"
    );
    assert_eq!(members("sliding:2x2..3", &[]), "sliding:2x2; sliding:2x3");
    assert_eq!(
        members("lrx:5..5", &[Metric::Half, Metric::Quarter, Metric::Half]),
        "lrx:5 --metric half; lrx:5 --metric quarter"
    );
    for plain in ["rush-hour:..B.AABC.DDC....", "../1..2.toml"] {
        assert_eq!(members(plain, &[]), plain);
    }
    assert!(members("pancake:9..4", &[]).ends_with("backwards; write it 4..9"));
    assert!(members("pancake:2..8..2", &[]).contains("no step"));
    for huge in ["pancake:1..1001", "topspin:1..40,k=1..40", "pancake:1..99999999999999999999"] {
        assert!(members(huge, &[]).ends_with("the limit of 1,000 puzzles"));
    }
}
