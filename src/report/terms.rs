//! A puzzle's terms in words: its rules, its goal, its moves and what they cost.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::subject::{LINE, in_one_line};
use crate::definition::{
    Definition, DrawingStyle, Goal, Metric, QuestionKind, State, as_state, of_facts,
};
use crate::graph::CompiledPuzzle;
use crate::support::phrases::{counted, excerpt};

/// The most characters of the rules, and of the list of moves.
const TEXT: usize = 2_000;
/// The most moves whose cycles are given.
const MAX_EXPLAINED: usize = 48;

/// A puzzle's rules in words. Each text is cut to a length that suits a page, and is safe to print.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(super) rules: Option<String>,
    pub(super) start: Option<String>,
    pub(super) goal: String,
    /// The pieces, where the goal does not show them.
    pub(super) pieces: Option<String>,
    pub(super) forbidden: Option<String>,
    /// The patterns of the states that are counted.
    pub(super) only: Option<String>,
    pub(super) moves: String,
    pub(super) legend: Option<String>,
    /// Each move's name and cycles, where no rules are given.
    pub(super) effects: Vec<(String, String)>,
    pub(super) metric: String,
    pub(super) costs: Option<String>,
}

impl Terms {
    /// Describes a puzzle whose rules are code. The terms list the moves that `legal_moves` names
    /// at the start, or else at the first goal.
    pub(crate) fn of_code(
        puzzle: &CompiledPuzzle<'_>,
        about: Option<String>,
        state_text: impl Fn(&State) -> String,
        legal_moves: impl Fn(&State) -> Vec<String>,
    ) -> Self {
        let written = |state: &State| in_one_line(&state_text(state));
        let (start, goals) = (puzzle.question.starts.first(), &puzzle.question.goals);
        let from = start.or(goals.first()).expect("a puzzle has a start or a goal");
        let names = legal_moves(from).join(", ");
        let costs = puzzle.graph.costs();
        Self {
            rules: about.as_deref().map(rules_in_words),
            start: start.map(written),
            goal: match goals.first() {
                Some(goal) => with_others(written(goal), goals.len()),
                None if puzzle.question.is_forward => NO_GOAL.to_owned(),
                None => "any state that the rules call solved".to_owned(),
            },
            moves: format!("at {}, they are: {}", written(from), excerpt(&names, TEXT)),
            metric: if costs.are_unit() { "each move counts 1" } else { BY_COST }.to_owned(),
            costs: (!costs.are_unit()).then(|| costs.all().iter().join(", ")),
            ..Self::default()
        }
    }

    pub(super) fn of_definition(definition: &Definition) -> Self {
        let Definition { rules, notation, only, legend, costs, question_kind, .. } = definition;
        let mut names = definition.moves().map(|played| definition.move_name(played)).dedup();
        // A legend explains the names of a board's moves better than a long list would.
        let names = if !legend.is_empty() && definition.moves().len() > MAX_EXPLAINED {
            format!(", such as {}", names.take(3).join(", "))
        } else {
            format!(": {}", excerpt(&names.join(" "), LINE))
        };
        let one_way = match (definition.is_reversible(), costs.are_unit()) {
            (true, _) => "",
            (false, true) => " (some are one-way)",
            (false, false) => " (some cannot be undone at their cost)",
        };
        let has_pieces = matches!(question_kind, QuestionKind::AnyColour(_));
        let pattern_text = |pattern| match definition.own_board() {
            Some(_) => written(definition, &as_state(pattern).expect("a board's has no `?`")),
            None => excerpt(&notation.format_pattern(pattern), LINE),
        };
        Self {
            rules: (!definition.about.is_empty()).then(|| rules_in_words(&definition.about)),
            start: definition.start_state().map(|start| written(definition, start)),
            goal: goal_in_words(definition),
            pieces: has_pieces.then(|| written(definition, &rules.goals[0])),
            forbidden: forbidden_in_words(definition),
            only: only.first().map(|first| with_others(pattern_text(first), only.len())),
            moves: format!("{}{one_way}{names}", definition.moves().len()),
            legend: (!legend.is_empty()).then(|| legend.clone()),
            effects: effects(definition),
            metric: metric_in_words(definition),
            costs: (!costs.are_unit()).then(|| excerpt(&costs_in_words(definition), LINE)),
        }
    }
}

const NO_GOAL: &str = "none: distances are from the start";
const BY_COST: &str = "each move counts what it costs";

fn rules_in_words(about: &str) -> String {
    excerpt(&about.split_whitespace().join(" "), TEXT)
}

fn written(definition: &Definition, state: &State) -> String {
    excerpt(&definition.format(state), LINE)
}

