//! The shape of KPuzzle JSON, with the names of its older versions too.

use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::support::phrases::quoted;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a KPuzzle definition")]
pub(super) struct KPuzzle {
    #[serde(default)]
    pub(super) name: String,
    pub(super) orbits: Orbits,
    #[serde(alias = "startStateData", alias = "startPieces")]
    pub(super) default_pattern: Pattern,
    pub(super) moves: Entries<Entries<Transformation>>,
    #[serde(alias = "experimentalDerivedMoves")]
    pub(super) derived_moves: Option<Entries<String>>,
    #[serde(rename = "$schema")]
    _schema: Option<IgnoredAny>,
    #[serde(rename = "experimentalPuzzleDescription")]
    _description: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "each orbit must have just `orbitName`, `numPieces` and `numOrientations`"
)]
pub(super) enum Orbits {
    Listed(Vec<OrbitShape>),
    ByName(Entries<OrbitShape>),
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct OrbitShape {
    #[serde(default)]
    pub(super) orbit_name: String,
    pub(super) num_pieces: usize,
    #[serde(alias = "orientations")]
    pub(super) num_orientations: usize,
}

impl Orbits {
    pub(super) fn listed(&self) -> Vec<OrbitShape> {
        match self {
            Self::Listed(shapes) => shapes.clone(),
            Self::ByName(Entries(shapes)) => {
                let named = |(name, shape): (&String, &OrbitShape)| OrbitShape {
                    orbit_name: name.clone(),
                    ..*shape
                };
                shapes.iter().map(named).collect()
            }
        }
    }
}

pub(super) type Pattern = Entries<OrbitPattern>;

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "an orbit's `pieces` and `orientation`"
)]
pub(super) struct OrbitPattern {
    #[serde(alias = "permutation")]
    pub(super) pieces: Vec<usize>,
    pub(super) orientation: Option<Vec<usize>>,
    pub(super) orientation_mod: Option<Vec<usize>>,
}

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "an orbit's `permutation` and `orientationDelta`"
)]
pub(super) struct Transformation {
    pub(super) permutation: Vec<usize>,
    #[serde(alias = "orientation")]
    pub(super) orientation_delta: Option<Vec<usize>>,
}

/// A JSON object that keeps its order and refuses duplicate keys, which a plain map would drop.
pub(super) struct Entries<T>(pub(super) IndexMap<String, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = IndexMap::new();
        while let Some(key) = map.next_key::<String>()? {
            if entries.contains_key(&key) {
                return Err(de::Error::custom(format!("duplicate key {}", quoted(&key))));
            }
            entries.insert(key, map.next_value()?);
        }
        Ok(Entries(entries))
    }
}
