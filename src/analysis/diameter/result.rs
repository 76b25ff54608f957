//! The result of a diameter computation: exact eccentricities, or bounds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::analysis::distribution::{Bounds, Distribution};
use crate::definition::State;
use crate::oracle::Case;
use crate::storage::Checkpoints;

/// A puzzle's diameter and radius, from [`Analysis::diameter`](crate::Analysis::diameter).
///
/// A state's *eccentricity* is its distance to the farthest state that it can reach. The radius is
/// the least of these, and the diameter the greatest.
///
/// ```
/// use std::time::Duration;
/// use antipodes::{Definition, Search};
///
/// let hanoi = Definition::open("hanoi:4")?;
/// let found = Search::new().analyze(&hanoi)?.diameter(Duration::from_secs(60))?;
/// assert_eq!(found.diameter.to_string(), "15");
/// assert_eq!(found.eccentricities.values().sum::<u128>(), 81);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diameter<S> {
    /// The greatest eccentricity. It has no upper bound if the graph is `disconnected`.
    pub diameter: Bounds,
    /// The least eccentricity.
    pub radius: Bounds,
    /// How many states have each eccentricity. Empty if only bounds are known.
    pub eccentricities: BTreeMap<u32, u128>,
    /// A start and a target that are `diameter.low` apart.
    pub farthest: Option<Case<S>>,
    /// Whether some state is known not to reach another.
    pub disconnected: bool,
    /// A short description of the method that found these results.
    pub method: String,
    /// The analysis's distribution, with this diameter.
    pub distribution: Distribution,
    /// The analysis's files in its work folder, which are kept until a report is written.
    #[serde(skip)]
    pub checkpoints: Checkpoints,
}

/// The fields of a [`Diameter`] that depend on the method used to find it.
pub(in crate::analysis) struct Findings {
    pub(in crate::analysis) diameter: Bounds,
    pub(super) radius: Bounds,
    pub(super) eccentricities: BTreeMap<u32, u128>,
    pub(super) farthest: Option<Case>,
    pub(super) disconnected: bool,
    pub(super) method: &'static str,
}

impl Findings {
    /// Creates findings that hold only bounds on the diameter.
    pub(super) fn bounded(diameter: Bounds, method: &'static str) -> Self {
        let radius = Bounds::at_least(0);
        Self {
            diameter,
            radius,
            eccentricities: BTreeMap::new(),
            farthest: None,
            disconnected: false,
            method,
        }
    }

    /// Derives the radius and diameter from eccentricities, if the graph is strongly connected.
    pub(super) fn exact(
        eccentricities: BTreeMap<u32, u128>,
        farthest: Case,
        method: &'static str,
    ) -> Self {
        let least = *eccentricities.keys().next().expect("a graph has a state");
        let greatest = *eccentricities.keys().next_back().expect("a graph has a state");
        Self {
            radius: Bounds::exactly(least),
            eccentricities,
            farthest: Some(farthest),
            ..Self::bounded(Bounds::exactly(greatest), method)
        }
    }
}

impl Diameter<State> {
    pub(in crate::analysis) fn new(
        found: Findings,
        distribution: Distribution,
        checkpoints: Checkpoints,
    ) -> Self {
        let Findings { diameter, radius, eccentricities, farthest, disconnected, method } = found;
        Self {
            diameter,
            radius,
            eccentricities,
            farthest,
            disconnected,
            method: method.to_owned(),
            distribution,
            checkpoints,
        }
    }
}

impl<S> Diameter<S> {
    /// Converts the states in the result to another type.
    pub(crate) fn map<T>(&self, convert: impl Fn(&S) -> T) -> Diameter<T> {
        Diameter {
            diameter: self.diameter,
            radius: self.radius,
            eccentricities: self.eccentricities.clone(),
            farthest: self.farthest.as_ref().map(|pair| pair.map(convert)),
            disconnected: self.disconnected,
            method: self.method.clone(),
            distribution: self.distribution.clone(),
            checkpoints: self.checkpoints.clone(),
        }
    }
}
