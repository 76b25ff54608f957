//! A `Puzzle` in Rust gets all that a definition does.

use std::time::Duration;

use antipodes::{
    DiameterReport, Error, Grid, Method, Puzzle, ReportFolder, Search, Selection, Table, Tile,
};
use tempfile::tempdir;

use crate::common::{Levels, PLAIN, RANKED, Ring, SYMMETRIC, cancelling_after, files_in};

/// The fewest steps of 1 and 7, in either direction, that make up `place`.
fn distance(place: u64) -> u32 {
    let sevens = |count: i64| {
        let rest = (place as i64 - 7 * count).rem_euclid(200);
        count.abs() + rest.min(200 - rest)
    };
    (-30..=30).map(sevens).min().unwrap() as u32
}

#[test]
fn every_optional_method_leaves_the_distances_as_they_are() {
    for (ring, method) in
        [(PLAIN, Method::Sparse), (RANKED, Method::Dense), (SYMMETRIC, Method::Sparse)]
    {
        let plan = Search::new().plan(&ring).unwrap();
        assert_eq!(plan.estimate().method, method);
        let table = plan.table().unwrap();
        assert_eq!(table.counts().iter().sum::<u64>(), 200);
        assert_eq!(table.verify(|&place| Some(distance(place))).unwrap(), None);
        for (expected, level) in (0..).zip(table.sample(3, 1).unwrap()) {
            assert!(!level.is_empty() && level.iter().all(|&place| distance(place) == expected));
        }
    }
}

#[test]
fn it_gets_every_report_and_a_diameter() {
    let greatest = (0..200).map(distance).max().unwrap();
    let hardest: Vec<u64> = (0..200).filter(|&place| distance(place) == greatest).collect();
    let out = tempdir().unwrap();
    let read = |name: &str| std::fs::read_to_string(out.path().join("Ring").join(name)).unwrap();

    let analysis = Search::new().analyze(&SYMMETRIC).unwrap();
    let report = analysis.write_reports(out.path()).unwrap();
    assert!(report.to_string().starts_with("Ring: 200 states\n"));
    assert!(read("hardest.csv").contains(&format!("\n{},{greatest},", hardest[0])));
    assert_eq!(read("report.html").matches("<figure").count(), hardest.len());
    assert_eq!(read("distribution.csv").lines().count() as u32, greatest + 2);

    let classes = analysis.hardest(Selection::default().classes(true)).unwrap();
    assert_eq!(classes.len(), hardest.iter().filter(|&&place| place <= 100).count());
    assert_eq!(classes[0].class_size, Some(2));

    let found = analysis.diameter(Duration::from_secs(60)).unwrap();
    let place = ReportFolder::new(out.path()).unwrap().reserve(&SYMMETRIC).unwrap();
    place.write_diameter(&DiameterReport::new(&SYMMETRIC, &found)).unwrap();
    assert_eq!(read("eccentricity.csv"), format!("eccentricity,count\n{greatest},200\n"));
}

#[test]
fn its_texts_and_pictures_stay_text() {
    struct Marked;
    impl Puzzle for Marked {
        type State = bool;
        type Move = ();
        fn goals(&self) -> Vec<bool> {
            vec![false]
        }
        fn successors(&self, on: &bool) -> Vec<((), bool)> {
            vec![((), !on)]
        }
        fn is_reversible(&self) -> bool {
            true
        }
        fn title(&self) -> String {
            "../<b>".into()
        }
        fn state_text(&self, on: &bool) -> String {
            format!("=<i>{on}")
        }
        fn move_text(&self, (): &()) -> Option<String> {
            Some("<u>".into())
        }
        fn draw(&self, &on: &bool) -> Option<Grid> {
            Some(Grid::new([vec![Tile::new("<s>").coloured(9); 1 + usize::from(on)]]))
        }
    }
    let out = tempdir().unwrap();
    let page = Search::new().analyze(&Marked).unwrap().write_reports(out.path()).unwrap().page();
    for tag in ["b", "i", "u", "s"] {
        assert!(page.contains(&format!("&lt;{tag}&gt;")) && !page.contains(&format!("<{tag}>")));
    }
    let hardest = std::fs::read_to_string(out.path().join("b/hardest.csv")).unwrap();
    assert_eq!(hardest, "instance,distance,solution\n'=<i>true,1,<u>\n");
}

#[test]
fn a_packing_lets_it_be_saved_and_resumed() {
    for ring in [PLAIN, RANKED, SYMMETRIC] {
        let work = tempdir().unwrap();
        let search = Search::new().work_dir(work.path());
        assert!(matches!(cancelling_after(2, search.clone()).run(&ring), Err(Error::Cancelled)));
        let levels = Levels::default();
        let table = levels.noted_by(search).run(&ring).unwrap();
        assert!(levels.all()[0] > 0);

        let path = work.path().join("ring.table");
        table.save(&path).unwrap();
        drop(table);
        assert_eq!(files_in(work.path()), 1);
        assert_eq!(
            Table::open(&ring, &path).unwrap().verify(|&place| Some(distance(place))).unwrap(),
            None
        );
        let error = Table::open(&Ring { size: 199, ..ring }, &path).unwrap_err();
        assert!(error.to_string().contains("another puzzle"), "{error}");
    }
}

/// It adds 1 or doubles, modulo 100, and may get its predecessors wrong.
struct Counter(fn(u8) -> Vec<u8>);

impl Puzzle for Counter {
    type State = u8;
    type Move = ();

    fn goals(&self) -> Vec<u8> {
        vec![0]
    }

    fn successors(&self, &n: &u8) -> Vec<((), u8)> {
        vec![((), (n + 1) % 100), ((), n * 2 % 100)]
    }

    fn predecessors(&self, &n: &u8) -> Vec<u8> {
        self.0(n)
    }
}

#[test]
fn predecessors_that_disagree_with_the_moves_are_reported_with_the_pair() {
    let successors_instead = Counter(|n| vec![(n + 1) % 100, n * 2 % 100]);
    let error = Search::new().plan(&successors_instead).unwrap_err();
    assert!(matches!(error, Error::Inconsistent { method: "predecessors", .. }));
    assert!(
        error.to_string().ends_with("makes 1 a predecessor of 0, but no move leads from 1 to 0"),
        "{error}"
    );

    let no_halves = Counter(|n| vec![(n + 99) % 100]);
    let error = Search::new().run(&no_halves).unwrap_err().to_string();
    assert!(error.contains("a move leads from") && error.contains("does not make"), "{error}");
}
