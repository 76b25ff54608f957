//! The dial engine, which treats a state as a number whose digits are its cells.
//!
//! The *low* digits choose a state's bit in its *block*, a run of bits in a plane, and the *high*
//! digits choose the block. Turning a dial adds the same amount to every number that has a given
//! digit there. So does swapping two dials, for each difference of their digits. A move is
//! therefore a few [`shifts`] of a whole block, each under a mask.
//!
//! Time: a few cycles for each 512 states and shift, in the cache lines next to frontier states.
//! Memory: the bit planes, and a few bytes for each block and each block that feeds it.

mod backend;
mod expand;
mod index;
mod layout;
mod moves;
mod shifts;
mod transfers;

pub(super) use backend::Dials;
