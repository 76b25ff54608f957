//! Test inputs, and their answers.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::format::Numbered;
use super::sample::{share_out, unsolvable_cases};
use super::scrambler::Scrambler;
use super::settings::Judge;
use crate::analysis::{Distances, Source};
use crate::definition::Framing;
use crate::oracle::Case;
use crate::search::Context;
use crate::support::error::{AtPath, Error, OUTPUT, Result};
use crate::support::owned::{OwnedFolder, Written};
use crate::support::phrases::{counted, grouped};
use crate::support::random::Random;

/// The most inputs in a folder, and the most cases in all of those inputs together.
const MAX_FILES: usize = 1_000;
const MAX_CASES: usize = 1_000_000;

/// Which cases a generated input has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct TestInput {
    count: usize,
    distances: Distances,
    seed: u64,
    files: Option<usize>,
}

impl TestInput {
    /// `count` cases with seed 0, from all distances, with some unsolvable ones if there are any.
    pub fn new(count: usize) -> Self {
        Self { count, distances: Distances::All, seed: 0, files: None }
    }

    /// Draws the cases from these distances.
    pub fn distances(self, distances: Distances) -> Self {
        Self { distances, ..self }
    }

    /// Sets the random seed. Equal seeds give equal cases.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes [`Judge::generate_tests`] write `files` inputs, each with the full count of cases.
    pub fn files(self, files: usize) -> Self {
        Self { files: Some(files), ..self }
    }
}

/// What [`Judge::generate_tests`] has written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestSet {
    /// The number of inputs.
    pub files: usize,
    /// The number of cases in all inputs together.
    pub cases: usize,
    /// The number of distinct cases. Cases repeat only if too few were found.
    pub different: usize,
    /// Whether the folder also holds an input with the next number, left by an earlier set.
    pub has_leftovers: bool,
}

