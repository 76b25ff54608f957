//! Tests that compare written files with the puzzles that they were written from.

use proptest::prelude::*;

use crate::support::random::Random;
use crate::testing::{Toy, cases};
use crate::{Definition, Metric, Overrides, Search};

/// The counts and the start's distance, or `None` if the changes do not suit the puzzle.
fn figures(definition: &Definition) -> Option<(Vec<u128>, Option<u32>)> {
    let analysis = Search::new().analyze(definition).ok()?;
    Some((analysis.distribution().counts().to_vec(), analysis.distribution().start_distance()))
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn a_written_file_has_the_same_counts(
        (toy, naive) in Toy::solved_among(prop_oneof![Toy::any(), Toy::varied()], 2..=2_000),
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let far = toy.text(naive.keys().nth(random.below(naive.len())).unwrap());
        let pattern = toy.pattern_text(&toy.pattern_near_goal(2, &mut random));
        let changes = [
            Overrides::new().metric(Metric::Quarter),
            Overrides::new().metric(Metric::Half),
            Overrides::new().start(&far),
            Overrides::new().start(&far).forward(),
            Overrides::new().start(&far).goal(&pattern),
            Overrides::new().only(&pattern),
            Overrides::new().goal(&pattern),
            Overrides::new().goal(&pattern).cost("?", 0),
        ];
        for overrides in changes {
            let Ok(definition) = toy.definition().with(overrides) else { continue };
            // A pattern over pieces that a restriction names can stand for more than a file holds.
            if definition.rules.goals.len() > 2_000 {
                continue;
            }
            let Some(expected) = figures(&definition) else { continue };
            let text = definition.to_toml().unwrap();
            let copy = Definition::from_text("copy.toml", &text).unwrap();
            prop_assert_eq!(figures(&copy), Some(expected), "{}", text);
        }
    }
}
