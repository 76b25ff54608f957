//! Table files. `docs/formats.md` describes them.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::Table;
use super::pages::{PageWriter, Pages, body_bytes};
use super::saved::{SavedList, SavedPlanes};
use crate::definition::{Definition, Ranking, Source, State, Structure};
use crate::index::{BlockIndex, BlockLayout, Key, Keys, MultisetRanker, Reduction};
use crate::search::{Levels, Outcome, Planes, Reduced, Search, decode};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::FileSet;
use crate::support::phrases::{grouped, quoted};

const MAGIC: &[u8; 16] = b"antipodes table\n";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(tag = "index", rename_all = "lowercase")]
enum Layout {
    Dense,
    Blocks { recipe: BlockLayout },
    List,
}

#[derive(Serialize, Deserialize)]
struct Header {
    puzzle: String,
    origin: Source,
    fingerprint: String,
    counts: Vec<u64>,
    layout: Layout,
    whole_distances: bool,
    /// The number of groups or records, and the words of each.
    records: u64,
    record_words: u64,
}

/// A table file whose header has been checked.
pub(crate) struct TableFile {
    header: Header,
    pages: Pages,
}

impl TableFile {
    #[allow(unsafe_code)]
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // SAFETY: tables are replaced by renaming, never changed in place, and the map is only
        // read.
        let map = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
        let map = map.map_err(|error| Error::unreadable(path, &error))?;
        let cut_short = || Error::damaged(path, "the table is cut short");
        if !MAGIC.starts_with(&map[..map.len().min(MAGIC.len())]) {
            return Err(Error::damaged(path, "this is not an antipodes table"));
        }
        let number = |at: usize| {
            map.get(at..)
                .and_then(<[u8]>::first_chunk)
                .map(|&bytes| u32::from_le_bytes(bytes))
                .ok_or_else(cut_short)
        };
        let (version, length) = (number(16)?, number(20)? as usize);
        if version != VERSION {
            return Err(Error::damaged(
                path,
                format!(
                    "the table has format version {version}: it is damaged, or newer than this \
                     antipodes, which reads version {VERSION}"
                ),
            ));
        }
        let start = 24 + length + blake3::OUT_LEN;
        let (head, checksum) = map.get(..start).ok_or_else(cut_short)?.split_at(24 + length);
        let hash = blake3::hash(head);
        let header = serde_json::from_slice::<Header>(&head[24..]).ok();
        let sound = |header: &Header| hash.as_bytes() == checksum && !header.counts.is_empty();
        let header = header.filter(sound).ok_or_else(|| {
            Error::damaged(path, "the table is damaged: its header does not match its checksum")
        })?;

        let (found, expected) = (
            map.len() as u64,
            body_bytes(header.records.saturating_mul(header.record_words))
                .saturating_add(start as u64),
        );
        if found != expected {
            let fault = if found < expected { "cut short" } else { "damaged" };
            return Err(Error::damaged(
                path,
                format!(
                    "the table is {fault}: it has {} bytes, not {}",
                    grouped(found),
                    grouped(expected)
                ),
            ));
        }
        Ok(Self { header, pages: Pages::new(path.to_owned(), map, start, seed(&hash)) })
    }

    /// How to make the puzzle that the table was built for.
    pub(crate) fn origin(&self) -> &Source {
        &self.header.origin
    }

    /// Reads the whole file, and compares every checksum.
    pub(crate) fn check(&self) -> Result<()> {
        self.pages.check_all()
    }

    pub(crate) fn into_table<'p>(
        self,
        puzzle: impl Deref<Target = Definition> + Send + Sync + 'p,
    ) -> Result<Table<'p, Definition>> {
        let (Self { header, pages }, rules) = (self, &puzzle.rules);
        let path = pages.path.clone();
        if header.fingerprint != rules.fingerprint() {
            let (path, built, asked) =
                (path.display(), quoted(&header.puzzle), quoted(&puzzle.name));
            return Err(Error::Input(format!(
                "{path}: the table is for another puzzle: it was built for {built}, with other \
                 goals, moves or flags than {asked} has here"
            )));
        }
        let misfit =
            || Error::damaged(&path, "the table is damaged: its layout does not fit its puzzle");
        let pieces = Arc::new(Reduction::of(rules)?);
        let Header { counts, layout, whole_distances, records, record_words, .. } = header;
        let ranking: Option<Box<dyn Ranking<State> + Send>> = match layout {
            Layout::Dense => Some(Box::new(MultisetRanker::new(&pieces).ok_or_else(misfit)?)),
            Layout::Blocks { recipe } => {
                let recipe = Some(recipe).filter(|recipe| recipe.fits(pieces.rules.values.count()));
                Some(Box::new(
                    recipe
                        .and_then(|recipe| {
                            BlockIndex::new(&pieces.rules, &recipe, records as usize, 1)
                        })
                        .ok_or_else(misfit)?,
                ))
            }
            Layout::List => None,
        };
        let (keys, group) = (Keys::of(&pieces), record_words as usize);
        let levels: Box<dyn Levels<State>> = match ranking {
            Some(ranking) if ranking.size().div_ceil(64) == records && (3..36).contains(&group) => {
                Box::new(SavedPlanes { pages, ranking, group, whole_distances })
            }
            None if keys.words() + 1 == group => Box::new(SavedList {
                pages,
                keys,
                records: records as usize,
                max_distance: counts.len() as u32 - 1,
            }),
            _ => return Err(misfit()),
        };
        let Structure { as_cells, from_cells, .. } = Structure::of(&puzzle);
        let levels = Box::new(Reduced { pieces, levels, as_cells, from_cells });
        let table = Table::new(
            puzzle,
            Outcome { counts, levels, shortage: None, journal: None },
            &Search::new(),
        )?;
        Ok(Table { path: Some(path), ..table })
    }
}

