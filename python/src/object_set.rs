//! A set of Python objects that numbers them, in less memory than a `dict` with its `int`s.

use hashbrown::HashTable;
use pyo3::prelude::*;

/// An odd number near 2^64 divided by the golden ratio. Multiplying by it mixes bits upwards.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub(crate) struct ObjectSet {
    objects: Vec<Py<PyAny>>,
    /// Each object's tag and number. With the tags, the table grows without hashing objects again.
    table: HashTable<(u32, u32)>,
}

/// 32 well-mixed bits of Python's hash, which for a small `int` is the number itself.
fn tag_of(hash: isize) -> u32 {
    ((hash as u64).wrapping_mul(MIXER) >> u32::BITS) as u32
}

fn table_hash(tag: u32) -> u64 {
    u64::from(tag) << u32::BITS | u64::from(tag)
}

impl ObjectSet {
    pub(crate) fn get(&self, number: u32) -> &Py<PyAny> {
        &self.objects[number as usize]
    }

    /// Returns the number of the object that equals `object`, whose hash is `hash`.
    pub(crate) fn find(&self, object: &Bound<'_, PyAny>, hash: isize) -> PyResult<Option<u32>> {
        let tag = tag_of(hash);
        for &(_, number) in self.table.iter_hash(table_hash(tag)).filter(|own| own.0 == tag) {
            let known = self.get(number).bind(object.py());
            if known.is(object) || known.eq(object)? {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// Adds an object unless the set has an equal one, and returns its number.
    pub(crate) fn insert(&mut self, object: &Bound<'_, PyAny>, hash: isize) -> PyResult<u32> {
        Ok(self.find(object, hash)?.unwrap_or_else(|| {
            let (tag, number) = (tag_of(hash), self.objects.len() as u32);
            self.table.insert_unique(table_hash(tag), (tag, number), |own| table_hash(own.0));
            self.objects.push(object.clone().unbind());
            number
        }))
    }
}
