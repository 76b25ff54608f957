//! Planning, analyzing and saving definitions.

use std::sync::Arc;
use std::time::Duration;

use antipodes::{
    AnswerKey, Case, Definition, Distance, Engine, Error, Method, Metric, Overrides, Remedy,
    ReportFolder, Resource, Search, Selection, Setting, State, Table,
};
use tempfile::tempdir;

use crate::common::{Levels, cancelling_after, files_in};

fn open(spec: &str) -> Definition {
    Definition::open(spec).unwrap()
}

fn counts(definition: &Definition) -> Vec<u128> {
    Search::new().analyze(definition).unwrap().distribution().counts().to_vec()
}

#[test]
fn a_definition_is_the_same_from_code_from_text_and_from_the_catalog() {
    let built = Definition::builder("Four pancakes")
        .goal("1 2 3 4")
        .cycles("F2", "(1 2)")
        .cycles("F3", "(1 3)")
        .permutation("F4", &[3, 2, 1, 0]);
    let written = Definition::from_text("pancakes.toml", &built.to_toml()).unwrap();
    for definition in [built.build().unwrap(), written, open("pancake:4")] {
        assert_eq!(counts(&definition), [1, 3, 6, 11, 3]);
    }
}

#[test]
fn goals_moves_and_the_metric_can_be_changed() {
    let turns = open("cube222").with(Overrides::new().moves(["U"])).unwrap();
    assert_eq!(counts(&turns), [1, 3]);
    assert_eq!(
        counts(&turns.with(Overrides::new().moves(["U"]).metric(Metric::Quarter)).unwrap()),
        [1, 2, 1]
    );
    assert_eq!(
        counts(&open("pancake:3").with(Overrides::new().goal("123").goal("231")).unwrap()),
        [2, 3, 1]
    );

    let error = open("pancake:3").with(Overrides::new().goal("12")).unwrap_err();
    assert!(matches!(error, Error::Override { setting: Setting::Goal, .. }), "{error}");
}

#[test]
fn a_plan_is_data_and_so_is_a_refusal() {
    for (spec, method) in [
        ("pancake:9", Method::Blocks),
        ("hanoi:9", Method::Dense),
        ("lock", Method::Pairs),
        ("magic-well", Method::Census),
    ] {
        assert_eq!(Search::new().plan(&open(spec)).unwrap().estimate().method, method);
    }
    let pancakes = open("pancake:12");
    let Err(Error::Shortage(shortage)) = Search::new().memory(100 << 20).plan(&pancakes) else {
        panic!("it must not fit")
    };
    assert_eq!(shortage.resource, Resource::Memory);
    assert_eq!(shortage.states.as_ref().unwrap().at_most(), Some(479_001_600));
    assert!(shortage.remedies.iter().any(|remedy| matches!(remedy, Remedy::WorkDir(_))));
    assert!(!shortage.to_string().contains("--"), "{shortage}");
    let plan = Search::new().memory(shortage.needed.unwrap()).plan(&pancakes).unwrap();
    assert_eq!(Some(plan.estimate().memory), shortage.needed);
}

#[test]
fn a_table_can_own_its_puzzle() {
    let table: Table<'static, Definition> =
        Search::new().plan(Arc::new(open("pancake:6"))).unwrap().table().unwrap();
    assert_eq!(std::thread::spawn(move || table.max_distance()).join().unwrap(), 7);
}

#[test]
fn too_far_can_be_told_from_unsolvable() {
    let eight = open("sliding:3x3");
    let table = Search::new().max_distance(5).run(&eight).unwrap();
    let locate = |text| table.locate(&eight.parse(text).unwrap()).unwrap();
    assert_eq!(locate("1 2 3 4 5 6 7 x 8"), Distance::Exactly(1));
    assert_eq!(locate("8 6 7 2 5 4 3 x 1"), Distance::Beyond(5));
    assert_eq!(locate("2 1 3 4 5 6 7 8 x"), Distance::Unsolvable);
}

