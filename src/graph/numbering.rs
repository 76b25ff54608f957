//! Two ways in which a puzzle can turn its states into numbers: ranks, and packed words.

/// A one-to-one numbering of states, for the dense engine.
///
/// A ranking must cover every state that can reach a goal, and may cover more.
pub trait Ranking<S>: Sync {
    /// How many ranks there are.
    fn size(&self) -> u64;

    /// The state's rank, below [`size`](Self::size), or `None` for a state that is not covered.
    fn rank(&self, state: &S) -> Option<u64>;

    /// The state that has this rank.
    fn unrank(&self, rank: u64) -> S;
}

/// A way to store states as a fixed number of words, for tables and checkpoints.
pub trait Packing<S>: Sync {
    /// A text that identifies this puzzle, such as `jugs 16 9 7, rules 2`.
    ///
    /// A stored file opens only for the same text, so put every parameter in it, and change it
    /// when the rules or the packing change.
    fn identity(&self) -> String;

    /// How many words a state takes: at least one.
    fn words(&self) -> usize;

    /// Writes the state into [`words`](Self::words) words, which start as zeros.
    fn pack(&self, state: &S, words: &mut [u64]);

    /// The state that [`pack`](Self::pack) wrote.
    fn unpack(&self, words: &[u64]) -> S;
}