fn with_others(first: String, count: usize) -> String {
    if count == 1 { first } else { format!("{first} and {}", counted(count - 1, "other")) }
}

/// Words for a goal of peg solitaire that has one peg, such as `one peg is left, in hole d4`.
fn last_peg_in_words(definition: &Definition, goals: &[State]) -> Option<String> {
    let picture = Some(&definition.picture).filter(|own| own.style == DrawingStyle::Holes)?;
    let hole = |goal: &State| {
        picture.names.get(goal.0.iter().positions(|&own| own != 0).exactly_one().ok()?)
    };
    let holes = goals.iter().map(hole).collect::<Option<Vec<_>>>()?;
    let place = match holes.len() == picture.names.len() {
        true => "any hole".to_owned(),
        false => format!("hole {}", holes.iter().join(" or ")),
    };
    Some(excerpt(&format!("one peg is left, in {place}"), LINE))
}

fn goal_in_words(definition: &Definition) -> String {
    let goals = &definition.rules.goals;
    let first = written(definition, &goals[0]);
    match &definition.question_kind {
        QuestionKind::Pairs => {
            format!("any state: an instance is a start and a target, each written like {first}")
        }
        QuestionKind::AnyColour(cells) => {
            format!("any one colour in cells {}", cells.iter().map(|cell| cell + 1).join(" "))
        }
        QuestionKind::Goals => with_others(first, goals.len()),
        QuestionKind::AnyStep(steps) => {
            with_others(written(definition, &steps.goals()[0]), steps.goals().len())
        }
        QuestionKind::Forward { has_start: true } => NO_GOAL.to_owned(),
        QuestionKind::Forward { has_start: false } => {
            with_others(first, goals.len()) + "; distances are from there"
        }
        QuestionKind::FromStart(Goal::Listed(goals)) => last_peg_in_words(definition, goals)
            .unwrap_or_else(|| with_others(written(definition, &goals[0]), goals.len())),
        QuestionKind::FromStart(Goal::Patterns(patterns)) => {
            let first = definition.notation.format_pattern(&patterns[0]);
            with_others(excerpt(&first, LINE), patterns.len())
        }
        QuestionKind::FromStart(Goal::OfBoard) | QuestionKind::AllBoards => {
            excerpt(&definition.own_board().expect("a board has that goal").goal_in_words(), LINE)
        }
    }
}

fn forbidden_in_words(definition: &Definition) -> Option<String> {
    let Definition { rules, notation, .. } = definition;
    let count = rules.forbidden.len() + rules.illegal.len() + rules.barred.len();
    let facts = rules.illegal.first().map(std::slice::from_ref);
    let first = match facts.or(rules.barred.first().map(Vec::as_slice)) {
        Some(facts) => excerpt(&notation.format_pattern(&of_facts(facts, rules.cells())), LINE),
        None => written(definition, rules.forbidden.first()?),
    };
    Some(with_others(first, count))
}

fn effects(definition: &Definition) -> Vec<(String, String)> {
    if !definition.about.is_empty() || definition.moves().len() > MAX_EXPLAINED {
        return Vec::new();
    }
    let effects = definition.moves().map(|played| {
        let name = excerpt(definition.move_name(played), LINE);
        (name, excerpt(&definition.move_in_words(played), LINE))
    });
    effects.collect()
}

fn metric_in_words(definition: &Definition) -> String {
    let has_users_costs = !definition.costs.are_unit() && !definition.has_own_costs();
    let is_twisty = definition.is_case_sensitive;
    let meaning = match definition.metric {
        _ if has_users_costs => BY_COST,
        Metric::Half if is_twisty => {
            "each turn counts 1, whatever its angle (the half-turn metric)"
        }
        Metric::Quarter if is_twisty => "a half turn counts 2 (the quarter-turn metric)",
        Metric::Half => "a move counts 1, even if it is played several times in a row",
        Metric::Quarter => "each move counts 1",
        Metric::Move => "moving one piece counts 1, however far it goes",
        Metric::Step => "each step or jump of a piece counts 1",
        Metric::Push => "each push counts 1, and walking is free",
    };
    meaning.to_owned()
}

/// Each cost, with the moves that can have it.
fn costs_in_words(definition: &Definition) -> String {
    let mut groups = definition.costs.all().iter().map(|cost| {
        let moves = definition.moves().filter(|&played| definition.costs_of(played).contains(cost));
        format!("{cost} for {}", moves.map(|played| definition.move_name(played)).dedup().join(" "))
    });
    let varies = definition.moves().any(|played| definition.costs_of(played).len() > 1);
    groups.join("; ")
        + if varies { "; a move's cost depends on the pieces that it shifts" } else { "" }
}
