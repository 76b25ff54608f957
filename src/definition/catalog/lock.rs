//! Open the Lock (HDU 1195).

use super::arguments::Arguments;
use super::family::{Built, Family};
use crate::definition::{
    Action, CellSet, Declaration, JudgeFormat, NamedMove, Notation, QuestionKind, State,
};
use crate::support::phrases::number_within;

pub(super) const FAMILIES: &[Family] = &[Family::new(
    "lock:wheels=4,digits=1-9,swaps=yes",
    "Open the Lock: turn a wheel or swap two neighbours",
    lock,
)
.with_rules(
    "A lock has a row of wheels, each showing a digit. U1 turns the first wheel up by one \
         and D1 turns it down, with the last digit next to the first. Where swaps are allowed, \
         S1 exchanges the first digit with the second. So it goes for the other wheels.",
)];

fn lock(arguments: &mut Arguments) -> Built {
    let size = arguments.take("").map_or(Ok(4), |size| number_within("the size", &size, 1..=32))?;
    let wheels = arguments.number("wheels", size, 1..=32)?;
    let digits = arguments.take("digits").unwrap_or_else(|| "1-9".into());
    let (first, last) = digits.split_once('-').ok_or("digits is a range, such as 0-9")?;
    let first = number_within("the first digit", first, 0..=8)?;
    let last = number_within("the last digit", last, first + 1..=9)?;
    let swaps =
        ["yes", "true"].contains(&arguments.choice("swaps", &["yes", "no", "true", "false"])?);

    let mut notation = Notation::new(vec![CellSet::dials(wheels, first..=last).called("digit")])?;
    notation.joined = true;
    let mut moves = Vec::new();
    for wheel in 0..wheels {
        moves.push(NamedMove::new(format!("U{}", wheel + 1), Action::twisting([wheel], 1)));
        moves.push(NamedMove::new(
            format!("D{}", wheel + 1),
            Action::twisting([wheel], (last - first) as u16),
        ));
        if swaps && wheel > 0 {
            moves.push(NamedMove::new(format!("S{wheel}"), Action::cycle([wheel - 1, wheel])));
        }
    }
    let declaration = Declaration::new(notation, State::of(vec![0; wheels]), moves);
    Ok(Declaration {
        question_kind: QuestionKind::Pairs,
        judge_format: JudgeFormat::built_in("lock"),
        ..declaration
    })
}
