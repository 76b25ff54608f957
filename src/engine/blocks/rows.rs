//! The row of each edge label, which tells the kernel where each lane of a block goes.
//!
//! A row is made when it is first needed, and is kept if there is room. Any other row is the product of
//! two rows that are always kept, because a group element is a lane's first element times an element of
//! the lane group. With lanes of 128 bits, those rows take under 1 MiB together. Narrower lanes take more.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::index::Subgroup;

/// A label's row, or `None` if there was no room for it.
type Slot = OnceLock<Option<Box<[u16]>>>;

pub(super) struct Rows<'a> {
    group: &'a Subgroup,
    /// For each lane of a block, a slot for each label in that lane.
    slots: Vec<OnceLock<Vec<Slot>>>,
    /// How many more rows may be kept, besides the factors.
    room: AtomicU64,
}

impl<'a> Rows<'a> {
    /// Creates rows that take about this many `bytes` besides the factors.
    pub(super) fn new(group: &'a Subgroup, bytes: u64) -> Self {
        let room =
            AtomicU64::new(bytes / (size_of::<u16>() * group.lanes() + size_of::<Slot>()) as u64);
        Self { group, slots: vec![OnceLock::new(); group.lanes()], room }
    }

    /// Returns the row of the inverse of the group element at the bit `label`. A row that is not kept
    /// is made in `scratch`.
    #[inline]
    pub(super) fn of<'s>(&'s self, label: u16, scratch: &'s mut Vec<u16>) -> &'s [u16] {
        if let Some(row) = self.kept(label) {
            return row;
        }
        scratch.clear();
        scratch.extend(self.product(label));
        scratch
    }

    /// Splits a label into the first bit of its lane, and its place in that lane.
    fn factors(&self, label: u16) -> [u16; 2] {
        let in_lane = self.group.lane_bits() as u16 - 1;
        [label & !in_lane, label & in_lane]
    }

    #[inline]
    fn kept(&self, label: u16) -> Option<&[u16]> {
        let width = self.group.lane_bits();
        let slots = self.slots[usize::from(label) >> width.ilog2()]
            .get_or_init(|| vec![Slot::new(); width]);
        let make = || {
            if self.factors(label).contains(&0) {
                return Some(self.group.row_of_inverse(label).into());
            }
            let has_room =
                self.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(1)).is_ok();
            has_room.then(|| self.product(label).collect())
        };
        slots[usize::from(label) & (width - 1)].get_or_init(make).as_deref()
    }

    fn product(&self, label: u16) -> impl Iterator<Item = u16> {
        let [first, second] =
            self.factors(label).map(|own| self.kept(own).expect("factors are kept"));
        first.iter().map(move |&bit| self.group.times(bit, second))
    }
}

#[test]
fn a_row_is_the_same_whether_it_is_kept_or_not() {
    use crate::reduce::{Reduction, StateBounds};

    let reduction =
        Reduction::of(&crate::Definition::open("burnt-pancake:5").unwrap().rules).unwrap();
    let bounds = StateBounds::of(&reduction, u64::MAX);
    let layout = crate::index::CosetLayout::choose(bounds.relabellings(), &reduction, 1 << 16);
    let group = Subgroup::new(&layout, &reduction.rules.values);
    let rows = Rows::new(&group, 10_000);
    for label in 0..group.order() as u16 {
        assert_eq!(rows.of(label, &mut Vec::new()), group.row_of_inverse(label));
    }
    assert_eq!(rows.room.into_inner(), 0);
}