#[test]
fn the_levels_before_memory_ran_out_are_kept() {
    let pancakes = open("pancake:12");
    // The limit is on the whole process, which other tests share.
    let search = Search::new().engine(Engine::Sparse).memory(32 << 20).threads(2);
    let analysis = search.analyze(&pancakes).unwrap();
    assert!(analysis.shortage().is_some() && !analysis.distribution().is_complete());
    assert!(
        [1, 11, 110, 1099, 9883, 77937, 533_397, 3_064_788]
            .starts_with(analysis.distribution().counts())
    );
    assert!(matches!(search.run(&pancakes), Err(Error::TooLarge(_))));
}

#[test]
fn the_census_searches_one_colour_once() {
    let game = open("rotation-game");
    let levels = Levels::default();
    let analysis = levels.noted_by(Search::new()).analyze(&game).unwrap();
    assert_eq!(analysis.distribution().total(), 9_465_511_770);
    let hardest = analysis.hardest(Selection::first(3)).unwrap();
    assert_eq!(levels.all(), Vec::from_iter(0..=14));

    let key = AnswerKey::new(&game, &Search::new()).unwrap();
    assert_eq!(key.solve(&hardest[2].case).unwrap().as_ref(), Some(&hardest[2].solution));
}

#[test]
fn an_instance_has_a_target_just_if_the_puzzle_is_of_pairs() {
    let lock = open("lock:wheels=2");
    let key = AnswerKey::new(&lock, &Search::new()).unwrap();
    let code = |text| lock.parse(text).unwrap();
    assert_eq!(key.distance(&Case::pair(code("19"), code("92"))).unwrap(), Some(2));
    assert!(key.distance(&Case::new(code("19"))).is_err());

    let one_goal = lock.with(Overrides::new().goal("11")).unwrap();
    let key = AnswerKey::new(&one_goal, &Search::new()).unwrap();
    assert!(key.distance(&Case::pair(code("19"), code("92"))).is_err());
}

#[test]
fn a_diameter_is_never_below_what_the_analysis_proved() {
    let two_parts =
        open("pancake:9").with(Overrides::new().goal("111111111").goal("123456789")).unwrap();
    let found = Search::new().analyze(&two_parts).unwrap().diameter(Duration::ZERO).unwrap();
    assert_eq!(found.diameter.low, 10);
    assert_eq!(two_parts.format(&found.farthest.unwrap().target.unwrap()), "1 2 3 4 5 6 7 8 9");
}

#[test]
fn every_kind_of_job_can_be_cancelled() {
    for spec in ["pancake:8", "hanoi:8", "sliding:4x4", "rotation-game"] {
        let search = cancelling_after(3, Search::new().max_distance(12));
        assert!(matches!(search.analyze(&open(spec)), Err(Error::Cancelled)), "{spec}");
    }
    let cancellation = antipodes::Cancellation::new();
    let search = Search::new().cancel_on(&cancellation);
    let hanoi = open("hanoi:5");
    let analysis = search.analyze(&hanoi).unwrap();
    cancellation.cancel();
    let out = tempdir().unwrap();
    assert!(matches!(analysis.write_reports(out.path()), Err(Error::Cancelled)));
    assert_eq!(files_in(out.path()), 0);
    cancellation.reset();
    analysis.write_reports(out.path()).unwrap();
    cancellation.cancel();
    assert!(matches!(analysis.diameter(Duration::MAX), Err(Error::Cancelled)));
    assert!(matches!(search.analyze(&open("lock")), Err(Error::Cancelled)));
}

