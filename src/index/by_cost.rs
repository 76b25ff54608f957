//! A separate table for the actions of each cost, since a level is built one cost at a time.

use itertools::Itertools;

use crate::definition::{Action, Cost};

pub(crate) struct ByCost<T>(Vec<(Cost, T)>);

impl<T> ByCost<T> {
    /// Builds a table for each cost by calling `make` on the actions of that cost, in their order.
    pub(crate) fn new(actions: &[Action], make: impl Fn(&[Action]) -> T) -> Self {
        let mut tables = Vec::new();
        for cost in actions.iter().map(Action::cost).unique() {
            let own = actions.iter().filter(|action| action.cost() == cost).cloned().collect_vec();
            tables.push((cost, make(&own)));
        }
        Self(tables)
    }

    /// The table for `cost`, if an action has that cost. A reduction drops actions with no effect.
    #[inline]
    pub(crate) fn get(&self, cost: Cost) -> Option<&T> {
        self.0.iter().find(|(own, _)| *own == cost).map(|(_, table)| table)
    }
}
