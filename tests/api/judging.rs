//! A contest's jobs, without the program.

use antipodes::{Answer, Definition, Distances, Error, Input, Judge, Search, TestInput};

#[test]
fn a_generated_input_is_solved_and_checked() {
    let eight = Definition::open("sliding:2x3").unwrap();
    let judge = Judge::new(&eight, &Search::new());
    let mut input = Vec::new();
    let wanted = TestInput::new(4).distances(Distances::Exactly(9));
    assert_eq!(judge.generate(wanted, &mut input).unwrap(), 4);
    let solve = |judge: &Judge<'_>| {
        let mut output = Vec::new();
        judge
            .solve(
                judge.read(Input::stream("input", std::io::Cursor::new(input.clone()))).unwrap(),
                &mut output,
            )
            .unwrap();
        output
    };
    assert_eq!(solve(&judge.clone().answer(Answer::Distance)), b"9\n9\n9\n9\n");
    let checker = judge.checker(Input::stream("input", &input[..])).unwrap();
    assert_eq!(checker.check(Input::stream("output", &solve(&judge)[..])).unwrap(), None);
}

#[test]
fn a_wrong_line_is_an_error_with_fields() {
    let pancakes = Definition::open("pancake:3").unwrap();
    let judge = Judge::new(&pancakes, &Search::new());
    let error = judge
        .read(Input::stream("stacks", "1 2 3\n1 2 2\n".as_bytes()))
        .unwrap()
        .next_cases(9)
        .unwrap_err();
    assert!(matches!(&error, Error::Syntax { file, line: 2, .. } if file == "stacks"), "{error}");
}

#[cfg(unix)]
#[test]
fn an_outside_solver_is_verified() {
    use antipodes::{Coverage, Solver, Verdict};

    let pancakes = Definition::open("pancake:4").unwrap();
    let judge = Judge::new(&pancakes, &Search::new()).answer(Answer::Bound);
    let always_one = Solver::new("sed").args(["s/.*/1/"]);
    let verification = judge.verify(&always_one, Coverage::all()).unwrap();
    assert_eq!(verification.total().passed, 23);
    let [failure] = &verification.failures[..] else { panic!("{verification}") };
    assert_eq!((failure.instance.as_str(), failure.verdict), ("1 2 3 4", Verdict::BoundTooHigh));
}