#[test]
fn checkpoints_stay_until_the_results_are_safe() {
    let work = tempdir().unwrap();
    let search = Search::new().work_dir(work.path());
    let hanoi = open("hanoi:5");
    let table = search.run(&hanoi).unwrap();
    table.save(work.path()).unwrap_err();
    drop(table);
    assert!(files_in(work.path()) > 0);

    let found = search.analyze(&hanoi).unwrap().diameter(Duration::MAX).unwrap();
    drop(found);
    assert!(files_in(work.path()) > 0);

    let out = tempdir().unwrap();
    search.analyze(&hanoi).unwrap().write_reports(out.path()).unwrap();
    assert_eq!(files_in(work.path()), 0);
}

#[test]
fn each_result_of_an_inverse_has_a_name() {
    // Both cases take some state to `a b c`.
    let merging = Definition::builder("Merging")
        .goal("b a c")
        .case("A", "(2 3)", "1=a")
        .case("A", "(1 2 3)", "1!=a");
    let puzzle = merging.clone().build().unwrap();
    assert!(puzzle.moves().map(|played| puzzle.move_name(played)).eq(["A", "A'", "A'~2"]));
    let table = Search::new().run(&puzzle).unwrap();
    assert_eq!(table.states().count(), 6);
    assert_eq!(table.solve(&puzzle.parse("c a b").unwrap()).unwrap().unwrap().len(), 5);

    let pairs = merging.pairs().build().unwrap();
    let analysis = Search::new().analyze(&pairs).unwrap();
    for hardest in analysis.hardest(Selection::default()).unwrap() {
        let end = hardest
            .solution
            .iter()
            .try_fold(hardest.case.start, |state, &played| pairs.play(&state, played));
        assert_eq!(end, hardest.case.target);
    }
}

#[test]
fn a_sample_has_all_the_states_that_were_asked_for() {
    // Many of the 8-puzzle's far states have no farther neighbour.
    let puzzle = open("sliding:3x3");
    let table = Search::new().run(&puzzle).unwrap();
    for (distance, level) in (0..).zip(table.sample(1_000, 1).unwrap()) {
        let different: std::collections::HashSet<&State> = level.iter().collect();
        assert_eq!(different.len() as u64, table.counts()[distance as usize].min(1_000));
        assert!(level.iter().all(|state| table.distance(state).unwrap() == Some(distance)));
    }
}

#[test]
fn many_look_ups_at_once_agree_with_each_alone() {
    // Few are looked up in the table itself, and many in one that is searched for them.
    for spec in ["pancake:7", "lx:7", "hanoi:6,pegs=4", "sliding:2x4", "cube222"] {
        let puzzle = open(spec);
        let table = Search::new().run(&puzzle).unwrap();
        let levels = (0..).zip(table.sample(2_000, 1).unwrap());
        let known: Vec<(u32, State)> = levels
            .flat_map(|(distance, level)| level.into_iter().map(move |state| (distance, state)))
            .collect();
        for count in [0, 10, known.len()] {
            let expected: Vec<Option<u32>> = known[..count].iter().map(|own| Some(own.0)).collect();
            assert_eq!(table.distances(count, |row| Ok(known[row].1.clone())).unwrap(), expected);
        }
    }
}

#[test]
fn a_whole_report_writes_the_files_of_a_streamed_one() {
    let puzzle = open("pancake:6");
    let analysis = Search::new().analyze(&puzzle).unwrap();
    let [streamed, whole] = [tempdir().unwrap(), tempdir().unwrap()];
    analysis.write_reports(streamed.path()).unwrap();

    let mut listed = 0;
    let report = analysis.whole_report(Selection::default(), |_| listed += 1).unwrap();
    let mut folder = ReportFolder::new(whole.path()).unwrap();
    folder.reserve(&puzzle).unwrap().write_report(&report).unwrap();
    assert_eq!(listed, 2);
    for file in ["distribution.csv", "summary.csv", "hardest.csv", "distribution.svg"] {
        let read =
            |root: &std::path::Path| std::fs::read(root.join("pancake-6").join(file)).unwrap();
        assert_eq!(read(whole.path()), read(streamed.path()), "{file}");
    }
}
