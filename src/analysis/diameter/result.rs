//! What is known of a graph's eccentricities.

use std::collections::BTreeMap;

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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diameter<S> {
    /// The greatest eccentricity. It has no upper bound if the graph is `disconnected`.
    pub diameter: Bounds,
    /// The least.
    pub radius: Bounds,
    /// How many states have each eccentricity. Empty if only bounds are known.
    pub eccentricities: BTreeMap<u32, u128>,
    /// A start and a target that are `diameter.low` apart.
    pub farthest: Option<Case<S>>,
    /// Whether some state is known not to reach another.
    pub disconnected: bool,
    /// How all this was found, in a few words.
    pub method: &'static str,
    /// The analysis's distribution, with this diameter.
    pub distribution: Distribution,
    /// The analysis's files in its work folder, which are kept until a report is written.
    pub checkpoints: Checkpoints,
}

/// The part of that which a method finds.
pub(in crate::analysis) struct Findings {
    pub(in crate::analysis) diameter: Bounds,
    pub(super) radius: Bounds,
    pub(super) eccentricities: BTreeMap<u32, u128>,
    pub(super) farthest: Option<Case>,
    pub(super) disconnected: bool,
    pub(super) method: &'static str,
}

impl Findings {
    /// Nothing but bounds on the diameter.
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

    /// What follows from every state's eccentricity, if each state can reach each other.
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
            method,
            distribution,
            checkpoints,
        }
    }
}

impl<S> Diameter<S> {
    /// The same result, with another type of states.
    pub(crate) fn map<T>(&self, convert: impl Fn(&S) -> T) -> Diameter<T> {
        Diameter {
            diameter: self.diameter,
            radius: self.radius,
            eccentricities: self.eccentricities.clone(),
            farthest: self.farthest.as_ref().map(|pair| pair.map(convert)),
            disconnected: self.disconnected,
            method: self.method,
            distribution: self.distribution.clone(),
            checkpoints: self.checkpoints.clone(),
        }
    }
}
