//! Random puzzles through the work of every command, as far as the files, against a naive search.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;

use crate::plan::engine_tests::small;
use crate::testing::{Board, Distances, Toy, cases, histogram};
use crate::{
    Answer, Case, Definition, DiameterReport, Engine, GraphFormat, Input, Judge, ReportFolder,
    Search, Selection, TableFile, TestInput, Verdict,
};

const LOOKS: [&str; 8] =
    ["tiles", "colours", "stickers", "lights", "wheels", "stack", "pegs", "ring"];

/// A puzzle with the results of a naive search.
struct Trial {
    toy: Toy,
    definition: Definition,
    search: Search,
    /// The distance of each solvable case, by its text.
    truth: BTreeMap<String, u32>,
    /// The greatest distance between two states.
    diameter: u32,
    folder: tempfile::TempDir,
}

impl Trial {
    /// Returns `None` if the puzzle has too many pairs.
    fn new(
        toy: Toy,
        naive: Distances,
        has_pairs: bool,
        look: &str,
        search: Search,
    ) -> Option<Self> {
        let text = format!("pairs = {has_pairs}\nlook = {look:?}\n{}", toy.toml());
        let definition = Definition::from_text("toy.toml", &text).unwrap();
        let state = |board: &Board| toy.state(&definition, board);
        let mut boards = naive.keys().cloned().collect_vec();
        if has_pairs {
            let open = Toy { forbidden: Vec::new(), ..toy.clone() }.distances_to(&toy.goals, 60)?;
            boards = open.into_keys().filter(|board| !toy.forbidden.contains(board)).collect();
        }
        let mut pairs = BTreeMap::new();
        for target in boards.iter().filter(|_| boards.len() <= 100) {
            for (start, distance) in toy.distances_to(std::slice::from_ref(target), usize::MAX)? {
                pairs.insert(Case::pair(state(&start), state(target)).text(&definition), distance);
            }
        }
        let diameter = pairs.values().copied().max().unwrap_or(u32::MAX);
        let singles =
            naive.iter().map(|(board, &distance)| (definition.format(&state(board)), distance));
        let truth = if has_pairs { pairs } else { singles.collect() };
        Some(Self {
            toy,
            definition,
            search,
            truth,
            diameter,
            folder: tempfile::tempdir().unwrap(),
        })
    }

    fn rows(&self, file: &str) -> Vec<csv::StringRecord> {
        csv::Reader::from_path(self.folder.path().join(file))
            .unwrap()
            .records()
            .try_collect()
            .unwrap()
    }

