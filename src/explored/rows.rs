//! Numbering states that are rows of bytes, a batch at a time.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::cpu::prefetch;

/// A slot is fetched from memory this many rows before it is needed.
const LOOK_AHEAD: usize = 16;
const FIRST_SLOTS: usize = 1 << 10;
const EMPTY: u64 = u64::MAX;

/// A set of rows of bytes that all have one length. Rows are numbered in the order in which they
/// first come, as an [`Explorer`](crate::Explorer) wants its states to be.
///
/// ```
/// let mut rows = antipodes::RowSet::new(2);
/// assert_eq!(rows.insert_all(&[&[0, 5], &[3, 5], &[0, 5]]), [0, 1, 0]);
/// assert_eq!(rows.row(1), [3, 5]);
/// assert_eq!(rows.find(&[5, 3]), None);
/// ```
#[derive(Clone, Debug)]
pub struct RowSet {
    width: usize,
    bytes: Vec<u8>,
    /// A hash table with linear probing, at most half full. A slot has the high half of a row's hash,
    /// which also chooses the slot, and then the row's number.
    slots: Vec<u64>,
}

fn tag_of(row: &[u8]) -> u64 {
    xxh3_64(row) >> u32::BITS
}

impl RowSet {
    /// Makes an empty set for rows of `width` bytes, which must be at least 1.
    pub fn new(width: usize) -> Self {
        Self { width, bytes: Vec::new(), slots: vec![EMPTY; FIRST_SLOTS] }
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The row that has this number.
    pub fn row(&self, number: u32) -> &[u8] {
        &self.bytes[number as usize * self.width..][..self.width]
    }

    /// The number of a row, if the set has it.
    pub fn find(&self, row: &[u8]) -> Option<u32> {
        self.probe(row, tag_of(row)).ok()
    }

    /// Adds the rows that are new, and returns the number of each row.
    pub fn insert_all(&mut self, rows: &[&[u8]]) -> Vec<u32> {
        let tags: Vec<u64> = rows.iter().map(|row| tag_of(row)).collect();
        let mut count = self.bytes.len() / self.width;
        let numbers = rows.iter().enumerate().map(|(place, row)| {
            if let Some(&later) = tags.get(place + LOOK_AHEAD) {
                prefetch(&self.slots[self.home(later)]);
            }
            self.probe(row, tags[place]).unwrap_or_else(|free| {
                assert_eq!(row.len(), self.width, "every row has the set's width");
                self.slots[free] = tags[place] << u32::BITS | count as u64;
                self.bytes.extend_from_slice(row);
                count += 1;
                if 2 * count > self.slots.len() {
                    self.grow();
                }
                count as u32 - 1
            })
        });
        numbers.collect()
    }

    /// The first slot that a row with this tag may have.
    #[inline]
    fn home(&self, tag: u64) -> usize {
        ((u128::from(tag) * self.slots.len() as u128) >> u32::BITS) as usize
    }

    /// Returns the number of a row, or else the free slot where it belongs.
    #[inline]
    fn probe(&self, row: &[u8], tag: u64) -> Result<u32, usize> {
        let mut slot = self.home(tag);
        loop {
            match self.slots[slot] {
                EMPTY => return Err(slot),
                own if own >> u32::BITS == tag && self.row(own as u32) == row => {
                    return Ok(own as u32);
                }
                _ => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    fn grow(&mut self) {
        let doubled = vec![EMPTY; 2 * self.slots.len()];
        for entry in
            std::mem::replace(&mut self.slots, doubled).into_iter().filter(|&own| own != EMPTY)
        {
            let mut slot = self.home(entry >> u32::BITS);
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = entry;
        }
    }
}
