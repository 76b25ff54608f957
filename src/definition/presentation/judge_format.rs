//! The input and output of a contest problem, as data. `judge/` reads and writes by it.

/// What surrounds the cases of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// Nothing: they run to the end.
    Bare,
    /// Their number comes first.
    Count,
    /// This token comes after them.
    EndMark(&'static str),
}

/// One line of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnswerPart {
    Distance,
    Moves,
    /// The colour that the moves bring into the goal's cells.
    Colour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JudgeFormat {
    /// What a definition file calls it.
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) framing: Framing,
    pub(crate) answer: &'static [AnswerPart],
    /// What stands between two moves.
    pub(crate) separator: &'static str,
    /// What stands for a solution without moves.
    pub(crate) no_moves: &'static str,
    /// Whether only the alphabetically first shortest solution is right.
    pub(crate) wants_first: bool,
}

impl JudgeFormat {
    pub(crate) const LINES: Self = Self {
        name: "lines",
        description: "an instance a line; print its moves on one line, or `unsolvable`",
        framing: Framing::Bare,
        answer: &[AnswerPart::Moves],
        separator: " ",
        no_moves: "",
        wants_first: false,
    };

    pub(crate) const LOCK: Self = Self {
        name: "lock",
        description: "a count, then a start and a target for each case; print each distance",
        framing: Framing::Count,
        answer: &[AnswerPart::Distance],
        ..Self::LINES
    };

    pub(crate) const MAGIC_WELL: Self = Self {
        name: "magic-well",
        description: "boards; print the colour that ends in the centre, then a line of moves",
        answer: &[AnswerPart::Colour, AnswerPart::Moves],
        separator: "",
        ..Self::LINES
    };

    pub(crate) const ROTATION_GAME: Self = Self {
        name: "rotation-game",
        description: "boards, then 0; print the first shortest moves or `No moves needed`, then \
                      the colour",
        framing: Framing::EndMark("0"),
        answer: &[AnswerPart::Moves, AnswerPart::Colour],
        separator: "",
        no_moves: "No moves needed",
        wants_first: true,
    };

    pub(crate) const EIGHT: Self = Self {
        name: "eight",
        description: "a board a line; print the blank's moves as letters, or `unsolvable`",
        separator: "",
        ..Self::LINES
    };

    /// Only a level has it, so no file can name it.
    pub(crate) const SOKOBAN: Self = Self {
        name: "sokoban",
        description: "a level a line, or drawn; print the moves as `lurd`, with capitals for \
                      pushes, or `unsolvable`",
        separator: "",
        ..Self::LINES
    };

    pub(crate) const ALL: [Self; 5] =
        [Self::LINES, Self::LOCK, Self::MAGIC_WELL, Self::ROTATION_GAME, Self::EIGHT];

    /// Whether it suits only a goal of any one colour.
    pub(crate) fn names_a_colour(&self) -> bool {
        self.answer.contains(&AnswerPart::Colour)
    }

    /// Whether it suits only pairs: its count is of starts with their targets.
    pub(crate) fn counts_pairs(&self) -> bool {
        self.framing == Framing::Count
    }
}