    fn judge(&self) -> Judge<'_> {
        Judge::new(&self.definition, &self.search)
    }

    fn cases(&self, text: &str) -> Vec<Case> {
        let input = Input::stream("cases", text.as_bytes());
        self.judge().read(input).unwrap().next_cases(usize::MAX).unwrap()
    }

    /// Checks that the moves lead to exactly the states that the naive moves do.
    fn check_successors(&self, naive: &Distances) {
        for board in naive.keys().step_by(naive.len().div_ceil(30)) {
            let state = |board: &Board| self.toy.state(&self.definition, board);
            let expected: BTreeSet<_> = self.toy.successors(board).iter().map(state).collect();
            let successors = self.definition.successors(&state(board));
            assert_eq!(
                successors.into_iter().map(|step| step.1).collect::<BTreeSet<_>>(),
                expected
            );
        }
    }

    /// Checks that the named moves are a shortest solution.
    fn check_solution(&self, instance: &str, moves: &str) {
        let mut case = self.cases(instance).remove(0);
        let mut distance = self.truth[instance];
        for name in moves.split_whitespace() {
            let played = self.definition.find_move(name).unwrap();
            case.start = self.definition.play(&case.start, played).unwrap();
            distance -= 1;
            assert_eq!(self.truth[&case.text(&self.definition)], distance);
        }
        assert_eq!(distance, 0);
    }

    fn check_analyze_and_diameter(&self) {
        let mut folder = ReportFolder::new(self.folder.path()).unwrap();
        let analysis = self.search.analyze(&self.definition).unwrap();
        let place = folder.reserve(&self.definition).unwrap();
        let report = place.write(&analysis, Selection::first(usize::MAX)).unwrap();
        assert!(report.page().contains("<figure") && report.to_string().contains("its solution"));

        let counts = histogram(self.truth.values().copied());
        let written = self.rows("toy/distribution.csv");
        assert_eq!(written.iter().map(|row| row[1].parse::<u64>().unwrap()).collect_vec(), counts);
        let hardest = self.rows("toy/hardest.csv");
        let farthest =
            self.truth.keys().filter(|&case| self.truth[case] as usize == counts.len() - 1);
        assert_eq!(
            hardest.iter().map(|row| &row[0]).sorted().collect_vec(),
            farthest.collect_vec()
        );
        for row in hardest.iter().take(10) {
            self.check_solution(&row[0], &row[2]);
        }

        if self.diameter < u32::MAX {
            let found = analysis.diameter(Duration::from_secs(600)).unwrap();
            let mut folder = ReportFolder::new(self.folder.path()).unwrap();
            let place = folder.reserve(&self.definition).unwrap();
            place.write_diameter(&DiameterReport::new(&self.definition, &found)).unwrap();
            assert_eq!(self.rows("toy/summary.csv")[0][6], self.diameter.to_string());
            assert_eq!(self.rows("toy/hardest.csv"), hardest);
        }
    }

    fn check_table(&self, path: &Path) {
        self.search.plan(&self.definition.table_puzzle().unwrap()).unwrap().save(path).unwrap();
        // In the least memory the file is not mapped, and rows are written a few at a time.
        let exports = [Search::new(), Search::new().memory(0).threads(3)].map(|settings| {
            let mut text = Vec::new();
            let file = TableFile::open(path).unwrap().with_settings(&settings);
            file.into_table().unwrap().write_csv(&mut text).unwrap();
            text
        });
        assert_eq!(exports[0], exports[1]);
        let rows = csv::Reader::from_reader(&exports[0][..]).into_deserialize().map(Result::unwrap);
        assert_eq!(
            rows.sorted().collect::<Vec<(String, u32)>>(),
            Vec::from_iter(self.truth.clone())
        );
    }

    fn check_generate_solve_and_check(&self, judge: &Judge<'_>) {
        let mut input = Vec::new();
        judge.generate(TestInput::new(12), &mut input).unwrap();
        let input = String::from_utf8(input).unwrap();
        assert_eq!(
            input.lines().filter_map(|case| self.truth.get(case)).max(),
            self.truth.values().max()
        );

        let stream = || Input::stream("input", input.as_bytes());
        let mut output = Vec::new();
        judge.solve(judge.read(stream()).unwrap(), &mut output).unwrap();
        let output = String::from_utf8(output).unwrap();
        for (instance, moves) in input.lines().zip_eq(output.lines()) {
            if self.truth.contains_key(instance) {
                self.check_solution(instance, moves);
            } else {
                assert_eq!(moves, "unsolvable");
            }
        }

        let checker = judge.checker(stream()).unwrap();
        let verdict = |output: &str| {
            let objection = checker.check(Input::stream("output", output.as_bytes())).unwrap();
            objection.map(|objection| objection.verdict)
        };
        assert_eq!(verdict(&output), None);
        if let Some((shorter, _)) = output.trim_end().rsplit_once(' ')
            && !output.contains("unsolvable")
        {
            assert!(matches!(verdict(shorter), Some(Verdict::GoalNotReached | Verdict::Malformed)));
        }
    }

    /// The solver looks its answers up in what the naive search found.
    #[cfg(unix)]
    fn check_verify(&self) {
        let answers = self.folder.path().join("answers");
        let mut lines = self.truth.iter().map(|(case, distance)| format!("{case}={distance}\n"));
        std::fs::write(&answers, lines.join("")).unwrap();
        let script =
            "NR == FNR { known[$1] = $2; next } { print (($0 in known) ? known[$0] : -1) }";
        let arguments = ["-F=", script, answers.to_str().unwrap(), "-"];
        let solver = crate::Solver::new("awk").args(arguments).batch(10_000);
        let judge = self.judge().answer(Answer::Distance);
        let result = judge.verify(&solver, crate::Coverage::all()).unwrap();
        assert_eq!(result.failures, []);
        let passed =
            result.by_distance.last_key_value().into_iter().flat_map(|(&last, _)| 0..=last);
        let passed = passed
            .map(|own| result.by_distance.get(&own).map_or(0, |score| score.passed))
            .collect_vec();
        assert_eq!(passed, histogram(self.truth.values().copied()));
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn every_command_agrees_with_a_naive_search(
        (toy, naive) in prop_oneof![Toy::solved(1..=60), Toy::solved(60..=3_000)],
        has_pairs in prop::bool::weighted(0.3),
        look in prop::sample::select(&LOOKS[..]),
        block_states in prop::sample::select(&[8, 512][..]),
    ) {
        let search = small(Engine::Auto).block_states(block_states);
        let trial = Trial::new(toy, naive.clone(), has_pairs, look, search);
        prop_assume!(trial.is_some());
        let trial = trial.unwrap();
        let table = trial.folder.path().join("toy.table");
        trial.check_successors(&naive);
        trial.check_analyze_and_diameter();
        trial.check_table(&table);
        trial.check_generate_solve_and_check(&trial.judge());
        trial.check_generate_solve_and_check(&trial.judge().table(&table));
        #[cfg(unix)]
        trial.check_verify();
    }
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_graph_has_each_move_between_two_of_its_states(
        (toy, naive) in Toy::solved_among(prop_oneof![Toy::any(), Toy::varied()], 2..=1_000),
        limit in prop::option::of(0..5_u32),
    ) {
        let definition = toy.definition();
        let is_near = |board: &Board| naive.get(board).is_some_and(|&own| own <= limit.unwrap_or(own));
        let text_of = |board: &Board| definition.format(&toy.state(&definition, board));
        let mut expected = BTreeSet::new();
        for board in naive.keys().filter(|board| is_near(board)) {
            for (next, cost) in toy.steps_on(board).into_iter().filter(|(next, _)| is_near(next)) {
                expected.insert((text_of(board), text_of(&next), cost));
            }
        }

        let mut text = Vec::new();
        let search = limit.into_iter().fold(Search::new(), Search::max_distance);
        search.write_graph(&definition, GraphFormat::Csv, &mut text).unwrap();
        let mut edges = BTreeSet::new();
        for row in csv::Reader::from_reader(&text[..]).records().map(Result::unwrap) {
            let played = definition.find_move(&row[2]).unwrap();
            let next = definition.play(&definition.parse(&row[0]).unwrap(), played).unwrap();
            prop_assert_eq!(definition.format(&next), &row[1]);
            let cost = row.get(3).map_or(1, |cost| cost.parse().unwrap());
            edges.insert((row[0].to_owned(), row[1].to_owned(), cost));
        }
        prop_assert_eq!(edges, expected);
    }
}