fn seed(header: &blake3::Hash) -> u64 {
    u64::from_le_bytes(header.as_bytes().as_chunks().0[0])
}

impl<'p> Table<'p, Definition> {
    /// Opens a table that [`save`](Self::save) or `antipodes table build` wrote for this puzzle.
    ///
    /// The file is mapped, not read through. Each page is checked when a look-up first needs it.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] if the file is not a whole table, and [`Error::Input`] if it is
    /// missing or is for another puzzle.
    pub fn open(puzzle: &'p Definition, path: impl AsRef<Path>) -> Result<Self> {
        TableFile::open(path.as_ref())?.into_table(puzzle)
    }

    /// Writes the table to a file, whole or not at all.
    ///
    /// # Errors
    ///
    /// If the table is incomplete, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (mut batch, name) = FileSet::for_file(path.as_ref())?;
        batch.write(name, |out, path| self.write(out, path))?;
        batch.commit()
    }

    /// The memory that [`write`](Self::write) takes: a list is sorted whole, and planes are
    /// streamed.
    pub(crate) fn bytes_to_write(&self) -> u64 {
        let record = size_of::<(Key, u32)>() + self.puzzle.rules.cells();
        self.outcome
            .levels
            .planes()
            .map_or(self.counts().iter().sum::<u64>() * record as u64, |_| 0)
    }

    pub(crate) fn write(&self, out: &mut dyn Write, path: &Path) -> Result<()> {
        if !self.complete {
            return Err(Error::input("only a complete table can be saved"));
        }
        let levels = &self.outcome.levels;
        let header = |layout, whole_distances, records, record_words: usize| Header {
            puzzle: self.puzzle.name.clone(),
            origin: self.puzzle.origin.clone(),
            fingerprint: self.puzzle.rules.fingerprint(),
            counts: self.counts().to_vec(),
            layout,
            whole_distances,
            records,
            record_words: record_words as u64,
        };
        if let Some((planes, ranks, recipe)) = levels.planes() {
            let layout =
                recipe.map_or(Layout::Dense, |recipe| Layout::Blocks { recipe: recipe.clone() });
            let header =
                header(layout, levels.has_whole_distances(), ranks.div_ceil(64), planes.count());
            return write_planes(
                planes,
                header.records as usize,
                begin(&header, out).at(path)?,
                path,
            );
        }
        let pieces = Reduction::of(&self.puzzle.rules)?;
        let keys = Keys::of(&pieces);
        let mut records: Vec<(Key, u32)> = Vec::new();
        for entry in self.states() {
            let (state, distance) = entry?;
            records.extend(pieces.reduce(&state).map(|reduced| (keys.key(&reduced), distance)));
        }
        records.sort_unstable();
        let mut pages =
            begin(&header(Layout::List, true, records.len() as u64, keys.words() + 1), out)
                .at(path)?;
        let mut words = records
            .iter()
            .flat_map(|(key, distance)| key.iter().copied().chain([u64::from(*distance)]));
        words.try_for_each(|word| pages.push(word)).and_then(|()| pages.end_page()).at(path)
    }
}

/// Writes all that comes before the body.
fn begin<'a>(header: &Header, out: &'a mut dyn Write) -> io::Result<PageWriter<'a>> {
    let mut json = serde_json::to_vec(header)?;
    json.resize(json.len().next_multiple_of(8), b' ');
    let head =
        [MAGIC, &VERSION.to_le_bytes()[..], &(json.len() as u32).to_le_bytes(), &json].concat();
    let hash = blake3::hash(&head);
    out.write_all(&head)?;
    out.write_all(hash.as_bytes())?;
    Ok(PageWriter::new(out, seed(&hash)))
}

fn write_planes(
    planes: &Planes,
    groups: usize,
    mut pages: PageWriter<'_>,
    path: &Path,
) -> Result<()> {
    for segment in 0..planes.geometry.segments() {
        let words = planes.geometry.words_of(segment..segment + 1);
        let mut strips = vec![vec![0; words.len()]; planes.count()];
        strips
            .iter_mut()
            .enumerate()
            .try_for_each(|(plane, strip)| planes.read(plane, words.start, strip))?;
        let mut last = vec![0; words.len()];
        planes.frontier(segment, |ranks| {
            ranks
                .iter()
                .for_each(|rank| last[(rank / 64) as usize - words.start] |= 1 << (rank % 64))
        })?;
        for index in 0..words.len().min(groups - words.start) {
            let (low, high) = decode([strips[0][index], strips[1][index], strips[2][index]]);
            let mut group = [low, high, last[index]]
                .into_iter()
                .chain(strips[3..].iter().map(|digit| digit[index]));
            group.try_for_each(|word| pages.push(word)).at(path)?;
        }
    }
    pages.end_page().at(path)
}