impl Judge<'_> {
    /// Writes an input, with its easiest cases first.
    ///
    /// Returns the number of distinct cases. Cases repeat only if too few were found.
    pub fn generate(&self, input: TestInput, out: &mut dyn Write) -> Result<usize> {
        if input.count > 1 && self.has_one_case_an_input() {
            return Err(Error::OneCaseAnInput);
        }
        self.check_fits_an_input(input.count)?;
        let (source, context) = self.source_of(input.distances)?;
        let different = self.different_cases(&*source, input, &context)?;
        let cases = (0..input.count).map(|index| &different[index % different.len()]);
        let mut scrambler = self.scrambler(&*source, input, &context)?;
        self.write_cases(cases, &mut scrambler, out, Path::new(OUTPUT))?;
        out.flush().at(OUTPUT)?;
        source.checkpoints().remove();
        Ok(different.len())
    }

    /// Writes `01.in`, `01.ans`, `02.in` and so on into a folder, from one search. Later inputs have
    /// harder cases. Where the format has one case in an input, each case gets its own.
    ///
    /// The files are written together, or not at all. They replace only files that an earlier call
    /// wrote for the same puzzle. Any other file of such a name is an error before the search.
    pub fn generate_tests(&self, input: TestInput, folder: impl AsRef<Path>) -> Result<TestSet> {
        let cases = input.count.saturating_mul(input.files.unwrap_or(1));
        let each = if self.has_one_case_an_input() { 1 } else { input.count };
        let files = cases.checked_div(each).unwrap_or(0);
        if !(1..=MAX_FILES).contains(&files) || cases > MAX_CASES {
            return Err(Error::Input(format!(
                "a folder has from 1 to {} inputs, with up to {} cases in all",
                grouped(MAX_FILES),
                grouped(MAX_CASES)
            )));
        }
        self.check_fits_an_input(each)?;
        let width = files.to_string().len().max(2);
        let stems = (1..=files).map(|number| format!("{number:0width$}")).collect_vec();
        let names = stems.iter().flat_map(|stem| [format!("{stem}.in"), format!("{stem}.ans")]);
        let written = Written::For(self.definition.question_hash());
        let mut set = OwnedFolder::new(folder.as_ref(), written, names, |_, _| false)?;
        let (source, context) = self.source_of(input.distances)?;
        let different =
            self.different_cases(&*source, TestInput { count: cases, ..input }, &context)?;
        let mut scrambler = self.scrambler(&*source, input, &context)?;
        for (file, stem) in stems.iter().enumerate() {
            let own = (file * each..(file + 1) * each)
                .map(|index| &different[index * different.len() / cases]);
            set.files.write(format!("{stem}.in"), |out, path| {
                self.write_cases(own.clone(), &mut scrambler, out, path)
            })?;
            set.files.write(format!("{stem}.ans"), |out, path| {
                let mut answer = Vec::new();
                for (number, case) in (1..).zip(own) {
                    answer.clear();
                    self.format().write_answer(
                        source.oracle(),
                        Numbered { case, number },
                        &context,
                        &mut answer,
                    )?;
                    out.write_all(&answer).at(path)?;
                }
                Ok(())
            })?;
        }
        set.commit()?;
        source.checkpoints().remove();
        let has_leftovers = folder.as_ref().join(format!("{:0width$}.in", files + 1)).exists();
        Ok(TestSet { files, cases, different: different.len(), has_leftovers })
    }

    fn has_one_case_an_input(&self) -> bool {
        self.definition.judge_format.framing == Framing::One && !self.scrambles
    }

    /// Makes a scrambler, if the cases are to be written as scrambles.
    fn scrambler(
        &self,
        source: &dyn Source,
        input: TestInput,
        context: &Context,
    ) -> Result<Option<Scrambler<'_>>> {
        let new = || Scrambler::new(self.definition, source.is_whole(), input.seed, context);
        self.scrambles.then(new).transpose()
    }

    fn write_cases<'c>(
        &self,
        mut cases: impl ExactSizeIterator<Item = &'c Case>,
        scrambler: &mut Option<Scrambler<'_>>,
        out: &mut dyn Write,
        path: &Path,
    ) -> Result<()> {
        match scrambler {
            Some(own) => {
                cases.try_for_each(|case| writeln!(out, "{}", own.scramble(case)?).at(path))
            }
            None => self.format().write_input(cases, out).at(path),
        }
    }

    fn check_fits_an_input(&self, cases: usize) -> Result<()> {
        match self.definition.judge_format.max_cases {
            Some(most) if cases > most => Err(too_many_cases(cases, most)),
            _ => Ok(()),
        }
    }

    /// Returns up to `input.count` distinct cases, easiest first and unsolvable ones last. Finding no
    /// case is an error.
    fn different_cases(
        &self,
        source: &dyn Source,
        input: TestInput,
        context: &Context,
    ) -> Result<Vec<Case>> {
        let definition = self.definition;
        let TestInput { count, distances, seed, .. } = input;
        let limit = context.options.max_distance;
        let mut levels = context.install(|| source.sample(distances.within(limit), count, seed))?;
        let solvable = levels.iter().flat_map(|level| &level.cases).collect_vec();
        let is_spread = distances == Distances::All
            && count > 1
            && !self.scrambles
            && definition.game().is_none()
            && source.stopped_at().or(limit).is_none();
        // In a spread over all distances, the unsolvable instances count as one more distance. Most
        // puzzles have none, which a short trial shows.
        let wanted = if distances == Distances::Unsolvable {
            count
        } else if is_spread && !unsolvable_cases(definition, source, &solvable, 1, seed)?.is_empty()
        {
            count.div_ceil(levels.len() + 1)
        } else {
            0
        };
        let unsolvable = unsolvable_cases(definition, source, &solvable, wanted, seed)?;
        if distances == Distances::Unsolvable {
            let none = || Error::input("found no unsolvable instance of this puzzle");
            return Some(unsolvable).filter(|cases| !cases.is_empty()).ok_or_else(none);
        }
        let count = count - unsolvable.len();
        if levels.is_empty() {
            return Err(Error::Input(match distances {
                Distances::Exactly(distance) => format!("no instance has distance {distance}"),
                Distances::Between(first, last) => {
                    format!("no instance has a distance from {first} to {last}")
                }
                _ => "the start reaches no goal, so no instance has a distance".to_owned(),
            }));
        }
        levels = spread(levels, count);
        Random::new(seed).shuffle(&mut levels);
        let shares = share_out(count, &levels.iter().map(|level| level.cases.len()).collect_vec());
        let easiest_first =
            levels.into_iter().zip(shares).sorted_by_key(|(level, _)| level.distance);
        let mut cases = Vec::with_capacity(count);
        for (level, share) in easiest_first {
            cases.extend(level.cases.into_iter().take(share));
        }
        cases.extend(unsolvable);
        Ok(cases)
    }
}

pub(super) fn too_many_cases(cases: usize, most: usize) -> Error {
    let most = counted(most, "case");
    Error::Input(format!("an input of this format has at most {most}, not {}", grouped(cases)))
}

/// Picks at most `count` evenly spaced levels, from first to last. A count of 1 picks the last.
pub(super) fn spread<T>(levels: Vec<T>, count: usize) -> Vec<T> {
    if count >= levels.len() {
        return levels;
    }
    let last = levels.len() - 1;
    let steps = count.saturating_sub(1).max(1);
    let mut chosen = vec![false; levels.len()];
    for step in 0..count {
        chosen[last - (step * last + steps / 2) / steps] = true;
    }
    levels.into_iter().zip(chosen).filter_map(|(level, chosen)| chosen.then_some(level)).collect()
}

#[test]
fn what_small_groups_cannot_take_goes_to_the_others() {
    assert_eq!(share_out(8, &[1, 9, 0, 9]), [1, 4, 0, 3]);
    assert_eq!(share_out(8, &[1, 2]), [1, 2]);
}
